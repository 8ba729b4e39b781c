# What a crash leaves needs no repair.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use PostgreSQL::Test::Utils;
use Test::More;

# Nothing reaches the files unless a test says so.
my $node = start_server('main', settings => "shared_buffers = 256MB\nbgwriter_lru_maxpages = 0\n"
    . "checkpoint_timeout = 1h\nmax_wal_size = 4GB");

sub create {
  my ($table, $kind) = @_;
  return "CREATE $kind $table (k int8);
    CREATE INDEX ${table}_k ON $table USING alix (k) WITH (max_node_entries = 16);";
}

sub fill {
  my ($table, $rows) = @_;
  return "INSERT INTO $table SELECT scatter(i, 1000000) FROM generate_series(1, $rows) i;";
}

sub table_ok {
  my ($table, $rows, $name) = @_;
  local $Test::Builder::Level = $Test::Builder::Level + 1;
  is(sql($node, "SELECT count(*) FROM $table"), $rows, "$name: the rows");
  index_ok($node, "${table}_k", "$name: the index");
}

sub info { return sql($node, "SELECT $_[1] FROM alix_info('$_[0]_k')") }

# Each makes a table of that name with 1,000 rows.
my %histories = (
  grown => create('grown', 'TABLE') . fill('grown', 1000),
  built => 'BEGIN;' . create('built', 'TABLE') . fill('built', 900) . 'REINDEX TABLE built;'
    . fill('built', 100) . 'COMMIT;',
  truncated => create('truncated', 'TABLE') . 'BEGIN; TRUNCATE truncated;' . fill('truncated', 3000)
    . 'TRUNCATE truncated;' . fill('truncated', 1000) . 'COMMIT;',
  kept => create('kept', 'TABLE') . fill('kept', 1000) . 'BEGIN; TRUNCATE kept;' . fill('kept', 50)
    . 'ROLLBACK;',
  saved => 'BEGIN;' . create('saved', 'TABLE') . fill('saved', 500) . 'SAVEPOINT s; TRUNCATE saved;'
    . fill('saved', 50) . 'ROLLBACK TO s;' . fill('saved', 500) . 'COMMIT;',
  relogged => create('relogged', 'UNLOGGED TABLE') . fill('relogged', 500)
    . 'ALTER TABLE relogged SET LOGGED;' . fill('relogged', 500));
my @tables = sort keys %histories;

# At wal_level = minimal, a commit either logs a new file's pages or writes them out.
for my $mode (['replica', '2MB'], ['minimal', '1GB'], ['minimal', 0]) {
  my ($level, $threshold) = @$mode;
  my $name = "wal_level = $level, wal_skip_threshold = $threshold";
  $node->append_conf('postgresql.conf',
    "wal_level = $level\nmax_wal_senders = 0\nwal_skip_threshold = $threshold");
  $node->restart;
  sql($node, join '', @histories{@tables},
    create('unlogged', 'UNLOGGED TABLE'), fill('unlogged', 1000));
  crash($node);
  table_ok($_, 1000, "$name, $_") for @tables;
  table_ok('unlogged', 0, "$name, unlogged");
  sql($node, fill('unlogged', 1000));
  table_ok('unlogged', 1000, "$name, unlogged and refilled");
  sql($node, 'DROP TABLE ' . join ', ', 'unlogged', @tables);
}

# Page images would hide a change that the records themselves leave out.
for my $images (qw(on off)) {
  my $name = "16 inserters, full_page_writes = $images";
  $node->append_conf('postgresql.conf',
    "full_page_writes = $images\nwal_consistency_checking = ''");
  $node->restart;
  sql($node, create('raced', 'TABLE') . 'ALTER TABLE raced ADD x float8 DEFAULT random();
    CREATE INDEX raced_x ON raced USING alix (x); CHECKPOINT');
  $node->pgbench('--no-vacuum --client=16 --jobs=2 --transactions=25 --random-seed=1', 0,
    [qr{processed: 400/400}], [qr/\A(?!.*error)/s], $name,
    { "insert_$images" => q(
        \set low random(0, 100000)
        INSERT INTO raced SELECT :low * (i % 2) + i FROM generate_series(1, 50) i) });
  crash($node);
  table_ok('raced', 20000, $name);
  index_ok($node, 'raced_x', "$name: an index with default nodes");
  is(info('raced', 'free_pages'), 0, "$name: every page that was added is in use");
  sql($node, 'DROP TABLE raced');
}

# An index-only cursor holds VACUUM up halfway, after it has merged the leaves before that.
sql($node, create('halted', 'TABLE') . 'INSERT INTO halted SELECT generate_series(1, 6000);
  CHECKPOINT;
  DELETE FROM halted WHERE k % 100 > 0');
my $full_size = sql($node, q(SELECT pg_relation_size('halted_k')));
my ($reader, $vacuum) = map { connect_as($node, $_) } qw(reader vacuum);
$reader->query_safe(q(BEGIN; SELECT use_only('index');
  DECLARE c CURSOR FOR SELECT k FROM halted WHERE k >= 3000 ORDER BY k; MOVE c));
send_query($vacuum, 'VACUUM halted');
wait_for_event($node, 'vacuum', 'BufferPin');
crash($node);
$_->{run}->kill_kill for $reader, $vacuum;
cmp_ok(info('halted', 'free_pages'), '>', 100, 'half a VACUUM has freed pages');
table_ok('halted', 60, 'after half a VACUUM');

# The free space map is not logged. The last VACUUM has nothing to delete, and still restores it.
sql($node, 'VACUUM halted');
crash($node);
my $free_pages = info('halted', 'free_pages');
sql($node, 'VACUUM halted; INSERT INTO halted SELECT generate_series(6001, 10000)');
cmp_ok(info('halted', 'free_pages'), '<', $free_pages - 200, 'free pages are found again');
is(sql($node, q(SELECT pg_relation_size('halted_k'))), $full_size, 'and the file does not grow');
crash($node);
table_ok('halted', 4060, 'after their reuse');

log_ok($node);
done_testing();
