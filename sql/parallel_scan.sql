-- Parallel scans return each row once, and in order under Gather Merge.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE t AS
SELECT CASE WHEN g % 50 > 0 THEN (random() * 5000)::int END AS k, g AS id FROM generate_series(1, 30000) g;
CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 64);
VACUUM ANALYZE t;
DELETE FROM t WHERE id % 11 = 0;

SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET min_parallel_index_scan_size = 0;
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET enable_sort = off;
-- Otherwise the leader could finish before a worker has started.
SET parallel_leader_participation = off;

-- A filter that looks costly makes workers pay.
CREATE FUNCTION is_kept(int) RETURNS boolean LANGUAGE internal IMMUTABLE PARALLEL SAFE COST 1000
AS 'int4_bool';

CREATE FUNCTION thirds() RETURNS int[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(SELECT generate_series(1, 5000, 3));

CREATE VIEW verdicts AS
SELECT condition, same_rows(format('SELECT k FROM t WHERE %s ORDER BY k', filtered),
                            'Gather Merge.*Parallel Index Only Scan') AS forward,
       same_rows(format('SELECT k FROM t WHERE %s ORDER BY k DESC', filtered),
                 'Gather Merge.*Parallel Index Only Scan') AS backward,
       same_rows(format('SELECT count(*), sum(id) FROM t WHERE %s', filtered),
                 'Parallel Index Scan') AS with_heap
FROM unnest(ARRAY['k IS NOT NULL', 'k BETWEEN 700 AND 4000', 'k IS NULL',
                  'k = ANY (thirds())']) condition,
     concat(condition, ' AND is_kept(k)') filtered;
TABLE verdicts;

SET parallel_leader_participation = on;
SELECT same_rows('SELECT k FROM t WHERE is_kept(k) ORDER BY k', 'Gather Merge.*Parallel Index Only Scan');

-- The shared position starts afresh at each rescan.
SET enable_material = off;
SELECT same_rows('SELECT * FROM (VALUES (1), (2), (3)) v
                  LEFT JOIN (SELECT count(*), sum(id) FROM t WHERE k > 100 AND is_kept(k)) s ON true',
                 'Nested Loop.*Gather.*Parallel Index Scan');

DROP INDEX t_k;
CREATE INDEX t_k ON t USING alix (k DESC);
TABLE verdicts;

SET enable_bitmapscan = on;
SET enable_indexscan = off;
SELECT same_rows('SELECT count(*), sum(id) FROM t WHERE k > 100 AND is_kept(k)', 'Parallel Bitmap Heap');
