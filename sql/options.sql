-- Storage parameters: forced families, weights, fillfactor and ALTER INDEX.
\set ECHO none
\i sql/include/setup.sql

-- Bursts of every density, which no straight line fits.
CREATE TABLE t AS
SELECT sum(1 + (random() * 2 ^ (abs(hashint4(g / 150)) % 14))::int) OVER (ORDER BY g) AS k
FROM generate_series(1, 30000) g ORDER BY random();
CREATE FUNCTION built(options text) RETURNS regclass LANGUAGE plpgsql AS $$
BEGIN
  IF to_regclass('t_k') IS NOT NULL THEN DROP INDEX t_k; END IF;
  EXECUTE format('CREATE INDEX t_k ON t USING alix (k) WITH (%s)', options);
  RETURN to_regclass('t_k');
END $$;
CREATE FUNCTION families(index regclass, OUT leaves text, OUT above text) LANGUAGE sql AS $$
  SELECT string_agg(DISTINCT model, ' ') FILTER (WHERE level = 0),
         string_agg(DISTINCT model, ' ') FILTER (WHERE level > 0) FROM alix_models(index) $$;

SELECT options, f.* FROM unnest(ARRAY[
  'model = linear', 'model = multivariate', 'model = neural', 'model = knn', 'model = isotonic',
  'model = spline', 'model = linear, root_model = neural', 'model = spline, root_model = knn']) options,
  families(built(options || ', max_node_entries = 150')) f;
SELECT above FROM families(built('root_model = isotonic, max_node_entries = 150'));

-- Weights matter, to the advisor and to the exhaustive search.
SELECT model, accurate.mean_error * 2 < small.mean_error AS accuracy_lowers_error,
       small.model_bytes < accurate.model_bytes AS size_lowers_bytes,
       small.leaf_pages <= accurate.leaf_pages AS size_adds_no_page
FROM unnest('{auto, exhaustive}'::text[]) model,
     alix_info(built('accuracy_weight = 1, model = ' || model)) accurate,
     alix_info(built('size_weight = 1, model = ' || model)) small;

-- Only proportions count, and omitted weights share what the others leave of 1.
CREATE FUNCTION choices(options text, stage text DEFAULT 'true') RETURNS text LANGUAGE sql
RETURN digest(format('SELECT level, model, entries FROM alix_models(%L) WHERE %s ORDER BY block',
                     built(options || ', max_node_entries = 150')::text, stage));
SELECT a, b, choices(a) = choices(b) AS is_same FROM (VALUES
  ('model = auto', 'accuracy_weight = 7, size_weight = 7, speed_weight = 7'),
  ('size_weight = 0.5', 'accuracy_weight = 1, size_weight = 2, speed_weight = 1'),
  ('accuracy_weight = 1e308', 'accuracy_weight = 1e-300, size_weight = 0, speed_weight = 0'),
  ('size_weight = 1', 'size_weight = 1, root_size_weight = 1'),
  ('size_weight = 1', 'accuracy_weight = 1')) v (a, b);
SELECT stage, choices('size_weight = 1', stage)
            = choices('size_weight = 1, root_accuracy_weight = 1', stage) AS ignores_root_weights
FROM unnest('{level = 0, level > 0}'::text[]) stage;

SELECT half.leaf_pages::float8 / whole.leaf_pages BETWEEN 1.7 AND 2.4 AS half_full_is_twice_as_large,
       least.leaf_pages > 3 * half.leaf_pages AS a_tenth_is_larger_still
FROM alix_info(built('fillfactor = 100')) whole, alix_info(built('fillfactor = 50')) half,
     alix_info(built('fillfactor = 10')) least;
SELECT finds_all('t_k');

SELECT max(entries) <= 50 AS is_capped FROM alix_models(built('max_node_entries = 50'));

-- ALTER INDEX changes no node until that is refitted, and all of them at REINDEX.
SELECT * FROM families(built('model = linear, max_node_entries = 150'));
ALTER INDEX t_k SET (model = spline);
SELECT * FROM families('t_k');
INSERT INTO t SELECT -g * g FROM generate_series(1::int8, 20000) g;
SELECT *, finds_all('t_k') FROM families('t_k');
REINDEX INDEX t_k;
SELECT * FROM families('t_k');

SELECT mean_error AS small_error FROM alix_info(built('size_weight = 1')) \gset
ALTER INDEX t_k RESET (size_weight);
ALTER INDEX t_k SET (accuracy_weight = 1);
SELECT mean_error = :small_error AS is_unchanged FROM alix_info('t_k');
REINDEX INDEX t_k;
SELECT mean_error * 2 < :small_error AS is_more_accurate FROM alix_info('t_k');

-- A forced family also holds for nodes that inserts and VACUUM make.
TRUNCATE t;
SELECT * FROM families(built('model = knn, root_model = multivariate, max_node_entries = 8'));
INSERT INTO t SELECT random() * 1e9 FROM generate_series(1, 2000);
DELETE FROM t WHERE k % 10 > 0;
VACUUM t;
SELECT *, agrees('t_k') FROM families('t_k');
