# shellcheck shell=bash
# What the demo and the benchmark share: a server, one connection to it that stays warm, and the
# means to measure two indexes in turns and to check that they agree.

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

: "${ROWS:?}" "${REPS:=3}" "${PROBES:=200000}"
[[ "$REPS $PROBES $ROWS " =~ ^([1-9][0-9]*\ +){3,}$ ]] ||
  fail "ROWS, REPS and PROBES take positive whole numbers, such as ROWS=1000000."
[[ -z ${KEYS:-} || -r $KEYS ]] || fail "KEYS: cannot read $KEYS"

. scripts/sandbox.sh

# The disk and background work are kept out of the figures, and plans are held to the index.
create_server <<END
shared_buffers = $(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE) / 4096))kB
work_mem = 256MB
maintenance_work_mem = 1GB
fsync = off
wal_init_zero = off
min_wal_size = 16GB
max_wal_size = 16GB
checkpoint_timeout = 1d
autovacuum = off
jit = off
max_parallel_workers_per_gather = 0
enable_seqscan = off
enable_bitmapscan = off
enable_memoize = off
client_min_messages = warning
datestyle = 'iso, ymd'
timezone = UTC
${SETTINGS:-}
END

psql=(psql -X --quiet --set=ON_ERROR_STOP=1)
"${psql[@]}" -f bench/tables.sql -f bench/measure.sql -f bench/report.sql
coproc session { exec "${psql[@]}" --no-align --tuples-only; }

# sql STATEMENTS: runs them on the warm connection, and leaves their output in $result.
sql() {
  local line
  printf '%s;\n\\echo :done\n' "$1" >&"${session[1]}"
  result=
  while IFS= read -r -u "${session[0]}" line; do
    [[ $line != :done ]] || return 0
    result+=${result:+$'\n'}$line
  done
  grep -E 'PANIC|terminated by' "$PGHOST/log" >&2 || true
  fail "This failed: $1"
}

# connect SOCKET_DIRECTORY: moves the warm connection to that server.
connect() {
  sql "\\connect - - '${1//\'/\'\'}'"$'\n'
}

# The method that alix is compared with, the one now in use, and the repetition.
rival=btree method=alix turn=1

# How a method's indexes are revealed. A standby's differs.
reveal=reveal_here
reveal_here() { sql "CALL reveal('$method')"; }

use() {
  method=$1
  "$reveal"
  sql "SET search_path = $method, public"
}

# for_both COMMAND...: runs it once with each method, and a different one first in each turn.
for_both() {
  local each order=(alix "$rival")
  ((turn % 2)) || order=("$rival" alix)
  for each in "${order[@]}"; do
    use "$each"
    "$@"
  done
}

# in_turns COMMAND...: the same, REPS times.
in_turns() {
  local turn
  for ((turn = 1; turn <= REPS; turn++)); do for_both "$@"; done
}

# record MEASURE UNIT VALUE: a sample of the method in use. While $summed is true the turns are
# batches of one job, and count by their total.
summed=false samples=
record() {
  samples+=",('$column', $loaded, $rows, '$1', '$2', $summed, '$rival', '$method', $turn, $3)"
}

# Stores the samples so far, and shows their ratios as progress.
store_samples() {
  [[ $samples ]] || return 0
  sql "SELECT coalesce(max(id), 0) FROM samples"
  sql "INSERT INTO samples (keys, loaded, rows, measure, unit, summed, rival, method, turn, value)
       VALUES ${samples#,};
       SELECT format('%5s s    %-24s %6sx %s', $SECONDS, measure, ratio, rival)
       FROM results WHERE id > $result ORDER BY id"
  samples=
  echo "$result" >&2
}

# time_sql MEASURE STATEMENT
time_sql() {
  local started=${EPOCHREALTIME//[.,]/}
  sql "$2"
  record "$1" ms "$((${EPOCHREALTIME//[.,]/} - started)) / 1e3"
}

# record_size MEASURE TABLE
record_size() {
  sql "SELECT pg_relation_size('$2_$method') / 1e6"
  record "$1" MB "$result"
}

# agree QUERY: fails unless both methods give the same plan and the same values of column x.
# It also warms what the query reads.
agree() {
  local -A evidence
  for_both gather_evidence "$1"
  [[ ${evidence[alix]} == "${evidence[$rival]}" ]] ||
    fail "alix and $rival disagree on: $1" alix: "${evidence[alix]}" "$rival:" "${evidence[$rival]}"
}

gather_evidence() {
  sql "SELECT plan(\$q\$SELECT count(x) FROM ($1) q\$q\$, '$method') || answer(\$q\$$1\$q\$)"
  evidence[$method]=$result
}

# time_query MEASURE QUERY [LEAST_MS]
time_query() {
  sql "SELECT time_query(\$q\$$2\$q\$, ${3:-$((PROBES / 2000))})"
  record "$1" ms "$result"
}

# compare_query MEASURE QUERY: checks the query, then times counting its column x.
compare_query() {
  agree "$2"
  in_turns time_query "$1" "SELECT count(x) FROM ($2) q"
}

# probe_query PROBE_TABLE TABLE COLUMN: a nested loop, which OFFSET 0 holds in place.
probe_query() {
  echo "SELECT x FROM $1 p, LATERAL (SELECT $3 AS x FROM $2 WHERE k = p.k OFFSET 0) found"
}

# compare_probes MEASURE PROBE_TABLE TABLE COLUMN
compare_probes() {
  compare_query "$1" "$(probe_query "${@:2}")"
}

. bench/columns.sh
. bench/workloads/build.sh
. bench/workloads/read.sh
