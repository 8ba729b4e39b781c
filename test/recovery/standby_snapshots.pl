# A snapshot on a standby sees exactly its rows, or is cancelled, whatever the primary removes.
# There is no feedback, so the primary knows nothing of it.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use Test::More;

my $primary = start_server('primary');
my $standby = start_standby($primary, 'max_standby_streaming_delay = 0');

sub replay {
  sql($primary, $_[0]);
  catch_up($primary, $standby);
}

# Replay waits for no pin on a leaf. A heap page a row keeps the cursor's pin there out of its way.
# The first VACUUM creates the visibility map, which an open cursor would not notice later.
for my $direction (qw(ASC DESC)) {
  replay(q(
    DROP TABLE IF EXISTS t;
    CREATE TABLE t (k int, pad char(1000) DEFAULT '') WITH (fillfactor = 10);
    INSERT INTO t SELECT generate_series(1, 12);
    CREATE INDEX t_k ON t USING alix (k);
    VACUUM t;
    DELETE FROM t WHERE k + 0 BETWEEN 3 AND 10));
  my $reader = connect_as($standby, 'reader');
  my $query = "SELECT k FROM t ORDER BY k $direction";
  $reader->query_safe("BEGIN; SELECT use_only('index'), require_plan('$query', 'Index Only Scan');
    DECLARE c CURSOR FOR $query; MOVE c");
  replay('VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t');
  is(sql($standby, q(SELECT entries FROM alix_info('t_k'))), 4, 'VACUUM has been replayed');
  is($reader->query_safe('FETCH ALL c'), $direction eq 'ASC' ? "2\n11\n12" : "11\n2\n1",
    "an index-only cursor returns no dead row, $direction");
  $reader->quit;
}

# The table's one page stays too empty to be pruned, so any conflict comes from the index.
sub snapshot_of_new_table {
  replay(q(
    DROP TABLE t;
    CREATE TABLE t (k int, version int DEFAULT 0);
    CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 32);
    CREATE INDEX ON t (version);
    INSERT INTO t SELECT generate_series(1, 10)));
  my $reader = connect_as($standby, 'reader');
  $reader->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t');
  return $reader;
}

sub conflict_ok {
  my ($reader, $change, $name) = @_;
  local $Test::Builder::Level = $Test::Builder::Level + 1;
  my $offset = -s $standby->logfile;
  replay($change);
  is(sql($primary, q(SELECT leaf_pages FROM alix_info('t_k'))), 1, "$name, in place of a split");
  ok($standby->log_contains(qr/conflict with recovery\n.*row versions that must be removed/,
    $offset),
    "$name, and the standby's snapshot is cancelled");
  $reader->{run}->kill_kill;
  index_ok($standby, 't_k', "$name, and new snapshots are right");
}

my $reader = snapshot_of_new_table();
my $scan = q(BEGIN; SELECT use_only('index');
  EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF) SELECT k FROM t ORDER BY k; COMMIT;);
sql($primary, 'DELETE FROM t WHERE k + 0 > 2');
like(sql($primary, $scan . $scan), qr/Heap Fetches: 10\n.*Heap Fetches: 2\n/s,
  'a scan hints dead entries');
catch_up($primary, $standby);
send_query($reader, q(SELECT compare_scans('t_k'), alix_check('t_k', true)));
is(await_query($reader), '', 'the standby ignores the hints');
is($reader->query('SELECT count(*) FROM t'), 10, 'and still sees their rows');
conflict_ok($reader, 'INSERT INTO t SELECT generate_series(11, 36)', 'hinted entries are pruned');

conflict_ok(snapshot_of_new_table(),
  'SET enable_indexscan = off; SET enable_bitmapscan = off;'
    . 'UPDATE t SET version = version + 1;' x 6,
  'old versions are pruned');

log_ok($_) for $primary, $standby;
done_testing();
