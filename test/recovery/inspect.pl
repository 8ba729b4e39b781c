# The diagnostic functions, where a test needs a second connection or the index's file.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use PostgreSQL::Test::Utils;
use Test::More;

use constant PAGE => 8192;

my $node = start_server('inspect', checksums => 0);
my $other = connect_as($node, 'other');

my $temporary = $other->query_safe(q(
  CREATE TEMP TABLE private (k int);
  CREATE INDEX private_alix ON private USING alix (k);
  CREATE INDEX private_btree ON private (k);
  SELECT pg_my_temp_schema()::regnamespace));
for my $call ((map { "$_('$temporary.private_alix')" } qw(alix_info alix_models alix_check alix_plot)),
  "alix_estimate('$temporary.private', 'k')", "alix_estimate('$temporary.private_btree')")
{
  like(error_of($node, "SELECT $call"), qr/0A000: .* of another connection/, "$call is refused");
}
my $listed = 'SELECT index_name FROM alix_candidates()';
is(sql($node, $listed), '', "another connection's btree is no candidate");
is($other->query_safe($listed), 'private_btree', "one's own is");

# The old snapshot sees row versions that the index, built after their HOT updates, has no entry for.
sql($node, 'CREATE TABLE hot WITH (fillfactor = 40) AS SELECT generate_series(1, 1000) AS k');
$other->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
sql($node, 'UPDATE hot SET k = -k; CREATE INDEX hot_k ON hot USING alix (k)');
is(sql($node, q(SELECT indcheckxmin FROM pg_index WHERE indexrelid = 'hot_k'::regclass)),
  't', 'an index has skipped old row versions');
is($other->query_safe('SELECT min(k) FROM hot'), 1, 'a snapshot still sees them');
send_query($other, q(SELECT alix_check('hot_k', true)));
is(await_query($other), '', 'alix_check raises no alarm under it');
$other->quit;

# Copies of a leaf, the root and a zeroed page are added behind the last block.
my %added = (leaf => 1, root => 0, zeroes => undef);
my %paths = map {
  $_ => sql($node, "CREATE INDEX $_ ON hot USING alix (k); SELECT pg_relation_filepath('$_')")
} keys %added;
$node->stop;
for my $name (keys %added) {
  my $path = $node->data_dir . "/$paths{$name}";
  append_to_file($path,
    defined $added{$name} ? substr(slurp_file($path), $added{$name} * PAGE, PAGE) : "\0" x PAGE);
}
$node->start;
like(error_of($node, "SELECT alix_check('$_')"),
  qr/XX002: index "$_" is corrupt at block 2\n.*no parent leads to it/, "an unreachable $_ is found")
  for qw(leaf root);
is(sql($node, q(SELECT alix_check('zeroes', true), free_pages FROM alix_info('zeroes'))),
  '|1', 'a zeroed page that nothing leads to is free');

done_testing();
