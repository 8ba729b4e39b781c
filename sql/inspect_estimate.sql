-- Estimates against the indexes that then get built.
CREATE SCHEMA inspect_estimate;
SET search_path = inspect_estimate, public;
SET client_min_messages = warning;

-- 'close' if each of the three estimates is within 15% or a page, or else the figures.
CREATE FUNCTION judge(rows int, expression text, heap_order text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  by_column record;
  verdict text;
BEGIN
  EXECUTE format('CREATE TEMP TABLE t AS SELECT %s AS k FROM generate_series(1, %s) g ORDER BY %s',
                 expression, rows, heap_order);
  SELECT * INTO by_column FROM alix_estimate('t'::text::regclass, 'k');
  CREATE INDEX t_alix ON t USING alix (k);
  CREATE INDEX t_btree ON t (k);
  SELECT CASE WHEN bool_and(abs(guess - size) <= greatest(0.15 * size, 8192)) THEN 'close'
              ELSE string_agg(guess || ' for ' || size, ', ') END INTO verdict
  FROM (VALUES (by_column.alix_bytes, 't_alix'), (by_column.btree_bytes, 't_btree'),
               ((alix_estimate('t_btree'::text::regclass)).alix_bytes, 't_alix')) v (guess, name),
       pg_relation_size(name::regclass) size;
  DROP TABLE t;
  RETURN verdict;
END $$;

SELECT name, judge(100000, expression, 'g') AS in_order,
       judge(100000, expression, 'hashint4(g)') AS shuffled
FROM (VALUES ('serial', 'g'),
             ('random', 'hashint8extended(g, 1)'),
             ('minutes', $$timestamp '2020-01-01' + g / 14 * interval '1 minute'$$),
             ('prices', '(hashint4(g + 7) % 5000 / 100.0)::float8'),
             ('skewed', '100000 / g'),
             ('one key', '1::int2'),
             ('mostly NULL', 'CASE WHEN g % 10 = 0 THEN g END')) c (name, expression);
SELECT rows, judge(rows, 'g::int8 * g', 'g') FROM unnest('{0,1,400,5000}'::int[]) rows;

-- More rows than an estimate keeps, descending, and of two kinds.
SELECT judge(1500000, 'CASE WHEN g % 500000 < 400000 THEN -g ELSE hashint8extended(g, 1) END', 'g');

-- Dead rows do not count. A partitioned table gets an index for each partition.
CREATE DOMAIN id AS int8;
CREATE TABLE parted (k id) PARTITION BY RANGE (k);
CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (10000);
CREATE TABLE high (gone int, k id);
ALTER TABLE high DROP COLUMN gone;
ALTER TABLE parted ATTACH PARTITION high DEFAULT;
INSERT INTO parted SELECT generate_series(1, 30000);
SELECT p.alix_bytes = l.alix_bytes + h.alix_bytes AS alix, p.btree_bytes = l.btree_bytes + h.btree_bytes AS btree
FROM alix_estimate('parted', 'k') p, alix_estimate('low', 'k') l, alix_estimate('high', 'k') h;
DELETE FROM parted;
SELECT * FROM alix_estimate('high', 'k');

DROP SCHEMA inspect_estimate CASCADE;
