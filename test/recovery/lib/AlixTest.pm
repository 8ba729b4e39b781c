# Servers, connections and checks that the tests share.
package AlixTest;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

our @EXPORT = qw(new_server start_server start_standby sql error_of wait_until catch_up crash
  connect_as send_query await_query wait_for_event index_ok log_ok has_unique);

# Nothing vacuums or takes a snapshot unless a test says so.
my $settings = q(
autovacuum = off
jit = off
log_statement = none
log_error_verbosity = verbose
max_connections = 30
shared_buffers = 32MB
wal_consistency_checking = generic
wal_retrieve_retry_interval = 50ms
);

# A stopped server. Takes `settings` for postgresql.conf, `logical`, `install_path`, and
# `checksums`, which are on unless it is 0.
sub new_server {
  my ($name, %options) = @_;
  my $node = PostgreSQL::Test::Cluster->new($name, install_path => $options{install_path});
  my @checksums =
      ($options{checksums} // 1) ? '--data-checksums'
    : $node->pg_version >= 18    ? '--no-data-checksums'
    :                              ();
  $node->init(allows_streaming => $options{logical} ? 'logical' : 1, extra => \@checksums);
  $node->append_conf('postgresql.conf', $settings . ($options{settings} // ''));
  return $node;
}

# The same, running, with the extension and the functions of scans.sql.
sub start_server {
  my $node = new_server(@_);
  $node->start;
  sql($node, 'CREATE EXTENSION alix;' . slurp_file('test/recovery/lib/scans.sql'));
  return $node;
}

sub start_standby {
  my ($primary, $extra) = @_;
  sql($primary, q(SELECT pg_create_physical_replication_slot('standby', true)));
  $primary->backup('base');
  my $node = PostgreSQL::Test::Cluster->new('standby');
  $node->init_from_backup($primary, 'base', has_streaming => 1);
  $node->append_conf('postgresql.conf', "primary_slot_name = standby\n" . ($extra // ''));
  $node->start;
  return $node;
}

sub has_unique { return $_[0]->pg_version >= 18 }

# Returns the output, and dies on an error or a hang.
sub sql {
  my ($node, $query) = @_;
  return $node->safe_psql('postgres', $query, timeout => $PostgreSQL::Test::Utils::timeout_default);
}

# Returns the messages, with SQLSTATEs, of statements that may fail.
sub error_of {
  my ($node, $query) = @_;
  my (undef, undef, $messages) = $node->psql('postgres', "\\set VERBOSITY verbose\n$query",
    timeout => $PostgreSQL::Test::Utils::timeout_default);
  return $messages;
}

sub wait_until {
  my ($node, $condition) = @_;
  $node->poll_query_until('postgres', "SELECT $condition") or die "never true: $condition";
}

# Waits until the standby has replayed everything. Records that belong to no commit, such as hints
# and VACUUM's, are flushed by the commit of a message behind them.
sub catch_up {
  my ($primary, $standby) = @_;
  my $lsn = flush_wal($primary);
  wait_until($standby, "pg_last_wal_replay_lsn() >= '$lsn'");
}

sub flush_wal { return sql($_[0], q(SELECT pg_logical_emit_message(true, 'flush', ''))) }

# Loses shared memory but none of the WAL so far, and recovers.
sub crash {
  my ($node) = @_;
  flush_wal($node);
  $node->stop('immediate');
  $node->start;
}

# A lasting connection, with this application_name. It outlives errors.
sub connect_as {
  my ($node, $name) = @_;
  my $session = $node->background_psql('postgres', on_error_stop => 0);
  $session->set_query_timer_restart;
  $session->query_safe("\\set VERBOSITY verbose\nSET application_name = '$name'");
  return $session;
}

# Starts a statement without waiting for it.
sub send_query {
  my ($session, $query) = @_;
  $session->query_until(qr/sent\n/, "\\echo sent\n$query;\n");
}

# Waits for that statement, and returns its messages.
sub await_query {
  my ($session) = @_;
  $session->query('');
  my $messages = $session->{stderr};
  $session->{stderr} = '';
  return $messages;
}

sub wait_for_event {
  my ($node, $name, $event) = @_;
  wait_until($node,
    "EXISTS (SELECT FROM pg_stat_activity
      WHERE application_name = '$name' AND wait_event = '$event')");
}

# Checks the structure, that every row is indexed, and that every kind of scan is right.
sub index_ok {
  my ($node, $index, $name) = @_;
  local $Test::Builder::Level = $Test::Builder::Level + 1;
  return is(error_of($node, "SELECT alix_check('$index', true); SELECT compare_scans('$index')"),
    '', $name);
}

# Checks that no process has crashed by itself, and that the log has no warning, internal error or
# failed comparison.
sub log_ok {
  my ($node, $name) = @_;
  local $Test::Builder::Level = $Test::Builder::Level + 1;
  my $trouble = qr/PANIC|TRAP|by signal (?!9:)|WARNING|(?:ERROR|FATAL):  (?:XX|P0)/;
  my @lines = grep { /$trouble/ } split /\n/, slurp_file($node->logfile);
  return is(join("\n", @lines), '', $name // 'the log of ' . $node->name . ' is clean');
}

1;
