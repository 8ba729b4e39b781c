# shellcheck shell=bash
# A private temporary directory, with relocated copies of PostgreSQL and throw-away servers in it.
# Source this from the top of the checkout. Everything is stopped and removed on exit.

# Nothing in the caller's environment may point a client at another server.
for variable in "${!PG@}"; do
  [[ $variable == PG_* || $variable == PGOPTIONS ]] || unset "$variable"
done

sandbox=$(mktemp -d "${TMPDIR:-/tmp}/alix.XXXXXX")

# as_owner COMMAND...: runs as the owner of the servers, since PostgreSQL refuses root.
as_owner() {
  local become=()
  ((EUID)) || become=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
  (cd "$sandbox" && HOME=$sandbox TMPDIR=$sandbox exec "${become[@]}" "$@")
}

# give_to_owner PATH...
give_to_owner() {
  ((EUID)) || chown -hR nobody: "$@"
}

remove_sandbox() {
  local pid_file
  while IFS= read -r -d '' pid_file; do
    as_owner pg_ctl stop --silent --mode=immediate -D "${pid_file%/*}" 2>/dev/null || true
  done < <(find "$sandbox" -name postmaster.pid -print0)
  rm -rf "$sandbox"
}
trap remove_sandbox EXIT
trap 'exit 130' INT TERM HUP
give_to_owner "$sandbox"

# stage_postgres PG_CONFIG NAME: copies that installation, installs alix in the copy and prints
# the copy's bindir. PostgreSQL finds its other directories relative to its own executable.
stage_postgres() {
  local PATH=$callers_path config=$1 root=$sandbox/$2 bindir directory
  bindir=$("$config" --bindir) || return
  for directory in "$bindir" "$("$config" --pkglibdir)" "$("$config" --sharedir)"; do
    mkdir -p "$root$directory" && cp -RP "$directory/." "$root$directory" || return
  done
  # conda's builds cannot: it writes their prefix into zero-padded strings, and so must we.
  if [[ -d $bindir/../conda-meta ]]; then
    stage=$root prefix=${bindir%/bin} perl -0777 -pi -e '$room = length $ENV{stage};
      s{(\Q$ENV{prefix}\E/(?:bin|lib|share)[\w/]*\0)\0{$room}}{$ENV{stage}$1}g' \
      "$root$bindir"/{postgres,initdb,pg_config} || return
  fi
  MAKEFLAGS=${MAKEFLAGS//--jobserver-auth=*([^ ])/} \
    make --silent -j1 install PG_CONFIG="$config" DESTDIR="$root" >&2 || return
  give_to_owner "$root"
  echo "$root$bindir"
}

# start_server DIRECTORY: starts the cluster DIRECTORY/data, with its log and its only socket in
# DIRECTORY.
start_server() {
  as_owner pg_ctl start --silent -D "$1/data" --log="$1/log" \
    -o "-c listen_addresses= -c unix_socket_directories='$1'" </dev/null ||
    { cat "$1/log" >&2; return 1; }
}

# create_server: starts a new cluster, with the lines of standard input as further settings, and
# points PostgreSQL's clients at it.
create_server() {
  export PGHOST=$sandbox/server PGUSER=postgres PGDATABASE=postgres
  as_owner initdb -D "$PGHOST/data" --username=postgres --auth=trust --no-locale --encoding=UTF8 \
    --no-sync </dev/null >/dev/null
  cat >>"$PGHOST/data/postgresql.conf"
  start_server "$PGHOST"
}

shopt -s extglob
: "${MAKEFLAGS:=}"
callers_path=$PATH
PATH=$(stage_postgres "${PG_CONFIG:-pg_config}" postgres):$PATH
