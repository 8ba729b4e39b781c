-- With default settings, a query gets the plan that it gets with btree.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE events AS
SELECT g::int8 AS id, (g * 7919::int8 % 100003)::int4 AS scattered, (abs(hashint4(g)) % 1000)::int2 AS kind,
       CASE WHEN g % 1000 > 0 THEN random() END AS score,
       timestamptz '2020-01-01' + g * interval '1 min' AS at, repeat('x', 40) AS payload
FROM generate_series(1, 100000) g;
CREATE TABLE details AS SELECT g AS id, g % 7 AS amount FROM generate_series(1, 100000) g;
CREATE TABLE few AS SELECT g * 997 AS id FROM generate_series(1, 20) g;
CREATE TABLE parts (id int8, payload text) PARTITION BY RANGE (id);
CREATE TABLE parts_1 PARTITION OF parts FOR VALUES FROM (0) TO (10000);
CREATE TABLE parts_2 PARTITION OF parts FOR VALUES FROM (10000) TO (20000);
CREATE TABLE hashed (LIKE parts) PARTITION BY HASH (id);
CREATE TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE hashed_2 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parts SELECT id, payload FROM events WHERE id < 20000;
INSERT INTO hashed TABLE parts;

-- ANALYZE reads every row at this target, so the statistics do not vary.
SET default_statistics_target = 340;
VACUUM ANALYZE events, details, few, parts, hashed;

CREATE TABLE queries (name text, pattern text, query text);
INSERT INTO queries VALUES
  ('point', '^Index Scan', 'SELECT * FROM events WHERE id = 500'),
  ('point, uncorrelated', '^Index Scan', 'SELECT * FROM events WHERE scattered = 7919'),
  ('point, duplicates', 'Bitmap Index', 'SELECT sum(score) FROM events WHERE kind = 7'),
  ('point, index only', '^Index Only', 'SELECT id FROM events WHERE id = 500'),
  ('IN', 'Index', 'SELECT * FROM events WHERE id IN (5, 500, 50000) ORDER BY id'),
  ('IN, uncorrelated', 'Index', 'SELECT sum(score) FROM events WHERE scattered IN (5, 500, 50000)'),
  ('long IN', 'Index', (SELECT format('SELECT sum(id) FROM events WHERE scattered IN (%s)',
                                      string_agg((g * 401)::text, ', ')) FROM generate_series(1, 200) g)),
  ('IS NULL', 'Index', 'SELECT sum(id) FROM events WHERE score IS NULL'),
  ('narrow range', 'Index Scan using', 'SELECT sum(kind) FROM events WHERE id BETWEEN 100 AND 600'),
  ('wide range', 'Index Scan using', 'SELECT sum(kind) FROM events WHERE id BETWEEN 100 AND 30000'),
  ('nearly all', 'Seq Scan', 'SELECT sum(kind) FROM events WHERE id > 1000'),
  ('narrow uncorrelated range', 'Bitmap Index', 'SELECT sum(id) FROM events WHERE scattered < 1000'),
  ('wide uncorrelated range', 'Seq Scan', 'SELECT sum(id) FROM events WHERE scattered < 70000'),
  ('range, index only', 'Index Only', 'SELECT count(*) FROM events WHERE scattered < 20000'),
  ('OR', 'BitmapOr', 'SELECT sum(kind) FROM events WHERE id < 50 OR id > 99950'),
  ('OR of two columns', 'BitmapOr', 'SELECT sum(kind) FROM events WHERE id = 50 OR scattered = 9'),
  ('AND of two columns', 'BitmapAnd', 'SELECT sum(id) FROM events WHERE kind < 10 AND scattered < 1000'),
  ('the narrower of two', 'events_id', 'SELECT * FROM events WHERE id = 500 AND kind < 500'),
  ('min and max', 'Index Only.*Backward', 'SELECT min(score), max(score) FROM events'),
  ('first rows', 'Limit\s+->  Index Scan using', 'SELECT * FROM events ORDER BY scattered LIMIT 10'),
  ('last rows', 'Limit\s+->  Index Scan Backward', 'SELECT * FROM events ORDER BY at DESC LIMIT 10'),
  ('next page', 'Limit\s+->  Index Scan', 'SELECT * FROM events WHERE id > 5000 ORDER BY id LIMIT 10'),
  ('incremental sort', 'Incremental Sort', 'SELECT * FROM events ORDER BY kind, id LIMIT 10'),
  ('groups', 'GroupAggregate', 'SELECT kind, count(*) FROM events GROUP BY kind ORDER BY kind LIMIT 5'),
  ('nested loop', 'Nested Loop', 'SELECT sum(kind) FROM few JOIN events USING (id)'),
  ('semi join', 'Nested Loop', 'SELECT count(*) FROM few WHERE id IN (SELECT scattered FROM events)'),
  ('merge join', 'Merge Join', 'SELECT kind, amount FROM events JOIN details USING (id) ORDER BY id LIMIT 500'),
  ('hash join', 'Hash Join', 'SELECT sum(score * 0 + amount) FROM events JOIN details d ON d.id = scattered'),
  ('ordered append', 'Limit\s+->  Append', 'SELECT * FROM parts ORDER BY id DESC LIMIT 10'),
  ('merge append', 'Merge Append', 'SELECT * FROM hashed ORDER BY id LIMIT 10'),
  ('pruned', '^Index Scan using parts_2', 'SELECT * FROM parts WHERE id = 15000'),
  ('int2 against int8', 'Index Cond', 'SELECT count(*) FROM events WHERE kind = 7::int8'),
  ('float8 against float4', 'Index Cond', 'SELECT sum(id) FROM events WHERE score < 0.001::float4'),
  ('timestamptz against date', 'Index Cond', $$SELECT sum(id) FROM events WHERE at < date '2020-01-02'$$);

