# Indexes outlive pg_dump and pg_upgrade. The old server is the one in ALIX_OLD_BINDIR, or else
# another of the same version.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use File::Basename;
use PostgreSQL::Test::Utils;
use Test::More;

my $old_bindir = $ENV{ALIX_OLD_BINDIR};
my $old = start_server('old', install_path => $old_bindir && dirname($old_bindir));
my $new = new_server('new');
my $new_bindir = $new->config_data('--bindir');
note 'from ' . $old->pg_version . ' to ' . $new->pg_version;

# The indexes have tails, tombstones and free pages.
sql($old, q(
  CREATE TABLE t (a int2, b int4, c int8, d float4, e float8, f date, g timestamp, h timestamptz);
  CREATE INDEX t_a ON t USING alix (a) WITH (max_node_entries = 16);
  CREATE INDEX t_b ON t USING alix (b)
    WITH (accuracy_weight = 0.2, size_weight = 0.2, speed_weight = 0.6);
  CREATE INDEX t_c ON t USING alix (c) WITH (model = spline, root_model = linear, fillfactor = 70);
  CREATE INDEX t_d ON t USING alix (d) WITH (root_size_weight = 0.8);
  CREATE INDEX t_e ON t USING alix (e) WITH (model = exhaustive);
  CREATE INDEX t_f ON t USING alix (f);
  CREATE INDEX t_g ON t USING alix (g);
  CREATE INDEX t_h ON t USING alix (h);
  CREATE INDEX partial ON t USING alix ((b + 1) DESC NULLS LAST) WHERE a > 100;
  ALTER INDEX t_f SET (speed_weight = 1);
  CREATE PROCEDURE fill(first int, last int) LANGUAGE sql AS $$
    INSERT INTO t SELECT nullif(scatter(i, 1000), 0), i, scatter(i, 1e18::int8), i / 8.0, ln(i),
      date '2020-01-01' + i / 10, timestamp '2020-01-01' + i * interval '1 s', to_timestamp(i * 60)
    FROM generate_series(first, last) i $$;
  CALL fill(1, 5000);
  DELETE FROM t WHERE a BETWEEN 300 AND 600 OR b % 50 = 0;
  VACUUM t;
  CALL fill(5001, 5100);

  CREATE TABLE parts (k int) PARTITION BY RANGE (k);
  CREATE TABLE part PARTITION OF parts DEFAULT;
  CREATE INDEX parts_k ON parts USING alix (k) WITH (size_weight = 0.8);
  INSERT INTO parts SELECT generate_series(1, 1000);
  CREATE UNLOGGED TABLE slots (k int, EXCLUDE USING alix (k WITH =) WITH (fillfactor = 50));
  INSERT INTO slots SELECT generate_series(1, 1000)));

my $alix_indexes = q(FROM pg_class c JOIN pg_am a ON a.oid = relam AND amname = 'alix');
my $definitions = "SELECT pg_get_indexdef(c.oid), reloptions $alix_indexes ORDER BY relname";
my $checks = "SELECT count(alix_check(c.oid, true)) $alix_indexes WHERE relkind = 'i';
  SELECT count(compare_scans(c.oid)) $alix_indexes WHERE relkind = 'i' AND relname <> 'partial'";
my $defined = sql($old, $definitions);
like($defined, qr/t_c .* WITH \(model=spline, root_model=linear, fillfactor='70'\)/,
  'options are shown');

# The files' inodes, which a rebuild would change.
sub inodes {
  my ($node) = @_;
  my $paths = sql($node, "SELECT pg_relation_filepath(c.oid) $alix_indexes
    WHERE relkind = 'i' ORDER BY relname");
  return [map { (stat $node->data_dir . "/$_")[1] } split /\n/, $paths];
}
my $inodes = inodes($old);

# PostgreSQL 15.20 gives every column an option, pg_attver, that 18.6 refuses to restore. The test
# sets no column option of its own.
sql($old, 'UPDATE pg_attribute SET attoptions = NULL WHERE attoptions IS NOT NULL');

my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
command_ok(['pg_dump', '--format=custom', "--file=$dump", $old->connstr('postgres')], 'pg_dump');
$old->stop;

chdir $new->basedir or die "cannot enter the new server's directory: $!";
run_log(['pg_upgrade', '--link', '--no-sync', '--old-bindir', $old_bindir // $new_bindir,
    '--new-bindir', $new_bindir, '--old-datadir', $old->data_dir, '--new-datadir', $new->data_dir,
    '--socketdir', $new->host, '--old-port', $old->port, '--new-port', $new->port])
  or die 'pg_upgrade has failed: ', map { slurp_file($_) }
  glob $new->data_dir . '/pg_upgrade_output.d/*/log/pg_upgrade_dump_*.log';
chdir $ENV{TESTDIR} or die "cannot return: $!";
$new->start;

is_deeply(inodes($new), $inodes, 'the indexes are the same files');
is(sql($new, $definitions), $defined, 'with the same options');
is(sql($new, $checks), "11\n10", 'and give right answers');
like(error_of($new, 'INSERT INTO slots VALUES (5)'), qr/ERROR:  23P01/, 'a constraint still holds');
sql($new, 'CALL fill(5101, 9000); DELETE FROM t WHERE b < 3000; VACUUM t');
crash($new);
is(sql($new, $checks), "11\n10", 'they take writes, VACUUM and a crash');

sql($new, 'CREATE DATABASE restored');
command_ok(['pg_restore', '--exit-on-error', '--dbname', $new->connstr('restored'), $dump],
  'pg_restore');
is($new->safe_psql('restored', $definitions), $defined, 'restored indexes have the same options');
is($new->safe_psql('restored', $checks), "11\n10", 'and give right answers');

log_ok($new);
done_testing();
