# VACUUM is held at a chosen leaf by an index-only cursor's pin, while the tree changes around it.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use Test::More;

my $node = start_server('main');
my ($reader, $vacuum) = map { connect_as($node, $_) } qw(reader vacuum);
my $vacuum_t = 'VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t';

sub info { return sql($node, "SELECT $_[0] FROM alix_info('t_k')") }

sub cursor_from {
  my $query = "SELECT k FROM t WHERE k >= $_[0] ORDER BY k";
  return "BEGIN; SELECT use_only('index'), require_plan('$query', 'Index Only Scan') \\gset\n"
    . "DECLARE c CURSOR FOR $query; MOVE c;";
}

sub hold_vacuum_at {
  $reader->query_safe(cursor_from($_[0]));
  send_query($vacuum, $vacuum_t);
  wait_for_event($node, 'vacuum', 'BufferPin');
}

sub vacuum_is {
  return "EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'vacuum'
    AND (wait_event = '$_[0]' OR state = 'idle'))";
}

# Dead entries ahead of VACUUM move to recycled pages at the start of the file.
sql($node, q(
  CREATE TABLE t (k int8);
  INSERT INTO t SELECT generate_series(10, 60000, 10);
  CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 16);
  DELETE FROM t WHERE k < 20000;
  VACUUM t;
  DELETE FROM t WHERE k > 30000 AND k % 30 > 0));
hold_vacuum_at(30000);
cmp_ok(info('free_pages'), '>', 100, 'an earlier VACUUM has freed pages');
sql($node, 'INSERT INTO t SELECT generate_series(29001, 60000, 5)');
is(info('free_pages'), 0, 'splits at and ahead of this one have taken them');
$reader->query_safe('COMMIT');
is(await_query($vacuum), '', 'VACUUM goes on');
is(info('entries'), sql($node, 'SELECT count(*) FROM t'), 'no dead entry has escaped');
sql($node, 'INSERT INTO t SELECT -generate_series(1, 6000)');
index_ok($node, 't_k', 'nor does one point to a reused heap slot');

# A cursor pins a leaf after VACUUM has cleaned it, and before VACUUM merges it into its neighbour.
# Were the leaf to go, the next VACUUM would not wait for the cursor. The moment is VACUUM's sleep
# after dirtying the leaf. Returns whether the cursor was in time.
sub pin_before_merge {
  # The row at which cursors stop has a heap page to itself.
  sql($node, q(
    DROP TABLE t;
    CREATE TABLE t (k int, pad text);
    ALTER TABLE t ALTER pad SET STORAGE PLAIN;
    INSERT INTO t VALUES (15, repeat('x', 8120));
    INSERT INTO t SELECT k FROM generate_series(1, 28) k WHERE k <> 15;
    CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 16);
    DELETE FROM t WHERE k + 0 NOT BETWEEN 15 AND 27));
  info('leaf_pages') == 2 or die 'the rows should take two leaves';
  $vacuum->query_safe('SET vacuum_cost_delay = 100; SET vacuum_cost_limit = 1;
    SET vacuum_cost_page_hit = 0; SET vacuum_cost_page_miss = 0');
  hold_vacuum_at(15);
  sql($node, 'DELETE FROM t WHERE k + 0 BETWEEN 17 AND 26; CHECKPOINT');
  my $sleeps = vacuum_is('VacuumDelay');
  my $leaves = $reader->query_safe("COMMIT;
    DO 'BEGIN WHILE NOT " . $sleeps =~ s/'/''/gr . " LOOP
      PERFORM pg_sleep(0.001), pg_stat_clear_snapshot(); END LOOP; END';"
      . cursor_from(15) . q(SELECT leaf_pages FROM alix_info('t_k')));
  await_query($vacuum);
  return 1 if $leaves == 2;
  $reader->query_safe('COMMIT');
  return 0;
}

my $tries = 0;
until (pin_before_merge()) { ++$tries < 20 or die 'the cursor is always too late' }
$vacuum->query_safe('RESET vacuum_cost_delay');
send_query($vacuum, $vacuum_t);
wait_until($node, vacuum_is('BufferPin') =~ s/\)\z/ AND query ^@ 'VACUUM')/r);
is($reader->query_safe('FETCH ALL c; COMMIT'), "16\n27",
  'a cursor on a leaf due to be merged returns no dead row');
is(await_query($vacuum), '', 'VACUUM goes on');
is(info('leaf_pages'), 1, 'and merges the leaf once it is unpinned');
index_ok($node, 't_k', 'the index is sound');
$_->quit for $reader, $vacuum;

sql($node, q(
  DROP TABLE t;
  CREATE TABLE t AS SELECT i AS k, scatter(i, 100) AS few, scatter(i, 1e15::int8) / 7.0::float8 AS x
  FROM generate_series(1, 20000) i;
  CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 16);
  CREATE INDEX t_few ON t USING alix (few);
  CREATE INDEX t_x ON t USING alix (x);
  DELETE FROM t WHERE k % 10 > 0));
like(error_of($node, 'SET min_parallel_index_scan_size = 0; VACUUM (PARALLEL 2, VERBOSE) t'),
  qr/launched 2 parallel vacuum workers/, 'VACUUM runs in parallel');
for my $index (qw(t_k t_few t_x)) {
  is(sql($node, "SELECT entries FROM alix_info('$index')"), 2000, "$index is cleaned");
  index_ok($node, $index, "$index is sound");
}

log_ok($node);
done_testing();
