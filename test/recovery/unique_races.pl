# Inserters of one value start at the same moment, and exactly one succeeds. Before PostgreSQL 18 an
# exclusion constraint stands in for the unique index.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use Test::More;

my $node = start_server('main',
  settings => "deadlock_timeout = 20ms\nwal_consistency_checking = ''");
my ($gate, $old, @racers) = map { connect_as($node, $_) } qw(gate old racer racer racer racer);

sub constrain {
  my $options = "WITH (max_node_entries = $_[0])";
  return has_unique($node)
    ? "CREATE UNIQUE INDEX t_k ON t USING alix (k) $options"
    : "ALTER TABLE t ADD CONSTRAINT t_k EXCLUDE USING alix (k WITH =) $options";
}

# An old snapshot keeps 100,000 dead versions of one value on many leaves, so that each check takes
# long. New rows get heap slots before theirs, and so go to the leaf that a check reads first.
sql($node, q(
  CREATE TABLE t (k int);
  INSERT INTO t SELECT -generate_series(1, 2000);
  INSERT INTO t SELECT 7 FROM generate_series(1, 100000);
  DELETE FROM t WHERE k < 0;
  VACUUM t));
$old->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
sql($node, 'DELETE FROM t;' . constrain(500));
cmp_ok(sql($node, q(SELECT leaf_pages FROM alix_info('t_k'))), '>', 100, 'the value spans leaves');

for my $clause ('', 'ON CONFLICT DO NOTHING') {
  for my $round (1 .. 4) {
    $gate->query_safe('SELECT pg_advisory_lock(1)');
    send_query($_, "INSERT INTO t SELECT 7 FROM pg_advisory_xact_lock_shared(1) $clause")
      for @racers;
    wait_until($node, q(count(*) = 4 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted));
    $gate->query_safe('SELECT pg_advisory_unlock(1)');
    # As with btree, writers under an exclusion constraint may deadlock.
    my $refusal = has_unique($node) ? qr/ERROR:  23505/ : qr/ERROR:  (23P01|40P01)/;
    my $refused = grep { await_query($_) =~ $refusal } @racers;
    is($refused, $clause ? 0 : 3, "INSERT $clause, round $round: the errors");
    is(sql($node, 'DELETE FROM t RETURNING k'), 7, "INSERT $clause, round $round: one row");
  }
}
$_->quit for $gate, $old, @racers;

# A few values are inserted, deleted and vacuumed without pause, so their leaves split and merge.
sql($node, 'DROP TABLE t; CREATE TABLE t (k int);' . constrain(8));
$node->pgbench('--no-vacuum --client=6 --jobs=2 --transactions=1000 --random-seed=1', 0,
  [qr/processed: \d+/], [qr/\A(?!.*error)/s], 'no snapshot ever sees a value twice', {
    churn => q(
      \set k random(1, 4)
      \set action random(1, 200)
      SET enable_seqscan = off;
      INSERT INTO t VALUES (:k) ON CONFLICT DO NOTHING;
      SET enable_seqscan = on;
      SELECT 1 / (count(*) <= 1)::int FROM t WHERE k + 0 = :k;
      DELETE FROM t WHERE k + 0 = :k;
      \if :action = 1
        VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t;
      \endif
    )
  });
index_ok($node, 't_k', 'the index is sound');

log_ok($node);
done_testing();
