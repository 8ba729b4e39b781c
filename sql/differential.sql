-- Every type and model family against a sequential scan, through a seeded life of writes.
\set ECHO none
\i sql/include/setup.sql

-- Node size, order and cache rotate, so that each type and each family meets all of them.
CREATE TABLE cases AS
SELECT format('t%s_%s', t, model) AS heap, format('t%s_%s_k', t, model) AS index, type, model,
       (t + m) % 2 = 0 AS has_small_nodes, (t + m / 2) % 3 > 0 AS has_cache,
       ('{ASC, DESC, ASC NULLS FIRST, DESC NULLS LAST}'::text[])[1 + (t / 2 + m) % 4] AS ordering
FROM (SELECT type, row_number() OVER () FROM key_types) types (type, t),
     unnest('{auto, linear, multivariate, neural, knn, isotonic, spline}'::text[])
       WITH ORDINALITY models (model, m);
SELECT string_agg(heap, ', ') AS heaps FROM cases \gset

CREATE FUNCTION use_cache(has_cache boolean) RETURNS text LANGUAGE sql
RETURN set_config('alix.cache_size', CASE WHEN has_cache THEN '8MB' ELSE '0' END, true);

CREATE PROCEDURE churn(c cases) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM use_cache(c.has_cache);
  EXECUTE format('INSERT INTO %s %s', c.heap, random_keys(c.type, 500));
  EXECUTE format('INSERT INTO %s %s ORDER BY 1', c.heap, random_keys(c.type, 200));
  EXECUTE format('INSERT INTO %s %s ORDER BY 1 DESC', c.heap, random_keys(c.type, 200));
  EXECUTE format('UPDATE %s SET version = version + 1 WHERE random() < 0.2', c.heap);
  EXECUTE format('UPDATE %1$s SET k = (SELECT k FROM %1$s LIMIT 1) WHERE random() < 0.03', c.heap);
  EXECUTE format('DELETE FROM %s WHERE random() < 0.1', c.heap);
  EXECUTE format('DELETE FROM %1$s WHERE k IN (SELECT k FROM %1$s ORDER BY k OFFSET %2$s LIMIT 200)',
                 c.heap, floor(random() * 600));
END $$;

CREATE VIEW verdicts AS
SELECT type, count(*) FILTER (WHERE use_cache(has_cache) IS NOT NULL AND agrees(index::regclass))
         AS agreeing, max((alix_info(index::regclass)).height) >= 4 AS has_four_stages
FROM cases GROUP BY type ORDER BY type::text;

-- Grown from empty, with the dead rows still there.
DO $$
DECLARE
  c cases;
BEGIN
  FOR c IN SELECT * FROM cases LOOP
    EXECUTE format('CREATE TABLE %s (k %s, version int DEFAULT 0)', c.heap, c.type);
    EXECUTE format('CREATE INDEX %s ON %s USING alix (k %s) WITH (model = %s %s)', c.index, c.heap,
                   c.ordering, c.model, CASE WHEN c.has_small_nodes THEN ', max_node_entries = 8' END);
    CALL churn(c);
  END LOOP;
END $$;
TABLE verdicts;

-- After VACUUM, new rows take the addresses of dead ones.
VACUUM :heaps;
DO $$
DECLARE
  c cases;
BEGIN
  FOR c IN SELECT * FROM cases LOOP CALL churn(c); END LOOP;
END $$;
VACUUM :heaps;
TABLE verdicts;

-- Built in bulk with the other node size, and read with the baseline instructions.
DO $$
DECLARE
  c cases;
BEGIN
  FOR c IN SELECT * FROM cases LOOP
    EXECUTE format('ALTER INDEX %s %s', c.index, CASE WHEN c.has_small_nodes
                   THEN 'RESET (max_node_entries)' ELSE 'SET (max_node_entries = 8)' END);
    EXECUTE 'REINDEX INDEX ' || c.index;
  END LOOP;
END $$;
SET alix.vector_dispatch = off;
TABLE verdicts;
