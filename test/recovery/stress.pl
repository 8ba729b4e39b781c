# Writers, VACUUM and readers run on a primary, and readers on its standby, until one of the two
# crashes. Then both are checked, and the next round starts. ALIX_STRESS_SECONDS and
# ALIX_STRESS_CRASHES scale the run. ALIX_STRESS_SEED fixes the statements, but not their timing.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes qw(sleep time);
use Workload;

my $seconds = $ENV{ALIX_STRESS_SECONDS} // 12;
my $crashes = $ENV{ALIX_STRESS_CRASHES} // 4;
srand($ENV{ALIX_STRESS_SEED} // 1);

my @indexes = qw(tiny plain code);

# With few buffers, a crash finds some pages written and others not.
my $primary = start_server('primary', settings => 'shared_buffers = 8MB');
load_items($primary);

# Without feedback, only the conflicts in the WAL protect the standby's readers. Replay waits.
my $standby = start_standby($primary, 'max_standby_streaming_delay = -1');

sub nodes_in { return sql($primary, "SELECT count(*) FROM alix_models('$_[0]')") }

# The rates keep the whole run to about one core.
sub start_clients {
  my ($round) = @_;
  # Page images make the WAL many times larger, so only some rounds compare them.
  local $ENV{PGOPTIONS} = $round % 3 == 1 ? '' : '-c wal_consistency_checking=';
  return (
    start_client($primary, 'vacuum'),
    start_client($primary, 'write', '--client=4', '--rate=250'),
    start_client($primary, 'read', '--client=2', '--rate=10'),
    start_client($standby, 'read', '--rate=8'));
}

sub merges_in {
  my ($index, $vacuum) = @_;
  my $merges = 0;
  $merges += $_
    for $vacuum->{output} =~ /index "$index": pages: \d+ in total, (\d+) newly deleted/g;
  return $merges;
}

# Runs for a round's time, and on a slow machine until VACUUM has had something to merge.
sub run_clients {
  my @clients = @_;
  my $end = time + $seconds / $crashes * (0.75 + rand 0.5);
  while (time < $end || merges_in('tiny', $clients[0]) < 20) {
    die 'VACUUM merges nothing' if time > $end + $PostgreSQL::Test::Utils::timeout_default;
    client_output($_) for @clients;
    sleep 0.05;
  }
  # The crash must not hide a statement that hangs.
  for my $node ($primary, $standby) {
    my $now = sql($node, 'SELECT now()');
    wait_until($node, "NOT EXISTS (SELECT FROM pg_stat_activity
      WHERE application_name = 'pgbench' AND state = 'active' AND query_start < '$now')");
  }
  client_output($_) for @clients;
}

sub kill_process {
  my ($node, $which) = @_;
  my $pid = sql($node, "SELECT pid FROM pg_stat_activity WHERE $which
    ORDER BY state = 'active' DESC, query_start DESC LIMIT 1");
  kill 'KILL', $pid or die "cannot kill $pid: $!";
  $node->wait_for_log(qr/\(PID $pid\) was terminated by signal 9/);
  # The postmaster is on its way out, and may be gone already.
  $node->stop('immediate', fail_ok => 1);
}

my @crash_kinds = (
  ['an immediate stop', $primary, sub { $primary->stop('immediate') }],
  ['a killed client', $primary, sub { kill_process($primary, q(application_name = 'pgbench')) }],
  ['killed replay', $standby, sub { kill_process($standby, q(backend_type = 'startup')) }],
  ['a killed VACUUM', $primary, sub {
    kill_process($primary, q(application_name = 'pgbench' AND query ~ 'VACUUM|vacuum_cost'));
  }]);

my %first_nodes = map { $_ => nodes_in($_) } @indexes;
my %merges;
for my $round (1 .. $crashes) {
  my ($kind, $victim, $crash) = @{ $crash_kinds[($round - 1) % @crash_kinds] };
  my @clients = start_clients($round);
  run_clients(@clients);
  $crash->();
  stop_client($_) for @clients;
  $merges{$_} += merges_in($_, $clients[0]) for @indexes;

  $victim->start;
  wait_until($primary, q(NOT EXISTS (SELECT FROM pg_stat_activity
    WHERE application_name = 'pgbench')));
  catch_up($primary, $standby);
  for my $node ($primary, $standby) {
    my $where = "round $round, after $kind, on the " . $node->name;
    index_ok($node, $_, "$where: $_") for @indexes;
    log_ok($node, "$where: the log");
  }
  cmp_ok(sql($primary, q(SELECT height FROM alix_info('tiny'))), '>=', 4, 'the tree is deep');
  last unless Test::More->builder->is_passing;
}

my %splits = map { $_ => nodes_in($_) - $first_nodes{$_} + $merges{$_} } @indexes;
note "$_: at least $splits{$_} splits and $merges{$_} merges" for @indexes;
cmp_ok($merges{tiny}, '>=', 20 * $crashes, 'merges were common');
cmp_ok($splits{tiny}, '>=', 20 * $crashes, 'splits were common');
is(sql($primary, 'SELECT count(*) - count(DISTINCT code) FROM items'), 0, 'codes stayed unique')
  if has_unique($primary);

done_testing();
