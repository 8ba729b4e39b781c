-- Keys and tables at the extremes, where learned indexes tend to fail.
\set ECHO none
\i sql/include/setup.sql

\set comparisons '{$k < v, $k <= v, $k = v, $k >= v, $k > v}'

-- Each type's edges three times: its least and greatest values, NaNs of both signs, both zeros and
-- denormals. No key is a sentinel, and each comes back bit for bit.
CREATE FUNCTION edges_agree(type regtype, edges text[], conditions text[], is_grown boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  verdict boolean;
BEGIN
  EXECUTE format('CREATE TABLE edges (k %s)', type);
  CREATE INDEX edges_k ON edges USING alix (k);
  EXECUTE format('INSERT INTO edges SELECT unnest($1::%s[])', type)
    USING edges || edges || edges || NULL::text;
  IF NOT is_grown THEN REINDEX INDEX edges_k; END IF;
  verdict := keeps_bits('edges_k'::text::regclass) AND agrees_on('edges_k'::text::regclass, conditions,
    format('unnest(%L::%s[]) v', with_neighbours(type, edges), type));
  DROP TABLE edges;
  RETURN verdict;
END $$;
SELECT type, edges_agree(type, edges, :'comparisons', false) AS built,
       edges_agree(type, edges, :'comparisons', true) AS grown FROM key_types;

-- Differences between keys overflow 64 bits.
CREATE TABLE far AS SELECT unnest('{-9000000000000000000, 0, 9000000000000000000}'::int8[]) AS k;
CREATE INDEX far_k ON far USING alix (k);
SELECT probes, agrees_on('far_k', :'comparisons', probes || ' v') FROM unnest(ARRAY[
  'generate_series(-9e18::int8, 9e18::int8, 1e18::int8)',
  'generate_series(-2147483648, 2147483647, 1073741824)',
  $$unnest('{-32768, -1, 0, 1, 32767}'::int2[])$$]) probes;

-- Uneven keys that a double cannot tell apart: each is found, and none of its absent neighbours.
CREATE TABLE uneven AS
SELECT (2::numeric ^ 62)::int8 + sum((random() ^ 12 * 1e6)::int8 + 1) OVER (ORDER BY g)::int8 AS k
FROM generate_series(1, 6000) g;
CREATE TABLE beside AS SELECT k + d AS v FROM uneven, generate_series(-1, 1) d;
CREATE FUNCTION finds_uneven(model text) RETURNS boolean LANGUAGE plpgsql
SET enable_hashjoin = off SET enable_mergejoin = off SET enable_bitmapscan = off AS $$
BEGIN
  EXECUTE format('CREATE INDEX uneven_k ON uneven USING alix (k) WITH (model = %s)', model);
  PERFORM same_rows('SELECT count(*), sum(k) FROM beside LEFT JOIN uneven ON k = v', 'using uneven_k');
  DROP INDEX uneven_k;
  RETURN true;
END $$;
SELECT model, finds_uneven(model)
FROM unnest('{linear, multivariate, neural, knn, isotonic, spline, exhaustive}'::text[]) model;

-- Builds on next to nothing, then inserts.
CREATE TABLE tiny (k int8);
CREATE INDEX tiny_k ON tiny USING alix (k);
CREATE FUNCTION rebuilt_on(keys int8[]) RETURNS boolean LANGUAGE sql AS $$
  TRUNCATE tiny;
  INSERT INTO tiny SELECT unnest(keys);
  REINDEX INDEX tiny_k;
  SELECT agrees('tiny_k');
  INSERT INTO tiny SELECT g % 400 - 200 FROM generate_series(1, 600) g;
  SELECT agrees('tiny_k') $$;
SELECT name, rebuilt_on(keys) FROM (VALUES
  ('no rows', '{}'::int8[]), ('one row', '{5}'), ('two rows', '{5, -5}'), ('one NULL', '{NULL}'),
  ('all equal', array_fill(5, '{1000}')), ('all NULL', array_fill(NULL::int8, '{1000}'))) v (name, keys);

-- One row in a hundred is infinite: size and lookups barely change.
CREATE TABLE finite AS
SELECT g, timestamptz '2020-01-01' + (g + random()) * interval '1 s' AS k FROM generate_series(1, 50000) g;
CREATE TABLE infinite AS
SELECT g, CASE g % 200 WHEN 0 THEN 'infinity' WHEN 100 THEN '-infinity' ELSE k END AS k FROM finite;
CREATE INDEX finite_k ON finite USING alix (k);
CREATE INDEX infinite_k ON infinite USING alix (k);
SELECT pg_relation_size('infinite_k') < 1.15 * pg_relation_size('finite_k') AS is_as_small,
       pages_per_lookup('infinite_k', 'SELECT k FROM infinite WHERE g % 37 = 0') < 1.05 AS is_as_direct,
       finds_all('infinite_k');

-- Half NULL, with NULL parameters and array elements, empty arrays and NULL arrays.
CREATE TABLE nulls AS SELECT CASE WHEN g % 2 = 0 THEN g / 6 END AS k FROM generate_series(1, 2000) g;
CREATE INDEX nulls_k ON nulls USING alix (k) WITH (max_node_entries = 32);
VACUUM nulls;
SELECT agrees('nulls_k'),
       agrees_on('nulls_k', :'comparisons', $$unnest('{NULL, 7, NULL, 300}'::int[]) v$$) AS parameters,
       agrees_on('nulls_k', '{$k = ANY (a), $k < ANY (a), $k >= ANY (a), $k IS NULL AND $k = ANY (a)}',
                 $$(VALUES ('{NULL}'::int[]), ('{NULL, 9, NULL, 3}'), (NULL), ('{}'), ('{4}')) p (a)$$)
         AS arrays;

-- Long arrays that are stored compressed or out of line, with any lower bound.
CREATE TABLE arrays (a int[]);
INSERT INTO arrays VALUES (array_fill(7, '{5000}', '{-3}')),
  (ARRAY(SELECT nullif((random() * 400)::int, 5) * 2 FROM generate_series(1, 5000)));
SELECT agrees_on('nulls_k', '{$k = ANY (a), $k > ANY (a)}', 'arrays');

-- A scan without keys counts the NULLs too.
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SELECT has_plan('SELECT count(*) FROM nulls', 'Index Only Scan'), count(*), count(k) FROM nulls;
RESET enable_seqscan;
RESET enable_bitmapscan;

-- Inserts ever farther past both ends of what the models were fitted on, with deletes between.
CREATE TABLE drift AS SELECT g::int8 AS k FROM generate_series(-500, 500) g;
CREATE INDEX drift_k ON drift USING alix (k) WITH (max_node_entries = 64);
CREATE PROCEDURE drift(first int, last int) LANGUAGE plpgsql AS $$
BEGIN
  FOR power IN first..last LOOP
    INSERT INTO drift SELECT sign * ((1::int8 << power) + g * power)
    FROM generate_series(1, 40) g, unnest('{-1, 1}'::int[]) sign;
    DELETE FROM drift WHERE abs(k) < 1::int8 << power AND random() < 0.05;
  END LOOP;
END $$;
CALL drift(10, 35);
VACUUM drift;
CALL drift(36, 62);
SELECT agrees('drift_k'), finds_all('drift_k');
