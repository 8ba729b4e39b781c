# shellcheck shell=bash disable=SC2034,SC2154  # part of harness.sh, whose variables it shares
# Building the indexes on t, and their size.

# create_index TABLE [UNIQUE]: the statement for the method in use, left in $statement.
create_index() {
  local using="$method (k)"
  case $method in
    rebuilt) using='alix (k)' ;;
    brin)
      sql "SELECT typname FROM pg_type WHERE oid = (SELECT pg_typeof(k) FROM $1 LIMIT 1)"
      using="brin (k ${result}_minmax_multi_ops)"
      ;;
  esac
  statement="CREATE ${2:-} INDEX $1_$method ON $1 USING $using"
}

# add_index TABLE [UNIQUE]
add_index() {
  create_index "$@"
  sql "$statement"
}

# time_build MEASURE
time_build() {
  sql "DROP INDEX IF EXISTS t_$method"
  create_index t
  time_sql "$1" "$statement"
}

# Builds both indexes unless a workload has left them, and brings everything into shared buffers.
need_indexes() {
  $indexed || for_both add_index t
  indexed=true
  sql "SELECT pg_prewarm('t'), pg_prewarm('t_alix'), pg_prewarm('t_btree')"
}

workload_build() {
  in_turns time_build "$1"
  indexed=true
}

workload_build_64mb() {
  sql "SET maintenance_work_mem = '64MB'"
  workload_build build_64mb
  sql "RESET maintenance_work_mem"
}

workload_size() {
  need_indexes
  for_both record_size size t
  agree "SELECT k AS x FROM t ORDER BY k"
}
