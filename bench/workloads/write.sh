# shellcheck shell=bash disable=SC2034,SC2154  # part of harness.sh, whose variables it shares
# Statements that write. Each method has a table w of its own, filled from the table feed.

# fill_feed QUERY: the keys to write, in order. The checkpoint keeps another from falling due.
fill_feed() {
  sql "DROP TABLE IF EXISTS feed, feed_probes, alix.w, btree.w; CHECKPOINT; SELECT setseed(0);
       CREATE UNLOGGED TABLE public.feed AS $1; VACUUM ANALYZE feed"
}

# feed_ascending PERCENT, feed_random PERCENT: that share of t's keys.
feed_ascending() {
  need_indexes
  use btree
  fill_feed "SELECT k FROM t WHERE k IS NOT NULL ORDER BY k LIMIT ceil($rows * $1 / 100.0)"
}

feed_random() {
  fill_feed "SELECT k FROM t TABLESAMPLE BERNOULLI ($1) REPEATABLE (0) WHERE k IS NOT NULL
             ORDER BY random()"
}

# feed_fixed KEY ROWS: for workloads with keys of their own, an expression of the row number i.
feed_fixed() {
  fill_feed "SELECT $1 AS k FROM generate_series(1, $2::int8 + 1) i"
}

# create_w FRACTION [UNIQUE]: w, with that much of the feed and the index of the method in use.
create_w() {
  sql "SELECT slice(0, $1)"
  sql "CREATE TABLE w AS SELECT k, 0 AS v FROM ($result) keys; VACUUM (FREEZE, ANALYZE) w"
  add_index w "${2:-}"
  sql "SELECT pg_prewarm('w'), pg_prewarm('w_$method')"
}

# find_batch FRACTION: the query for this turn's share of the feed past FRACTION, left in $batch.
find_batch() {
  sql "SELECT slice($1 + (1 - $1) * ($turn - 1) / $REPS, $1 + (1 - $1) * $turn / $REPS)"
  batch=$result
}

# log_sql MEASURE COMMAND...: records the WAL that the command writes.
log_sql() {
  local start
  sql "SELECT pg_current_wal_insert_lsn()"
  start=$result
  "${@:2}"
  sql "SELECT (pg_current_wal_insert_lsn() - '$start') / 1e6"
  record "$1" MB "$result"
}

check_w() {
  sql "VACUUM ANALYZE alix.w, btree.w; SELECT alix_check('alix.w_alix')"
  agree "SELECT k AS x FROM w ORDER BY k"
}

insert_batch() {
  find_batch 0.6
  log_sql "$1_wal" time_sql "$1" "INSERT INTO w SELECT k, 0 FROM ($batch) keys"
}

# grow MEASURE [UNIQUE]: from three fifths of the feed to all of it.
grow() {
  for_both create_w 0.6 "${2:-}"
  summed=true REPS=$((4 * REPS)) in_turns insert_batch "$1"
  check_w
  for_both record_size "$1_size" w
  sql "CALL draw_keys('feed', 'feed_probes', $PROBES)"
  compare_probes "$1_probe" feed_probes w k
}

workload_insert_random() {
  feed_random 50
  grow insert_random
}

workload_insert_ascending() {
  feed_ascending 50
  grow insert_ascending
}

workload_unique() {
  ((version >= 18)) || return 0
  feed_fixed "hashint8extended(i, 0)" "$rows / 5"
  grow unique UNIQUE
}

modify_batch() {
  find_batch 0.7
  sql "COPY (SELECT k, 0 FROM ($batch) keys) TO PROGRAM 'cat >batch.txt'"
  time_sql copy "COPY w FROM 'batch.txt'"
  time_sql update "UPDATE w SET v = v + 1 WHERE k = ANY (ARRAY($batch))"
  time_sql delete "DELETE FROM w WHERE k = ANY (ARRAY($batch))"
  time_sql vacuum "VACUUM (INDEX_CLEANUP ON) w"
  sql CHECKPOINT
  log_sql wal_after_checkpoint sql "INSERT INTO w SELECT k, 0 FROM ($batch LIMIT 1000) keys"
  sql CHECKPOINT
  log_sql wal_after_checkpoint_all sql "INSERT INTO w SELECT k, 0 FROM ($batch OFFSET 1000) keys"
}

workload_modify() {
  feed_random 15
  for_both create_w 0.7
  in_turns modify_batch
  check_w
}

# grow_from_empty MEASURE: an index that saw only inserts, against one built on the same table.
grow_from_empty() {
  local rival=rebuilt
  use alix
  sql "CREATE TABLE public.grown (LIKE feed)"
  add_index grown
  sql "INSERT INTO grown SELECT k FROM feed; VACUUM ANALYZE grown; SELECT alix_check('grown_alix');
       CALL draw_keys('feed', 'feed_probes', $PROBES)"
  use rebuilt
  add_index grown
  for_both record_size "$1_size" grown
  compare_probes "$1_probe" feed_probes grown k
  sql "DROP TABLE grown"
}

workload_grown_ascending() {
  feed_ascending 100
  grow_from_empty grown_ascending
}

workload_grown_random() {
  feed_random 100
  grow_from_empty grown_random
}

# The head of a queue, behind a twentieth of ROWS dead entries: the scan that marks them, then more.
workload_queue() {
  local head="SELECT k AS x FROM w ORDER BY k LIMIT 1"
  feed_fixed i "$rows / 20 + 1000"
  for_both create_w 1
  for_both sql "SET enable_indexscan = off; DELETE FROM w WHERE k <= $rows / 20;
                RESET enable_indexscan"
  for_both time_query queue_first "$head" 0
  compare_query queue "$head"
}

# A dozen updates of every row with no VACUUM. The index on v keeps them from being HOT.
workload_churn() {
  feed_fixed "hashint8extended(i, 0)" "$rows / 100"
  for_both create_w 1
  for_both sql "CREATE INDEX ON w (v)"
  summed=true REPS=12 in_turns time_sql churn "UPDATE w SET v = v + 1"
  for_both record_size churn_size w
  check_w
}
