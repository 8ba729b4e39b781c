-- What scans report to the statistics views, and the pages and memory that they use.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE t AS SELECT g * 3 AS k, g AS other FROM generate_series(1, 20000) g;
CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 100);
VACUUM ANALYZE t;
SET enable_seqscan = off;

CREATE PROCEDURE flush() LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_stat_force_next_flush(); END $$;
CREATE VIEW counters AS
SELECT idx_scan, idx_tup_read, idx_tup_fetch, idx_blks_hit + idx_blks_read > 0 AS has_read_blocks
FROM pg_stat_user_indexes JOIN pg_statio_user_indexes USING (indexrelid)
WHERE indexrelid = 't_k'::regclass;
CREATE FUNCTION counted(query text, pattern text) RETURNS boolean LANGUAGE sql AS $$
  SELECT pg_stat_reset_single_table_counters('t_k'::regclass), pg_stat_force_next_flush();
  SELECT same_rows(query, pattern) $$;

CALL flush();
SET enable_bitmapscan = off;
SELECT counted('SELECT other FROM t WHERE k BETWEEN 30003 AND 30900', 'Index Scan using');
TABLE counters;
SELECT counted('SELECT other FROM t ORDER BY k DESC LIMIT 5', 'Index Scan Backward');
TABLE counters;
SELECT counted('SELECT count(k) FROM t WHERE k BETWEEN 30003 AND 30900', 'Index Only Scan');
TABLE counters;
-- Each probe is a scan, whether or not it finds a row.
SELECT counted('SELECT (SELECT other FROM t WHERE k = v) FROM generate_series(1, 30) v', 'Index Scan');
TABLE counters;
RESET enable_bitmapscan;
SET enable_indexscan = off;
SELECT counted('SELECT sum(other) FROM t WHERE k BETWEEN 30003 AND 30900', 'Bitmap Index Scan');
TABLE counters;
RESET enable_indexscan;

-- The first scan past dead rows marks them, and the next is not shown them.
DELETE FROM t WHERE other <= 2000;
CALL flush();
SELECT counted('SELECT other FROM t ORDER BY k LIMIT 1', 'Index Scan');
TABLE counters;
SELECT counted('SELECT other FROM t ORDER BY k LIMIT 1', 'Index Scan');
TABLE counters;
INSERT INTO t SELECT g * 3, g FROM generate_series(1, 2000) g;

-- A warm lookup reads only its leaf. Without the cache it reads a page of each stage.
\set probes 'SELECT g * 7919 % 20000 * 3 + 3 FROM generate_series(1, 1000) g'
SELECT height, round(pages_per_lookup('t_k', :'probes'), 1) AS pages FROM alix_info('t_k');
SET alix.cache_size = 0;
SELECT round(pages_per_lookup('t_k', :'probes'), 1) AS pages;
RESET alix.cache_size;

-- The server's totals count that page too.
SELECT CASE WHEN to_regclass('pg_stat_io') IS NULL THEN 'SELECT sum(blks_hit) FROM pg_stat_database'
            ELSE 'SELECT sum(hits) FROM pg_stat_io' END AS hits \gset
VACUUM t;
SET enable_bitmapscan = off;
\set lookups 'SELECT count((SELECT k FROM t WHERE k = g * 7919 % 20000 * 3 + 3)) FROM generate_series(1, 20000) g'
SELECT has_plan(:'lookups', 'Index Only Scan using t_k');
CALL flush();
SELECT (:hits) AS before \gset
:lookups;
CALL flush();
SELECT (:hits) - :before >= 19000 AS hits_are_counted;
RESET enable_bitmapscan;

-- Memory is sampled while one statement rescans or inserts, after it has warmed up.
CREATE FUNCTION memory() RETURNS numeric LANGUAGE sql VOLATILE
RETURN (SELECT sum(used_bytes) FROM pg_backend_memory_contexts);
CREATE FUNCTION is_flat(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  samples numeric[];
BEGIN
  EXECUTE format('WITH s (bytes) AS (%s) SELECT array_agg(bytes) FILTER (WHERE bytes > 0) FROM s', query)
    INTO samples;
  RETURN samples[cardinality(samples)] - samples[2] < 100000;
END $$;
CREATE FUNCTION rescans_are_flat(subquery text, pattern text) RETURNS boolean LANGUAGE sql AS $$
  SELECT has_plan(query, pattern) AND is_flat(query) FROM format(
    'SELECT memory() FROM generate_series(1, 60000) v WHERE (%s) + v %% 10000 = 0', subquery) query $$;

SET enable_bitmapscan = off;
SELECT rescans_are_flat('SELECT 0 * count(other) FROM t WHERE k = v', 'Index Scan') AS plain,
       rescans_are_flat('SELECT 0 * count(k) FROM t WHERE k = v', 'Index Only Scan') AS index_only,
       rescans_are_flat('SELECT 0 * count(k) FROM t WHERE k = ANY (ARRAY[v, 3, v + 1])
                         AND k = ANY (ARRAY[3, v])', 'Index Only Scan') AS arrays;
RESET enable_bitmapscan;
SET enable_indexscan = off;
SELECT rescans_are_flat('SELECT 0 * count(other) FROM t WHERE k = v', 'Bitmap Index Scan') AS bitmap;
RESET enable_indexscan;
RESET enable_seqscan;

-- The cache would grow with the index.
SET alix.cache_size = 0;
SET work_mem = '64kB';
SELECT is_flat('UPDATE t SET k = -k RETURNING CASE WHEN other % 2000 = 0 THEN memory() END') AS updates;
VACUUM t;
SELECT memory() AS before \gset
UPDATE t SET k = -k;
VACUUM t;
UPDATE t SET k = -k;
VACUUM t;
SELECT memory() - :before < 100000 AS vacuums;
