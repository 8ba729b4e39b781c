# Each of many like indexes is damaged in its own way. alix_check names the index and the block, and
# every other statement gives an answer or an error: the server neither crashes nor hangs.
# ALIX_DAMAGE_SEED and ALIX_DAMAGE_CASES vary the random part.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use PostgreSQL::Test::Utils;
use Test::More;

srand($ENV{ALIX_DAMAGE_SEED} // 1);
my $node = start_server('main', checksums => 0, settings => "wal_consistency_checking = ''");

# See src/node/page.h, inner.h and leaf.h.
use constant { PAGE => 8192, HEADER => 96, CHILD => 20, SEGMENT => 64 };
my %fields = (
  lower => [12, 'S'], upper => [14, 'S'], magic => [24, 'L'], version => [28, 'S'],
  level => [30, 'C'], family => [31, 'C'], low_key => [40, 'Q'], high_key => [56, 'Q'],
  items => [68, 'S'], model_bytes => [70, 'S'], tail_offset => [74, 'S'],
  tail_capacity => [76, 'S'], tail_key_bytes => [78, 'C']);

# Three stages of small nodes, or else one leaf of many segments, with decimal keys and tombstones.
# Leaves have tails.
sub create {
  my ($table, $is_flat) = @_;
  my ($key, $entries) = $is_flat ? ('k / 100::float8', 32767) : ('k', 40);
  return "CREATE TABLE $table AS SELECT n, $key AS k FROM model WHERE n <= 1950;
    CREATE INDEX ${table}_k ON $table USING alix (k) WITH (max_node_entries = $entries);
    INSERT INTO $table SELECT n, $key FROM model WHERE n > 1950;"
    . ($is_flat ? "DELETE FROM $table WHERE n % 20 = 0; VACUUM $table;" : '');
}
sql($node, 'CREATE TABLE model AS SELECT n, nullif(scatter(n, 1500) * 1000 + scatter(n, 3), 0) AS k
  FROM generate_series(1, 2000) n;' . create('sound'));

sub blocks_at {
  return split /\n/,
    sql($node, "SELECT block FROM alix_models('sound_k') WHERE level = $_[0] ORDER BY 1");
}
my @leaves = blocks_at(0);
my ($expert, $other_expert) = blocks_at(1);
my ($leaf, $other_leaf) = @leaves[5, 20];
is(sql($node, q(SELECT height FROM alix_info('sound_k'))), 3, 'the index has three stages');

# These work on the pages of the index in hand.
my @pages;

sub peek {
  my ($block, $offset, $type) = @_;
  return unpack "\@$offset $type", $pages[$block];
}

sub poke {
  my ($block, $offset, $type, $value) = @_;
  my $bytes = pack $type, $value;
  substr($pages[$block], $offset, length $bytes) = $bytes;
}

sub get { return peek($_[0], @{ $fields{ $_[1] } }) }
sub set { poke($_[0], @{ $fields{ $_[1] } }, $_[2]) }
sub child { return get($_[0], 'lower') - CHILD * (get($_[0], 'items') - $_[1]) }
sub link_to { poke($_[0], child($_[0], $_[1]) + 16, 'L', $_[2]) }

sub noise { return pack 'C*', map { rand 256 } 1 .. $_[0] }

# A name, the blocks of which alix_check must name one, the damage, and whether the index is flat.
# The table's name is added later.
my @cases = (
  ['a leaf is swapped with another', [$leaf, $other_leaf],
    sub { @pages[$leaf, $other_leaf] = @pages[$other_leaf, $leaf] }],
  ['an expert is swapped with another', [$expert, $other_expert],
    sub { @pages[$expert, $other_expert] = @pages[$other_expert, $expert] }],
  ['a leaf is swapped with its parent', [$leaf, $expert],
    sub { @pages[$leaf, $expert] = @pages[$expert, $leaf] }],
  ['the root is a leaf', [0], sub { $pages[0] = $pages[$leaf] }],
  ['the root is an expert', [0], sub { $pages[0] = $pages[$expert] }],
  ['the file is cut short', [0, $expert, $other_expert], sub { pop @pages }],
  ['a downlink leads to the root', [0, $expert], sub { link_to($expert, 5, 0) }],
  ['a downlink leads to its own node', [$expert], sub { link_to($expert, 5, $expert) }],
  ['the root is its own child', [0], sub { link_to(0, 1, 0) }],
  ['a downlink is repeated', [$expert, $leaves[4]], sub { link_to($expert, 5, $leaves[4]) }],
  ['a downlink skips a stage', [0, $leaf], sub { link_to(0, 0, $leaf) }],
  ['a downlink leads past the file', [$expert, 100000], sub { link_to($expert, 5, 100000) }],
  ['a downlink is the invalid block', [$expert, 2**32 - 1], sub { link_to($expert, 5, 2**32 - 1) }],
  ['separators are out of order', [$expert], sub { poke($expert, child($expert, 5) + 8, 'Q', 1) }],
  ['a separator has moved', [$expert, @leaves[4, 5]],
    sub { my $at = child($expert, 5) + 8; poke($expert, $at, 'Q', peek($expert, $at, 'Q') + 1) }],
  ['a leaf has a lowered low fence', [$leaf],
    sub { set($leaf, low_key => get($leaf, 'low_key') - 5000) }],
  ['a leaf has a raised high fence', [$leaf],
    sub { set($leaf, high_key => get($leaf, 'high_key') + 5000) }],
  ['a tail is too long', [$leaf], sub { set($leaf, tail_capacity => 60000) }],
  ['a tail starts past the page', [$leaf], sub { set($leaf, tail_offset => 60000) }],
  ['a tail has wide keys', [$leaf], sub { set($leaf, tail_key_bytes => 200) }],
  ['a segment header is noise', [$leaf],
    sub { substr($pages[$leaf], -(SEGMENT)) = noise(SEGMENT) }],
  ['a segment header is zeroed', [$leaf],
    sub { substr($pages[$leaf], -(SEGMENT)) = "\0" x SEGMENT }],
  ['a segment has moved', [$leaf], sub { poke($leaf, PAGE - SEGMENT, 'Q', 5) }],
  ['a segment has lower keys than the one before', [1],
    sub { poke(1, PAGE - 4 * SEGMENT + 16, 'Q', 0) }, 1],
  ['a key column starts late', [$leaf], sub {
    my $bitmaps = 2 * int((peek($leaf, PAGE - SEGMENT + 52, 'S') + 7) / 8);
    vec($pages[$leaf], 8 * (HEADER + get($leaf, 'model_bytes') + $bitmaps) + 4, 1) ^= 1;
  }],
  ['a payload is noise', [$leaf], sub {
    my $start = HEADER + get($leaf, 'model_bytes');
    my $length = get($leaf, 'tail_offset') - $start;
    substr($pages[$leaf], $start, $length) = noise($length);
  }]);
for (['a leaf', $leaf], ['an expert', $expert], ['the root', 0]) {
  my ($what, $block) = @$_;
  my %damage = (
    'is zeroed' => sub { $pages[$block] = "\0" x PAGE },
    'is noise behind its frame' => sub { substr($pages[$block], 24) = noise(PAGE - 24) },
    'is noise behind its version' => sub { substr($pages[$block], 30) = noise(PAGE - 30) },
    'has no magic number' => sub { set($block, magic => 0) },
    'is marked free' => sub { set($block, level => 255) },
    'has too high a level' => sub { set($block, level => 40) },
    'has an unknown model' => sub { set($block, family => 99) },
    'has too large a model' => sub { set($block, model_bytes => 60000) },
    'has too many items' => sub { set($block, items => 60000) },
    'has no items' => sub { set($block, items => 0) },
    'has a raised low fence' => sub { set($block, low_key => get($block, 'low_key') + 5000) },
    'has a lowered high fence' => sub { set($block, high_key => get($block, 'high_key') - 5000) },
    'has crossed fences' => sub { set($block, high_key => 0) });
  push @cases, map { ["$what $_", [$block], $damage{$_}] } sort keys %damage;
}

# These may do no harm, as in a model. They spare the frame and the version.
for my $number (1 .. $ENV{ALIX_DAMAGE_CASES} // 150) {
  my $is_flat = $number % 3 == 0;
  my $block = $is_flat ? 1 : (0, $expert, $leaf, $leaf)[rand 4];
  push @cases, ["random bits $number", undef, sub {
    my @used = (30 .. get($block, 'lower') - 1, get($block, 'upper') .. PAGE - 1);
    my @bits = map { 8 * $used[rand @used] + int rand 8 } 0 .. rand 4;
    vec($pages[$block], $_, 1) ^= 1 for @bits;
    note "random bits $number: @bits of block $block";
  }, $is_flat];
}
my @versions = (
  ['the root', undef, sub { set(0, version => 2) }],
  ['a leaf', undef, sub { set($leaf, version => 2) }]);

my @all = (@cases, @versions);
$all[$_][4] = "t$_" for 0 .. $#all;
my @paths = split /\n/,
  sql($node, join '', map { create(@$_[4, 3]) . "SELECT pg_relation_filepath('$_->[4]_k');" } @all);
$node->stop;
for my $case (@all) {
  my $path = $node->data_dir . '/' . shift @paths;
  @pages = unpack '(a' . PAGE . ')*', slurp_file($path);
  $case->[2]->();
  unlink $path or die "cannot replace $path: $!";
  append_to_file($path, join '', @pages);
}
$node->start;

my $session = connect_as($node, 'user');

# A crash or a hang fails one case, and the others still run.
sub messages_of {
  my ($query) = @_;
  my $messages = eval { send_query($session, $query); await_query($session) };
  return $messages if defined $messages;
  $messages = "FATAL: $@";
  $session->{run}->kill_kill;
  $node->stop('immediate', fail_ok => 1);
  $node->start;
  $session = connect_as($node, 'user');
  return $messages;
}

# Each statement runs even if the one before has failed.
sub use_index {
  my ($table) = @_;
  return messages_of("
    SET enable_seqscan = off; SET enable_bitmapscan = off;
    SELECT sum(n) FROM (SELECT * FROM $table ORDER BY k) s;
    SELECT count(k) FROM (SELECT k FROM $table ORDER BY k DESC) s;
    SELECT count(*) FROM $table WHERE k = ANY (ARRAY(SELECT k FROM model));
    SET enable_indexscan = off; RESET enable_bitmapscan;
    SELECT sum(n) FROM $table WHERE k > 0;
    RESET enable_indexscan; RESET enable_seqscan;
    SELECT entries FROM alix_info('${table}_k');
    SELECT count(*) FROM alix_models('${table}_k');
    INSERT INTO $table SELECT * FROM model WHERE k < 300000;
    DELETE FROM $table WHERE n % 10 > 0;
    VACUUM $table");
}

my $detected = 0;
for my $case (@cases) {
  my ($name, $blocks, $table) = @$case[0, 1, 4];
  my $verdict = messages_of("SELECT alix_check('${table}_k', true)");
  if ($blocks) {
    my $block = join '|', @$blocks;
    like($verdict, qr/ERROR:  XX002: index "${table}_k" .*block ($block)\b/,
      "$name: alix_check says where");
  } elsif ($verdict) {
    like($verdict, qr/ERROR:  XX002: .*"${table}_k".*block \d+/s, "$name: alix_check finds it");
    ++$detected;
  } else {
    is(messages_of("SELECT compare_scans('${table}_k')"), '', "$name: no harm is done");
  }
  # A changed TID is followed into the heap, which has errors of its own for that.
  my @others = grep { !/ERROR:  XX002: (?=.*"${table}_k").*block \d+/
      && !/could not (read|open)|tuple offset out of range/ }
    use_index($table) =~ /^.*\b(?:ERROR|FATAL|PANIC):.*/mg;
  is("@others", '', "$name: statements answer or report damage");
}
cmp_ok($detected, '>', 10, 'random bits did harm');

for my $case (@versions) {
  my ($name, $table) = @$case[0, 4];
  like(messages_of($_), qr/ERROR:  0A000: .*"${table}_k" has format version 2.*HINT: .*REINDEX/s,
    "an unknown version at $name is refused: $_")
    for "SELECT alix_check('${table}_k')", "SELECT compare_scans('${table}_k')",
    "INSERT INTO $table SELECT * FROM model";
}

my @repairs = map { "REINDEX TABLE $_->[4]; SELECT alix_check('$_->[4]_k', true);" } @all;
is(messages_of("@repairs"), '', 'REINDEX repairs every one');
$session->quit;
ok(!$node->log_contains(qr/PANIC|TRAP|by signal/), 'no process has crashed');

done_testing();
