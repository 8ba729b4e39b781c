# Past one server: shards behind postgres_fdw, and logical replication.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use Test::More;

my $east = start_server('east', logical => 1);
my $west = start_server('west');

# The east server also coordinates, and reaches its own shard like the other.
sql($east, 'CREATE EXTENSION postgres_fdw;
  CREATE TABLE events (k int8, n int) PARTITION BY HASH (n)');
for ([$east, 0], [$west, 1]) {
  my ($shard, $remainder) = @$_;
  my ($name, $host, $port) = ($shard->name, $shard->host, $shard->port);
  sql($shard, 'CREATE TABLE shard (k int8, n int); CREATE INDEX shard_k ON shard USING alix (k)');
  sql($east, "
    CREATE SERVER $name FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '$host', port '$port',
      dbname 'postgres', use_remote_estimate 'on', batch_size '1000');
    CREATE USER MAPPING FOR CURRENT_USER SERVER $name;
    CREATE FOREIGN TABLE $name PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER $remainder)
      SERVER $name OPTIONS (table_name 'shard')");
}
sql($east, 'CREATE TABLE whole AS SELECT 3 * n::int8 AS k, n FROM generate_series(1, 40000) n;
  INSERT INTO events SELECT * FROM whole');
sql($_, 'VACUUM ANALYZE shard') for $east, $west;

for (
  ['SELECT * FROM @ WHERE k = 3000', 'Append'],
  ['SELECT * FROM @ WHERE k IN (3, 4, 60000, 120000) ORDER BY k', 'Append'],
  ['SELECT * FROM @ WHERE k BETWEEN 5000 AND 9000 ORDER BY k', 'Merge Append'],
  ['SELECT * FROM @ WHERE k < 100000 ORDER BY k DESC LIMIT 20', 'Merge Append'])
{
  my ($query, $top) = @$_;
  my $plan = sql($east, 'EXPLAIN (VERBOSE, COSTS OFF) ' . $query =~ s/@/events/r);
  like($plan, qr/$top/, "$query: $top");
  my @remote = $plan =~ /Remote SQL: (.*)/g;
  for my $shard ($east, $west) {
    my $remote = shift @remote;
    like($remote, $top eq 'Append' ? qr/WHERE/ : qr/WHERE .* ORDER BY k/, 'is pushed down');
    like(sql($shard, "EXPLAIN DECLARE c CURSOR FOR $remote"), qr/Index Scan.* shard_k/,
      'to the index');
  }
  is(sql($east, $query =~ s/@/events/r), sql($east, $query =~ s/@/whole/r), 'and is right');
}
sql($east, "UPDATE $_ SET k = -k WHERE k < 3000; DELETE FROM $_ WHERE k > 100000")
  for qw(events whole);
is(sql($east, q(SELECT digest('SELECT k, NULL::tid FROM events ORDER BY k', 'Foreign Scan'))),
  sql($east, q(SELECT digest('SELECT k, NULL::tid FROM whole ORDER BY k', 'Seq Scan'))),
  'writes reach the shards');
index_ok($_, 'shard_k', 'the index on ' . $_->name) for $east, $west;

# The subscriber finds the rows of `keyed` by its key, which on 18 is an alix index too. For those
# of `keyless` it chooses a way itself.
my $columns = 'id int NOT NULL, k float8';
sql($east, "
  CREATE TABLE keyed ($columns, PRIMARY KEY (id));
  CREATE TABLE keyless ($columns);
  ALTER TABLE keyless REPLICA IDENTITY FULL;
  CREATE PUBLICATION changes FOR TABLE keyed, keyless");
my $key_method = has_unique($west) ? 'alix' : 'btree';
sql($west, "
  CREATE TABLE keyed ($columns);
  CREATE UNIQUE INDEX keyed_id ON keyed USING $key_method (id);
  ALTER TABLE keyed REPLICA IDENTITY USING INDEX keyed_id;
  CREATE INDEX keyed_k ON keyed USING alix (k) WITH (max_node_entries = 16);
  CREATE TABLE keyless ($columns);
  CREATE INDEX keyless_k ON keyless USING alix (k) WITH (max_node_entries = 16)");

sub insert {
  return "INSERT INTO @ SELECT i, nullif(scatter(i, 500), 0) / 4.0 FROM generate_series($_[0]) i";
}

for (
  ['the first copy', insert('1, 1500')],
  ['inserts', insert('1501, 2000')],
  ['updates', 'UPDATE @ SET k = -k WHERE id % 4 = 0; UPDATE @ SET id = -id WHERE id % 7 = 0'],
  ['deletes', 'DELETE FROM @ WHERE k BETWEEN 20 AND 70 OR k IS NULL'],
  ['TRUNCATE', 'TRUNCATE @;' . insert('1, 100')])
{
  my ($name, $change) = @$_;
  sql($east, $change =~ s/@/$_/gr) for qw(keyed keyless);
  if ($name eq 'the first copy') {
    sql($west, "CREATE SUBSCRIPTION changes CONNECTION '" . $east->connstr
      . " dbname=postgres' PUBLICATION changes");
    $west->wait_for_subscription_sync;
  }
  $east->wait_for_catchup('changes');
  for my $table (qw(keyed keyless)) {
    my $rows = "SELECT md5(array_agg(t ORDER BY id)::text) FROM $table t";
    is(sql($west, $rows), sql($east, $rows), "$name: $table has the same rows");
    index_ok($west, "${table}_k", 'and a sound index');
  }
  next unless has_unique($west);
  is(error_of($west, q(SELECT alix_check('keyed_id', true),
    compare_scans('keyed_id', '@ > -9999'))), '', 'and a sound replica identity');
}

log_ok($_) for $east, $west;
done_testing();
