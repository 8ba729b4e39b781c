# shellcheck shell=bash disable=SC2034,SC2154  # part of harness.sh, whose variables it shares
# Workloads that pgbench drives, over the server's socket.

# run_pgbench TRANSACTIONS OPTION...: both methods get the same random numbers in a turn.
run_pgbench() {
  result=$(PGOPTIONS="-c search_path=$method,public" pgbench --no-vacuum --protocol=prepared \
    --random-seed="$turn" --transactions="$(($1 + 1))" "${@:2}" 2>&1) || fail "$result"
}

# time_pgbench MEASURE TRANSACTIONS OPTION...
time_pgbench() {
  run_pgbench "${@:2}"
  [[ $result =~ tps\ =\ ([0-9.]+) ]] || fail "$result"
  record "$1" us "1e6 / ${BASH_REMATCH[1]}"
}

# compare_script MEASURE SCRIPT TRANSACTIONS OPTION...: for the scripts that read t.
compare_script() {
  local script=bench/pgbench/$2.sql
  need_indexes
  agree "$(sed '/^[-\\]/d; s/:n\b/1/; s/;$//' "$script")"
  sql "SELECT count(*) FROM probes"
  in_turns time_pgbench "$1" "${@:3}" --file="$script" --define=probes="$result"
}

# The gain is small beside the round trip's noise, so this takes more turns.
workload_point() { REPS=$((5 * REPS)) compare_script "$1" point $((PROBES / 10)); }
workload_hundred() { compare_script hundred hundred $((PROBES / 100)); }

# With the client and the server on one core, a round trip does not wait for another to wake.
workload_point_one_core() {
  local cores server
  cores=$(taskset --cpu-list --pid $$)
  cores=${cores##* }
  read -r server <"$PGHOST/data/postmaster.pid"
  run_on "${cores%%[,-]*}" $$ "$server"
  workload_point "$1"
  run_on "$cores" $$ "$server"
}

# run_on CORES PID...: also holds for the processes that they start from now on.
run_on() {
  local pid
  for pid in "${@:2}"; do taskset --cpu-list --pid "$1" "$pid" >/dev/null; done
}

# write_script KEY SCRIPT SAMPLER MEASURE TRANSACTIONS OPTION...: for the scripts that use w.
write_script() {
  feed_fixed "$1" "$rows / 10"
  for_both create_w 1
  for_both sql "CREATE SEQUENCE w_next START $((rows / 10 + 2)) OWNED BY w.k"
  in_turns "${@:3}" --file="bench/pgbench/$2.sql" --define=rows=$((rows / 10 + 1))
  check_w
}

# On a table for each method, since even a hidden alix index makes a connection load the library.
workload_connect() {
  write_script i lookup time_pgbench connect $((PROBES / 2000)) --connect
}

workload_append() {
  write_script i append time_pgbench append $((PROBES / 80)) --client=8 --jobs=2
}

workload_mixed() {
  write_script "hashint8extended(i, 0)" mixed time_pgbench mixed $((PROBES / 100)) --client=4
}

# time_p99 MEASURE TRANSACTIONS OPTION...
time_p99() {
  run_pgbench "${@:2}" --log --log-prefix="$sandbox/latency"
  record "$1" us "$(cut -d ' ' -f 3 "$sandbox"/latency.* | sort -n | sed -n "$(($2 * 99 / 100 + 1))p")"
  rm "$sandbox"/latency.*
}

workload_insert_p99() {
  write_script "hashint8extended(i, 0)" insert time_p99 insert_p99 $((PROBES / 10))
}

# alix stands in for the primary keys, and is unique where the server allows that.
create_pgbench_tables() {
  local table unique=
  [[ $method == alix ]] && ((version < 18)) || unique=UNIQUE
  result=$(PGOPTIONS="-c search_path=$method" pgbench --initialize --init-steps=dtGv \
    --scale=$((rows / 1000000 + (rows < 1000000))) 2>&1) || fail "$result"
  for table in accounts tellers branches; do
    sql "CREATE $unique INDEX ${table}_$method ON pgbench_$table USING $method (${table:0:1}id)"
  done
  sql "SELECT pg_prewarm('pgbench_accounts'), pg_prewarm('accounts_$method')"
}

workload_builtin() {
  for_both create_pgbench_tables
  in_turns time_pgbench select_only $((PROBES / 10)) --builtin=select-only
  in_turns time_pgbench simple_update $((PROBES / 50)) --builtin=simple-update
  in_turns time_pgbench tpcb_like $((PROBES / 50)) --builtin=tpcb-like
  agree "SELECT (aid, abalance) AS x FROM pgbench_accounts ORDER BY aid"
  for_both sql "DROP TABLE pgbench_accounts, pgbench_tellers, pgbench_branches, pgbench_history"
}
