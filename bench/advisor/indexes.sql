-- Builds one column's index under every configuration, and prints a CSV row for each.
-- Expects the table keys(k), and the column's name in the variable "name".
CREATE TABLE configurations (place int GENERATED ALWAYS AS IDENTITY, label text, options text);
INSERT INTO configurations (label, options) VALUES
  ('base model', 'root_model = neural, model = linear'),
  ('equal', 'model = auto'),
  ('accuracy 0.8', 'accuracy_weight = 0.8'),
  ('size 0.8', 'size_weight = 0.8'),
  ('speed 0.8', 'speed_weight = 0.8'),
  ('optimal', 'root_accuracy_weight = 0.8, size_weight = 0.8'),
  ('accuracy 1', 'accuracy_weight = 1'),
  ('size 1', 'size_weight = 1'),
  ('speed 1', 'speed_weight = 1');
INSERT INTO configurations (label, options)
SELECT model, 'model = ' || model
FROM unnest('{exhaustive,linear,multivariate,neural,knn,isotonic,spline}'::text[]) AS model;

VACUUM (FREEZE, ANALYZE) keys;
CREATE TABLE probes AS SELECT k FROM keys WHERE k IS NOT NULL ORDER BY random() LIMIT 200000;
ANALYZE probes;

SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_memoize = off;
SET enable_material = off;
SET enable_hashagg = off;
SET enable_sort = off;
SET enable_bitmapscan = off;

CREATE FUNCTION pg_temp.seconds(statement text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
  started timestamptz := clock_timestamp();
BEGIN
  EXECUTE statement;
  RETURN extract(epoch FROM clock_timestamp() - started);
END $$;

CREATE FUNCTION pg_temp.measure(
  options text, OUT nodes bigint, OUT families bigint, OUT model_bytes bigint,
  OUT index_bytes bigint, OUT mean_error float8, OUT lookup_ns float8, OUT build_ms float8)
LANGUAGE plpgsql AS $$
DECLARE
  -- A semi-join stops at each key's first entry, so duplicates do not hide the search.
  lookups text := 'SELECT count(*) FROM probes p WHERE EXISTS (SELECT FROM keys WHERE k = p.k)';
  plan json;
  matches bigint;
BEGIN
  build_ms := 1e3 * pg_temp.seconds(
    format('CREATE INDEX measured ON keys USING alix (k) WITH (%s)', options));
  EXECUTE 'EXPLAIN (FORMAT JSON) ' || lookups INTO plan;
  ASSERT plan #>> '{0,Plan,Plans,0,Plans,1,Node Type}' = 'Index Only Scan', plan;
  EXECUTE lookups INTO matches;
  ASSERT matches = (SELECT count(*) FROM probes), 'the index lost a key';
  lookup_ns := 1e9 * least(pg_temp.seconds(lookups), pg_temp.seconds(lookups)) / matches;
  EXECUTE $query$
    SELECT m.nodes, m.families, i.model_bytes, pg_relation_size('measured'), i.mean_error
    FROM alix_info('measured') i,
      (SELECT count(*) AS nodes, count(DISTINCT model) AS families FROM alix_models('measured')) m
  $query$ INTO nodes, families, model_bytes, index_bytes, mean_error;
  DROP INDEX measured;
END $$;

-- The configurations take turns, so that a slow spell of the machine does not fall on one.
CREATE TABLE runs AS SELECT place, m.* FROM configurations, pg_temp.measure('') m WITH NO DATA;
SELECT format('INSERT INTO runs SELECT %s, * FROM pg_temp.measure(%L)', place, options)
FROM generate_series(1, 3) AS round, configurations ORDER BY round, place \gexec

COPY (
  SELECT :'name', label, (SELECT count(*) FROM keys), min(nodes), min(families), min(model_bytes),
    min(index_bytes), min(mean_error), min(lookup_ns), min(build_ms)
  FROM runs JOIN configurations USING (place) GROUP BY place, label ORDER BY place
) TO STDOUT (FORMAT csv);
DROP TABLE keys, probes, configurations, runs;
