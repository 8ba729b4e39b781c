-- alix_features and alix_rank, on ordinary and on odd arrays.
CREATE TEMP TABLE arrays (name text, keys float8[]);
INSERT INTO arrays VALUES
  ('line', '{0,1,2,3,4}'),
  ('unsorted', '{4,0,3,1,2}'),
  ('with NULLs', '{0,NULL,1,2,3,NULL,4}'),
  ('matrix', '{{0,1,2},{3,4,NULL}}'),
  ('outlier', '{0,1,2,3,100}'),
  ('not finite', '{-Infinity,0,1,Infinity,NaN}'),
  ('as its bounds', '{0,0,1,1,1}'),
  ('widest', '{-1.7e308,0,1.7e308}'),
  ('equal', '{7,7,7}'),
  ('one', '{7}'),
  ('only NaN', '{NaN,NaN}'),
  ('only NULL', '{NULL}'),
  ('empty', '{}'),
  ('NULL', NULL);

-- On 0 to 4, x is 0, 1/4 ... 1: variance 10/64, and kurtosis (34/1280) / (10/64)^2 - 3.
SELECT name, cor::numeric(9, 4), lr::numeric(9, 4), dd, var::numeric(9, 5), kurt::numeric(9, 4), inst,
       snnr BETWEEN 0 AND 1 AND cc BETWEEN 0 AND 2 AS rest_in_range
FROM arrays, alix_features(keys);

SELECT name, count(DISTINCT model) AS models, count(*) FILTER (WHERE advised) AS advised,
       array_agg(rank ORDER BY score DESC, rank) AS ranks, sum(probability)::numeric(9, 4) AS probability,
       bool_and(accuracy > 0 AND accuracy <= 1 AND size > 0 AND time > 0 AND score BETWEEN 0 AND 1)
         AS in_range,
       bool_and(on_skyline) FILTER (WHERE rank = 1) AS best_on_skyline
FROM arrays LEFT JOIN alix_rank(keys) ON true GROUP BY name ORDER BY name;

-- With all weight on one criterion, the best family is the best on it.
SELECT array_agg(exp(g / 100.0)::float8) AS curve FROM generate_series(1, 1000) g \gset
SELECT max(accuracy) = max(accuracy) FILTER (WHERE rank = 1) AS most_accurate
FROM alix_rank(:'curve', 1, 0, 0);
SELECT min(size) = min(size) FILTER (WHERE rank = 1) AS smallest FROM alix_rank(:'curve', 0, 1, 0);
SELECT min(time) = min(time) FILTER (WHERE rank = 1) AS fastest FROM alix_rank(:'curve', 0, 0, 1);
SELECT max(probability) = max(probability) FILTER (WHERE advised) AS likeliest FROM alix_rank(:'curve');
SELECT count(*) AS changed_by_scale
FROM (SELECT * FROM alix_rank(:'curve', 1, 1, 2) EXCEPT SELECT * FROM alix_rank(:'curve', 64, 64, 128)) d;

-- A one-leaf index on the same keys gets the advised family, or with `exhaustive` the best.
CREATE TEMP TABLE keys AS SELECT unnest((:'curve'::float8[])[:500]) AS k;
CREATE INDEX keys_auto ON keys USING alix (k);
CREATE INDEX keys_all ON keys USING alix (k) WITH (model = exhaustive);
SELECT bool_and(advised = (model = (SELECT model FROM alix_models('keys_auto') WHERE level = 0))) AS auto,
       bool_and((rank = 1) = (model = (SELECT model FROM alix_models('keys_all') WHERE level = 0)))
         AS exhaustive
FROM alix_rank(ARRAY(TABLE keys));

SELECT inst FROM alix_features(array_fill(1::float8, '{1000000}'));
SELECT count(*) FROM alix_rank('{1,2}', NULL);
SELECT alix_rank('{1,2}', -1);
SELECT alix_features(array_fill(1::float8, '{1000001}'));
\set VERBOSITY sqlstate
SELECT alix_rank(array_fill(NULL::float8, '{1001,1000}'));
SELECT alix_rank('{1,2}', 0, 0, 0);
SELECT alix_rank('{1,2}', 'NaN');
SELECT alix_rank('{1,2}', speed_weight => 'Infinity');
