# Runs the manual's SQL examples, and follows its links.
#
# Each page starts from the database that the README's examples leave. An example whose first line
# is "-- PostgreSQL 18 or later" must fail on older servers.
use strict;
use warnings FATAL => 'all';

use AlixTest;
use File::Basename;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = new_server('manual');
$node->start;
my $scratch = PostgreSQL::Test::Utils::tempdir();

sub run_examples {
  my ($page, $database) = @_;
  my @examples = slurp_file($page) =~ /^```sql\n(.*?)^```$/msg;
  for my $example (@examples) {
    my ($first_line) = $example =~ /(.*)/;
    my ($version) = $first_line =~ /^-- PostgreSQL (\d+) or later/;
    my ($status, undef, $messages) = $node->psql($database, $example =~ s{/tmp/}{$scratch/}gr);
    is(!$status, $node->pg_version >= ($version // 0), "$page: $first_line") or diag $messages;
  }
  return scalar @examples;
}

sub anchors { return map { lc s/[^\w -]//gr =~ s/ /-/gr } slurp_file($_[0]) =~ /^#+ (.*)/mg }

sql($node, 'CREATE DATABASE readme');
ok(run_examples('README.md', 'readme'), 'the README has examples');
like(slurp_file("$scratch/events.svg"), qr{\A<svg .*</svg>\n\z}s, 'they write a plot');

my @pages = glob 'docs/*.md';
ok(@pages, 'the manual has pages');
for my $page (@pages) {
  sql($node, 'DROP DATABASE IF EXISTS page; CREATE DATABASE page TEMPLATE readme');
  run_examples($page, 'page');
}

for my $page ('README.md', @pages) {
  my @broken = grep {
    my ($file, $anchor) = split /#/;
    $file = $file eq '' ? $page : dirname($page) . "/$file";
    !-e $file || defined $anchor && !grep { $_ eq $anchor } anchors($file);
  } slurp_file($page) =~ /\]\(([^):]+)\)/g;
  is("@broken", '', "$page has no broken link");
}

done_testing();
