# The randomised table and pgbench clients of test/recovery/workload.
package Workload;

use strict;
use warnings FATAL => 'all';

use AlixTest;
use Exporter 'import';
use IPC::Run;
use PostgreSQL::Test::Utils;

our @EXPORT = qw(load_items start_client client_output stop_client);

my $scripts = 'test/recovery/workload';

sub load_items {
  my ($node) = @_;
  my $unique = has_unique($node) ? 'UNIQUE' : q('');
  my $seed = int rand 2**31;
  sql($node, "\\set seed $seed\n\\set unique $unique\n" . slurp_file("$scripts/schema.sql"));
}

# Runs a script, with further arguments for pgbench, until it is stopped.
sub start_client {
  my ($node, $script, @arguments) = @_;
  local $ENV{PGAPPNAME} = 'pgbench';
  my $client = { output => '' };
  $client->{run} = IPC::Run::start(
    ['pgbench', '--no-vacuum', "--file=$scripts/$script.sql", '--time=100000',
      '--random-seed=' . int(rand 2**31), @arguments, $node->connstr('postgres')],
    '<', \undef, '>&', \$client->{output});
  return $client;
}

# Returns the messages so far, or dies if a statement has failed.
sub client_output {
  my ($client) = @_;
  $client->{run}->pump_nb;
  die "a client has failed:\n$1" if $client->{output} =~ /(pgbench: error.*)/s;
  return $client->{output};
}

sub stop_client { $_[0]{run}->kill_kill }

1;
