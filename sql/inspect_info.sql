-- alix_info and alix_models agree with the table, the file and each other.
CREATE SCHEMA inspect_info;
SET search_path = inspect_info, public;

CREATE TABLE t (k int8) WITH (autovacuum_enabled = off);
CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 16);
SELECT * FROM alix_info('t_k');
SELECT block, level, entries, min_key, max_key FROM alix_models('t_k');

CREATE VIEW agreement AS
SELECT i.entries, i.height > 2 AS has_experts, i.free_pages > 0 AS has_free_pages,
       (i.entries, i.height, i.leaf_pages, i.model_bytes, i.max_error) =
         (m.entries, m.height, m.leaves, m.model_bytes, m.max_error) AS totals,
       (m.nodes + i.free_pages) * 8192 = pg_relation_size('t_k') AS pages,
       m.children = m.nodes - 1 AS children,
       round(i.bytes_per_entry * i.entries) = pg_relation_size('t_k') AS bytes,
       i.mean_error BETWEEN 0 AND i.max_error AS errors,
       NOT EXISTS (
         SELECT FROM alix_models('t_k') WHERE level = 0 AND max_key IS NOT NULL AND
           entries <> (SELECT count(*) FROM t WHERE k BETWEEN min_key::int8 AND max_key::int8)
       ) AS leaf_ranges,
       (SELECT min_key || ' to ' || max_key FROM alix_models('t_k') WHERE block = 0) AS root_range
FROM alix_info('t_k') i,
     (SELECT sum(entries) FILTER (WHERE level = 0) AS entries, max(level) + 1 AS height,
             count(*) FILTER (WHERE level = 0) AS leaves, sum(model_bytes) AS model_bytes,
             max(max_error) AS max_error, count(DISTINCT block) AS nodes,
             sum(entries) FILTER (WHERE level > 0) AS children
      FROM alix_models('t_k')) m;

INSERT INTO t SELECT g * g FROM generate_series(1, 1000) g ORDER BY hashint4(g);
SELECT * FROM agreement;
-- A temporary copy, so that no other connection can hold VACUUM back.
CREATE TEMP TABLE thinned AS TABLE t;
CREATE INDEX thinned_k ON thinned USING alix (k) WITH (max_node_entries = 16);
DELETE FROM thinned WHERE k < 250000;
VACUUM thinned;
SELECT entries, free_pages > 0 AS has_free_pages,
       (free_pages + (SELECT count(*) FROM alix_models('thinned_k'))) * 8192 =
         pg_relation_size('thinned_k') AS pages,
       (SELECT min_key FROM alix_models('thinned_k') WHERE block = 0)
FROM alix_info('thinned_k');
REINDEX INDEX t_k;
SELECT * FROM agreement;

-- A line fits a serial column exactly, and squares badly.
CREATE TABLE fits AS SELECT g AS serial, g * g AS square FROM generate_series(1, 1000) g;
CREATE INDEX fits_serial ON fits USING alix (serial) WITH (model = linear);
CREATE INDEX fits_square ON fits USING alix (square) WITH (model = linear, root_model = knn);
SELECT mean_error, max_error FROM alix_info('fits_serial');
SELECT mean_error > 10 AS is_off FROM alix_info('fits_square');
SELECT level, model FROM alix_models('fits_square');

-- Keys print as their type does. NULLs count as entries, but are in no key range.
SET DateStyle = ISO;
SET TimeZone = UTC;
CREATE TABLE typed (a int2, b float4, c float8, d date, e timestamptz, f int4);
INSERT INTO typed VALUES (-32768, -0.1, '-Infinity', '-infinity', '1999-12-31 23:59:59.5+00', NULL),
  (32767, 1e30, 'NaN', '2020-02-29', 'infinity', NULL), (NULL, NULL, NULL, NULL, NULL, NULL);
SELECT format('CREATE INDEX typed_%s ON typed USING alix (%1$s)', name)
FROM unnest('{a,b,c,d,e,f}'::text[]) name \gexec
SELECT name, entries, min_key, max_key
FROM unnest('{a,b,c,d,e,f}'::text[]) name, alix_models(('typed_' || name)::regclass) WHERE level = 0;

SET client_min_messages = warning;
DROP SCHEMA inspect_info CASCADE;
