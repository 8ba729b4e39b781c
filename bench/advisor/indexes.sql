-- The configurations of the evaluation, and the means to measure one on the table t.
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

CREATE FUNCTION seconds_for(statement text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
  started timestamptz := clock_timestamp();
BEGIN
  EXECUTE statement;
  RETURN extract(epoch FROM clock_timestamp() - started);
END $$;

CREATE FUNCTION measure_index(
  options text, OUT nodes bigint, OUT families bigint, OUT model_bytes bigint,
  OUT index_bytes bigint, OUT mean_error float8, OUT lookup_ns float8, OUT build_ms float8)
LANGUAGE plpgsql AS $$
DECLARE
  -- EXISTS stops at each key's first entry, so duplicates do not hide the search.
  lookups text :=
    'SELECT count(*) FROM probes p WHERE EXISTS (SELECT FROM t WHERE k = p.k OFFSET 0)';
  plan json;
  matches bigint;
BEGIN
  build_ms := 1e3 * seconds_for(
    format('CREATE INDEX measured ON t USING alix (k) WITH (%s)', options));
  EXECUTE 'EXPLAIN (FORMAT JSON) ' || lookups INTO plan;
  ASSERT plan #>> '{0,Plan,Plans,0,Plans,0,Node Type}' = 'Index Only Scan', plan;
  EXECUTE lookups INTO matches;
  ASSERT matches = (SELECT count(*) FROM probes), 'the index lost a key';
  lookup_ns := 1e9 * least(seconds_for(lookups), seconds_for(lookups)) / matches;
  EXECUTE $query$
    SELECT m.nodes, m.families, i.model_bytes, pg_relation_size('measured'), i.mean_error
    FROM alix_info('measured') i,
      (SELECT count(*) AS nodes, count(DISTINCT model) AS families FROM alix_models('measured')) m
  $query$ INTO nodes, families, model_bytes, index_bytes, mean_error;
  DROP INDEX measured;
END $$;

-- The configurations take turns, so that a slow spell of the machine does not fall on one.
CREATE FUNCTION measure_indexes(rounds int) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT concat_ws(',', label, min(nodes), min(families), min(model_bytes), min(index_bytes),
                   min(mean_error), min(lookup_ns), min(build_ms))
  FROM (SELECT c.* FROM generate_series(1, rounds) AS round, configurations c
        ORDER BY round, place OFFSET 0) turns,
    measure_index(options)
  GROUP BY place, label ORDER BY place
$$;
