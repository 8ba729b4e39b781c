# A standby gives the primary's answers during replay and after promotion. One connection lasts
# throughout, so whatever it has cached goes stale again and again.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use List::Util qw(pairs);
use Test::More;

my $primary = start_server('primary');
my $standby = start_standby($primary, 'max_standby_streaming_delay = -1');
my $reader = connect_as($standby, 'reader');

my @indexes = qw(t_k t_x t_at);

sub insert {
  my ($first, $last) = @_;
  return "INSERT INTO t SELECT nullif(scatter(i, 3000), 7), scatter(i, 1000000000) / 100.0,
    timestamptz '2020-01-01' + i * interval '1 minute' FROM generate_series($first, $last) i;";
}

my $checks = join('', map { "SELECT alix_check('$_', true), compare_scans('$_');\n" } @indexes) . q(
  SELECT compare_scans('t_k', '@ IN (1, 500, 1500, 2999)'), compare_scans('t_k', '@ IS NULL'),
    compare_scans('t_x', '@ BETWEEN 1e6 AND 2e6'),
    compare_scans('t_at', $$@ > date '2020-01-02'$$));

sub reader_ok {
  my ($name) = @_;
  local $Test::Builder::Level = $Test::Builder::Level + 1;
  send_query($reader, $checks);
  return is(await_query($reader), '', $name);
}

my @changes = pairs(
  'an empty index' => q(
    CREATE TABLE t (k int4, x float8, at timestamptz);
    CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 8);
    CREATE INDEX t_x ON t USING alix (x);
    CREATE INDEX t_at ON t USING alix (at) WITH (max_node_entries = 600)),
  'inserts into a tail' => insert(1, 5),
  'splits and new stages' => insert(6, 4000),
  'dead hints' => q(DELETE FROM t WHERE k BETWEEN 500 AND 2500; SELECT compare_scans('t_k')),
  'merges' => 'VACUUM t',
  'reused pages' => insert(4001, 6000),
  'REINDEX' => 'REINDEX TABLE t',
  'a rolled back TRUNCATE' => 'BEGIN; TRUNCATE t;' . insert(1, 100) . 'ROLLBACK',
  'REINDEX CONCURRENTLY' => 'REINDEX INDEX CONCURRENTLY t_k',
  'TRUNCATE' => 'TRUNCATE t;' . insert(1, 50),
  'a TRUNCATE in place' => 'BEGIN; TRUNCATE t;' . insert(1, 2000) . 'TRUNCATE t;' . insert(1, 300)
    . 'COMMIT',
  'growth' => insert(301, 3000) . 'VACUUM ANALYZE t;' . insert(3001, 3200));
for (@changes) {
  my ($name, $change) = @$_;
  sql($primary, $change);
  catch_up($primary, $standby);
  reader_ok("after $name");
}

sql($primary, 'CREATE TABLE candidate AS SELECT generate_series(1, 5000) AS k;
  CREATE INDEX ON candidate (k); ANALYZE candidate');
my %calls = (
  alix_candidates => '',
  alix_check => q('t_k', true),
  alix_estimate => q('t', 'x'),
  alix_features => q('{1,2,4,8,16,32}'),
  alix_info => q('t_k'),
  alix_models => q('t_k'),
  alix_plot => q('t_x'),
  alix_rank => q('{1,2,4,8,16,32}', 1, 1, 1));
my @functions = split /\n/, sql($primary,
  q(SELECT DISTINCT proname FROM pg_proc WHERE proname ^@ 'alix_' AND proname <> 'alix_handler'));

my $joins = q(
  BEGIN;
  SELECT use_only('index');
  SET LOCAL enable_hashjoin = off;
  SET LOCAL enable_material = off;
  SET LOCAL enable_nestloop = off;
  SELECT digest('SELECT a.k, b.ctid FROM t a JOIN t b USING (k) ORDER BY k', 'Merge Join');
  SET LOCAL enable_nestloop = on;
  SET LOCAL enable_mergejoin = off;
  SELECT digest('SELECT a.k, b.ctid FROM t a JOIN t b USING (k) ORDER BY k', 'Nested Loop');
  SELECT digest('SELECT max(k) - min(k), NULL::tid FROM t', 'Index Only Scan Backward');
  COMMIT);
my $joined = sql($primary, q(
  SELECT digest('SELECT a.k + 0, b.ctid FROM t a JOIN t b ON a.k + 0 = b.k + 0 ORDER BY 1',
    'Seq Scan')
  FROM generate_series(1, 2);
  SELECT digest('SELECT max(k + 0) - min(k + 0), NULL::tid FROM t', 'Seq Scan')));
my %results = map { $_ => sql($primary, "SELECT * FROM $_($calls{$_})") } @functions;
catch_up($primary, $standby);

sub everything_ok {
  my ($when) = @_;
  is(sql($standby, "SELECT * FROM $_($calls{$_})"), $results{$_}, "$_ $when") for sort @functions;
  is(sql($standby, $joins) =~ s/\A.*\n//r, $joined, "joins, min and max $when");
  is(error_of($standby, q(SELECT compare_scans('t_k', in_parallel => true))), '',
    "parallel scans $when");
}
everything_ok('in recovery');

# Replay now runs while the reader does.
my $writer = connect_as($primary, 'writer');
send_query($writer, join '', map {
  insert(10000 + 300 * $_, 10299 + 300 * $_)
    . "DELETE FROM t WHERE k / 300 = $_; VACUUM (TRUNCATE OFF) t;"
} 0 .. 9);
reader_ok('during replay') for 1 .. 3;
is(await_query($writer), '', 'the writer has finished');
$writer->quit;

sql($primary, 'CREATE UNLOGGED TABLE unlogged (k int);
  CREATE INDEX unlogged_k ON unlogged USING alix (k);
  INSERT INTO unlogged SELECT generate_series(1, 1000)');
$joined = sql($primary, $joins) =~ s/\A.*\n//r;
%results = map { $_ => sql($primary, "SELECT * FROM $_($calls{$_})") } @functions;
catch_up($primary, $standby);
for my $function (qw(alix_check alix_info alix_models alix_plot)) {
  like(error_of($standby, "SELECT $function('unlogged_k')"), qr/ERROR:  0A000/,
    "$function refuses an unlogged index in recovery");
}

# A cursor stays open across the promotion.
$reader->query_safe(q(BEGIN; SELECT use_only('index');
  DECLARE c CURSOR FOR SELECT k FROM t ORDER BY k; MOVE 10 c));
my $rest = sql($primary, 'SELECT k FROM t ORDER BY k + 0 OFFSET 10');
$standby->promote;
everything_ok('after promotion');
sql($standby, insert(20000, 22000) . 'DELETE FROM t WHERE k < 1000');
is($reader->query_safe('FETCH ALL c; COMMIT'), $rest, 'a cursor outlasts the promotion');
sql($standby, 'VACUUM t;' . insert(22001, 23000));
reader_ok('after writes on the promoted server');
$reader->quit;

is(sql($standby, q(SELECT entries FROM alix_info('unlogged_k'))), 0,
  'an unlogged index starts empty');
sql($standby, 'INSERT INTO unlogged SELECT scatter(i, 1000000) FROM generate_series(1, 5000) i');
index_ok($standby, 'unlogged_k', 'and takes rows');

log_ok($_) for $primary, $standby;
done_testing();
