# shellcheck shell=bash disable=SC2034,SC2154  # part of harness.sh, whose variables it shares
# Queries on t under a server that is set up differently.

reveal_on_standby() {
  local position
  position=$("${psql[@]}" -At -c "CALL reveal('$method')" -c "SELECT pg_current_wal_lsn()")
  for _ in {1..3000}; do
    sql "SELECT pg_last_wal_replay_lsn() >= '$position'"
    [[ $result != t ]] || return 0
    sleep 0.01
  done
  fail "The standby does not catch up."
}

workload_standby() {
  local standby=$sandbox/standby
  need_indexes
  as_owner pg_basebackup -D "$standby/data" --write-recovery-conf --checkpoint=fast --no-sync \
    --no-manifest
  start_server "$standby"
  connect "$standby"
  reveal=reveal_on_standby
  workload_probe standby_probe
  workload_probe_heap standby_probe_heap
  workload_range_count standby_range_count
  reveal=reveal_here
  connect "$PGHOST"
  as_owner pg_ctl stop --silent --mode=immediate -D "$standby/data"
  rm -rf "$standby"
}

# restart_after STATEMENT
restart_after() {
  sql "$1"
  as_owner pg_ctl stop --silent -D "$PGHOST/data"
  start_server "$PGHOST"
  connect "$PGHOST"
}

# Shared buffers just hold alix and the probes. btree's misses are served by the kernel's cache.
workload_small_buffers() {
  need_indexes
  sql "SELECT (pg_relation_size('t_alix') + pg_relation_size('probes')) / 8192 + 512"
  restart_after "ALTER SYSTEM SET shared_buffers = $result"
  agree "SELECT k AS x FROM t WHERE k = (SELECT k FROM probes WHERE n = 1)"
  in_turns time_warmed_probes
  compare_probes small_buffers_heap probes t v
  restart_after "ALTER SYSTEM RESET shared_buffers"
}

# Each method evicts the other, so each gets the buffers back before its turn.
time_warmed_probes() {
  local query
  query="SELECT count(x) FROM ($(probe_query probes t k)) q"
  sql "SELECT pg_prewarm('t_$method'); $query; $query"
  time_query small_buffers "$query"
}
