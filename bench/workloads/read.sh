# shellcheck shell=bash disable=SC2034,SC2154  # part of harness.sh, whose variables it shares
# Queries on t, timed inside the server.

# The condition for the tenth of t's rows around its median, left in $middle.
find_middle() {
  sql "SELECT format('k BETWEEN %L AND %L', ends[1], ends[2])
       FROM (SELECT percentile_disc('{0.45, 0.55}'::float8[]) WITHIN GROUP (ORDER BY k) AS ends
             FROM t TABLESAMPLE BERNOULLI (least(100, 2e7 / $rows)) REPEATABLE (0)) sample"
  middle=$result
}

workload_probe() {
  need_indexes
  compare_probes "$1" probes t k
}

workload_probe_heap() {
  need_indexes
  compare_probes "$1" probes t v
}

workload_any() {
  need_indexes
  sql "CREATE TABLE public.list AS SELECT keys FROM batches LIMIT 0;
       ALTER TABLE list ALTER keys SET STORAGE EXTERNAL;
       INSERT INTO list SELECT array_agg(k) FROM probes WHERE n <= 100000"
  compare_query any \
    "SELECT x FROM list, LATERAL (SELECT k AS x FROM t WHERE k = ANY (keys) OFFSET 0) found"
  sql "DROP TABLE list"
}

workload_range_count() {
  need_indexes
  find_middle
  compare_query "$1" "SELECT k AS x FROM t WHERE $middle"
}

workload_range_heap() {
  need_indexes
  find_middle
  compare_query "$1" "SELECT v AS x FROM t WHERE $middle"
}

workload_backward() {
  need_indexes
  find_middle
  compare_query backward "SELECT k AS x FROM t WHERE $middle ORDER BY k DESC"
}

workload_bitmap() {
  need_indexes
  find_middle
  sql "SET enable_bitmapscan = on; SET enable_indexscan = off"
  compare_query "$1" "SELECT v AS x FROM t WHERE $middle"
  sql "RESET enable_bitmapscan; RESET enable_indexscan"
}

# Ranges of about 20 rows.
workload_short_range() {
  need_indexes
  use btree
  sql "CREATE TABLE public.ranges AS
       SELECT k AS low, (SELECT k FROM t WHERE k > p.k ORDER BY k OFFSET 19 LIMIT 1) AS high
       FROM probes p WHERE n <= $PROBES / 4 + 1"
  compare_query short_range "SELECT x FROM ranges,
    LATERAL (SELECT k AS x FROM t WHERE k >= low AND k < high OFFSET 0) found"
  sql "DROP TABLE ranges"
}

workload_limit() {
  need_indexes
  compare_query limit "SELECT x FROM probes p,
    LATERAL (SELECT k AS x FROM t WHERE k >= p.k ORDER BY k LIMIT 10) found
    WHERE n <= $PROBES / 4 + 1"
}

# A dense column has no gaps to probe, so this indexes a tenth of it and probes for the rest.
workload_absent() {
  sql "CREATE TABLE public.part AS SELECT k FROM t TABLESAMPLE BERNOULLI (10) REPEATABLE (1);
       CREATE TABLE public.absent AS SELECT k FROM probes WHERE k NOT IN (SELECT k FROM part);
       VACUUM ANALYZE part, absent"
  for_both add_index part
  compare_probes absent absent part k
  sql "DROP TABLE part, absent"
}

workload_planning() {
  need_indexes
  find_middle
  agree "SELECT v AS x FROM t WHERE $middle AND k = (SELECT k FROM probes WHERE n = 1)"
  in_turns time_query planning "EXPLAIN SELECT v FROM t WHERE $middle"
}

# against RIVAL WORKLOAD: size, one build and one workload, with another method in btree's place.
against() {
  need_indexes
  local rival=$1
  for_both time_build build
  for_both record_size size t
  "workload_$2" "$2"
  sql "DROP INDEX t_$rival"
}

# Hash chains a key's duplicates, and takes quadratic time to build on heavy ones.
workload_hash() {
  sql "SELECT coalesce(most_common_freqs[1], 0) * $rows < 10000 FROM pg_stats
       WHERE tablename = 't' AND attname = 'k'"
  [[ $result != t ]] || against hash probe_heap
}

# BRIN applies where the heap follows the keys.
workload_brin() {
  sql "SELECT abs(correlation) > 0.9 FROM pg_stats WHERE tablename = 't' AND attname = 'k'"
  [[ $result != t ]] || against brin bitmap
}