CREATE PROCEDURE index_with(method text) LANGUAGE plpgsql AS $$
DECLARE
  heap text;
  key text;
BEGIN
  FOR heap, key IN VALUES ('events', 'id'), ('events', 'scattered'), ('events', 'kind'),
    ('events', 'score'), ('events', 'at'), ('details', 'id'), ('parts', 'id'), ('hashed', 'id')
  LOOP
    EXECUTE format('DROP INDEX IF EXISTS %s_%s', heap, key);
    EXECUTE format('CREATE INDEX %1$s_%2$s ON %1$s USING %3$s (%2$s)', heap, key, method);
  END LOOP;
END $$;
SET client_min_messages = warning;

-- btree's plans are taken without the extension, and installing it changes none. The extra
-- queries need the planner to combine operators of several types.
BEGIN;
DROP EXTENSION alix CASCADE;
CALL index_with('btree');
CREATE TABLE btree_plans AS SELECT query, plan_of(query) AS plan FROM (SELECT query FROM queries UNION VALUES
  ('SELECT * FROM events e, details d WHERE e.id = d.id AND d.id = 5::int2'),
  ('SELECT * FROM events e, details d, few f WHERE e.id = d.id AND e.kind = f.id AND f.id = d.id'),
  ('SELECT * FROM events WHERE score = 1::float4 AND score = 2::float8'),
  ($$SELECT * FROM events a JOIN events b USING (at) WHERE a.at = date '2020-01-02'$$),
  ('SELECT * FROM events FULL JOIN details USING (id) ORDER BY details.id'),
  ('SELECT DISTINCT id FROM events WHERE id = kind ORDER BY id')) q;
CREATE EXTENSION alix SCHEMA public;
SELECT count(*) AS queries, count(*) FILTER (WHERE plan_of(query) <> plan) AS changed FROM btree_plans;
COMMIT;

CALL index_with('alix');
SELECT name, CASE plan_of(query) WHEN plan THEN 'same' ELSE plan || plan_of(query) END AS plan,
       plan ~ pattern AS is_as_meant, digest(query) = sequential_digest(query) AS is_right
FROM queries JOIN btree_plans USING (query) ORDER BY queries.ctid;

-- Whatever share of the rows is fetched, alix gives way to a sequential scan where btree does.
CREATE VIEW crossovers AS
SELECT key, min(percent) FILTER (WHERE plan_of(format(
  'SELECT max(payload) FROM events WHERE %s < %s', key, percent * scale)) ~ 'Seq Scan') AS percent
FROM (VALUES ('id', 1000), ('scattered', 1000), ('kind', 10)) v (key, scale), generate_series(1, 100) percent
GROUP BY key;
CREATE TABLE alix_crossovers AS TABLE crossovers;
CALL index_with('btree');
SELECT key, abs(a.percent - b.percent) <= 2 AS is_as_btree
FROM alix_crossovers a JOIN crossovers b USING (key) ORDER BY key;

-- Given both, the planner credits alix with its size where the index is all that is read.
CREATE INDEX events_alix ON events USING alix (id);
SELECT has_plan('SELECT count(*) FROM events WHERE id < 30000', 'events_alix'),
       has_plan('SELECT count(*) FROM details JOIN events USING (id) WHERE details.id % 1000 = 0', 'events_alix');
