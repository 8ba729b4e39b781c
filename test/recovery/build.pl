# Builds beside other connections: under writes, watched, and cancelled.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use Test::More;
use Workload;

srand 1;
# The postmaster logs the workers that it starts.
my $node = start_server('main',
  settings => "log_min_messages = debug1\nwal_consistency_checking = ''");

load_items($node);
sql($node, 'ALTER TABLE items SET (parallel_workers = 2)');
my $writers = do {
  local $ENV{PGOPTIONS} = '-c max_parallel_workers_per_gather=0';
  start_client($node, 'write', '--client=4', '--rate=500');
};
wait_until($node, q(EXISTS (SELECT FROM items WHERE version > 0)));
for my $workers (0, 2) {
  for my $command (
    ['tiny', 'DROP INDEX CONCURRENTLY tiny;
      CREATE INDEX CONCURRENTLY tiny ON items USING alix (tiny) WITH (max_node_entries = 8)'],
    ['plain', 'DROP INDEX CONCURRENTLY plain;
      CREATE INDEX CONCURRENTLY plain ON items USING alix (plain)'],
    ['code', 'REINDEX INDEX CONCURRENTLY code'])
  {
    my ($index, $statements) = @$command;
    my $offset = -s $node->logfile;
    sql($node, "SET max_parallel_maintenance_workers = $workers; $statements");
    is(0 + $node->log_contains(qr/starting background worker process "parallel/, $offset),
      $workers / 2, "$index is built concurrently with $workers workers");
    index_ok($node, $index, 'and has every row');
    client_output($writers);
  }
}
stop_client($writers);

# A build of gate(k) stops at every multiple of 40,000 while somebody holds lock 1.
sql($node, q(
  CREATE TABLE t AS SELECT generate_series(1, 400000) AS k;
  ALTER TABLE t SET (parallel_workers = 2);
  CREATE VIEW progress AS SELECT * FROM pg_stat_progress_create_index;
  CREATE FUNCTION pass(k int) RETURNS int IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql
  AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN k; END';
  CREATE FUNCTION gate(k int) RETURNS int IMMUTABLE PARALLEL SAFE LANGUAGE sql
  RETURN CASE WHEN k % 40000 > 0 THEN k ELSE pass(k) END));
my $blocks = sql($node, q(SELECT pg_relation_size('t') / 8192));
my ($builder, $other) = map { connect_as($node, $_) } qw(builder other);
my $cancel = q(pg_cancel_backend(pid) FROM progress);

sub cancelled_ok {
  my ($name) = @_;
  local $Test::Builder::Level = $Test::Builder::Level + 1;
  like(await_query($builder), qr/ERROR:  57014/, $name);
  wait_until($node, q(NOT EXISTS (SELECT FROM pg_stat_activity
    WHERE backend_type = 'parallel worker')));
  is(sql($node, 'SELECT count(*) FROM pg_ls_tmpdir()'), 0, 'and leaves no temporary file');
}

for my $workers (0, 2) {
  $builder->query_safe("SET max_parallel_maintenance_workers = $workers;
    SET maintenance_work_mem = '1MB'");

  # A writer that comes during the scan holds the command up just after its build.
  $other->query_safe('SELECT pg_advisory_lock(1)');
  send_query($builder, 'CREATE INDEX CONCURRENTLY t_k ON t USING alix (gate(k))');
  wait_until($node, "count(*) = 1 + $workers FROM pg_locks
    WHERE locktype = 'advisory' AND NOT granted");
  is(sql($node, 'SELECT phase, blocks_total, blocks_done < blocks_total FROM progress'),
    "building index: scanning table|$blocks|t", "the scan's progress with $workers workers");
  cmp_ok(sql($node, 'SELECT blocks_done FROM progress'), '>', 0, 'counts blocks') if $workers == 0;
  $other->query_safe('BEGIN; LOCK t IN ROW EXCLUSIVE MODE; SELECT pg_advisory_unlock(1)');
  wait_until($node, q(phase = 'waiting for writers before validation' FROM progress));
  is(sql($node, 'SELECT tuples_done, tuples_total FROM progress'), '400000|400000', 'the totals');
  $other->query_safe('COMMIT');
  is(await_query($builder), '', 'the build ends');
  is(error_of($node, q(SELECT alix_check('t_k', true); DROP INDEX t_k)), '', 'and is sound');

  $other->query_safe('SELECT pg_advisory_lock(1)');
  send_query($builder, 'CREATE INDEX ON t USING alix (gate(k))');
  wait_for_event($node, 'builder', 'advisory');
  sql($node, "SELECT $cancel");
  cancelled_ok("a scan with $workers workers is cancelled");
  $other->query_safe('SELECT pg_advisory_unlock(1)');

  # This would take over 50,000 pages. What a concurrent build has written outlasts its failure.
  send_query($other, q(DO $$ BEGIN
    WHILE NOT EXISTS (SELECT FROM progress WHERE tuples_done > 0 AND tuples_total = 400000
                      AND phase = 'building index: fitting models and loading leaves') LOOP
      PERFORM pg_sleep(0.001), pg_stat_clear_snapshot();
      COMMIT;
    END LOOP;
    PERFORM ) . $cancel . q(; END $$));
  send_query($builder, q(CREATE INDEX CONCURRENTLY t_k ON t USING alix (k)
    WITH (max_node_entries = 8, model = exhaustive)));
  is(await_query($other), '', "loading with $workers workers shows its progress");
  cancelled_ok('and is cancelled');
  cmp_ok(sql($node, q(SELECT pg_relation_size('t_k') / 8192)), '<', 50000, 'before its end');
  sql($node, 'DROP INDEX t_k');
}
$_->quit for $builder, $other;

is(sql($node, q(SELECT string_agg(pg_indexam_progress_phasename(oid, phase), ', ' ORDER BY phase)
    FROM pg_am, generate_series(0, 9) phase WHERE amname = 'alix')),
  'initializing, scanning table, sorting entries, fitting models and loading leaves', 'the phases');

log_ok($node);
done_testing();
