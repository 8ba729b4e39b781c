-- Unique indexes on 18 and later. Earlier servers refuse them, as in unique_1.out.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE t (k int8, version int DEFAULT 0);
SELECT current_setting('server_version_num')::int < 180000 AS is_too_old \gset
\if :is_too_old
CALL refuse('CREATE UNIQUE INDEX ON t USING alix (k)');
CREATE UNIQUE INDEX CONCURRENTLY ON t USING alix ((k + 1));
-- No index is left behind that would break ON CONFLICT.
SELECT count(*) FROM pg_index WHERE indrelid = 't'::regclass;
ALTER TABLE t ADD PRIMARY KEY (version);
INSERT INTO t VALUES (1, 1), (2, 1) ON CONFLICT DO NOTHING RETURNING *;
\quit
\endif

-- The errors are btree's, word for word.
CREATE FUNCTION error_with(method text, statements text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  detail text;
  name text;
  heap text;
BEGIN
  EXECUTE replace(statements, '$method', method);
  RAISE 'no error';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, name = CONSTRAINT_NAME, heap = TABLE_NAME;
  RETURN concat_ws(' | ', SQLSTATE, SQLERRM, detail, name, heap);
END $$;
SELECT error_with('alix', statements), error_with('alix', statements) = error_with('btree', statements) AS is_same
FROM (VALUES ('int8', '(k)', '(1), (2), (1)'), ('int8', '(k)', '(NULL), (NULL)'),
             ('int8', '(k) NULLS NOT DISTINCT', '(NULL), (9223372036854775807), (NULL)'),
             ('int2', '(abs(k) DESC) WHERE k <> 1', '(1), (1), (-1), (2), (-2)'),
             ('float4', '(abs(k))', $$('NaN'), ('-NaN')$$),
             ('date', '(k)', $$('infinity'), ('infinity')$$)) cases (type, key, rows),
     format('CREATE TABLE u (k %s);', type) make,
     format('CREATE UNIQUE INDEX u_k ON u USING $method %s;', key) index,
     format('INSERT INTO u VALUES %s;', rows) fill,
     unnest(ARRAY[make || index || fill, make || fill || index]) statements;

-- Floats that differ only in their bits are equal, with or without a leaf boundary between them.
CREATE TABLE floats (k float8);
CREATE UNIQUE INDEX floats_k ON floats USING alix (k) NULLS NOT DISTINCT WITH (max_node_entries = 8);
DO $$
DECLARE
  pair float8[];
BEGIN
  FOR round IN 1..40 LOOP
    FOREACH pair SLICE 1 IN ARRAY '{{0, -0}, {NaN, -NaN}, {NULL, NULL}}'::float8[] LOOP
      DELETE FROM floats WHERE k IS NOT DISTINCT FROM pair[1];
      INSERT INTO floats VALUES (pair[1 + round % 2]);
      ASSERT error_with('', format('INSERT INTO floats VALUES (%L)',
        CASE WHEN pair[1] = 'NaN' AND round % 2 = 0 THEN '-NaN' ELSE pair[2 - round % 2]::text END)) ~ '^23505';
    END LOOP;
  END LOOP;
END $$;
SELECT count(*), agrees('floats_k') FROM floats;
DROP INDEX floats_k;
INSERT INTO floats SELECT -k FROM floats WHERE k = 0;
\set VERBOSITY terse
CREATE UNIQUE INDEX ON floats USING alix (k);
DELETE FROM floats WHERE k = 0;
INSERT INTO floats SELECT -k FROM floats WHERE k = 'NaN';
CREATE UNIQUE INDEX ON floats USING alix (k);
\set VERBOSITY default

-- Random upserts and deletes leave what they leave with btree. The index on `version` rules out
-- updates in place, so dead versions of the common keys fill many leaves.
CREATE UNIQUE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 8);
CREATE INDEX ON t (version);
CREATE TABLE twin (k int8 UNIQUE, version int DEFAULT 0);
CREATE PROCEDURE upsert() LANGUAGE plpgsql AS $$
DECLARE
  key int8;
BEGIN
  FOR i IN 1..1500 LOOP
    key := random() ^ 4 * 300;
    IF i % 10 = 0 THEN
      DELETE FROM t WHERE k = key;
      DELETE FROM twin WHERE k = key;
    ELSE
      INSERT INTO t VALUES (key) ON CONFLICT (k) DO UPDATE SET version = t.version + 1;
      INSERT INTO twin VALUES (key) ON CONFLICT (k) DO UPDATE SET version = twin.version + 1;
    END IF;
    IF i % 500 = 0 THEN COMMIT; END IF;
  END LOOP;
END $$;
CALL upsert();
VACUUM t;
CALL upsert();
SELECT digest('TABLE t ORDER BY k') = digest('TABLE twin ORDER BY k') AS is_same, agrees('t_k'),
       (SELECT bool_and(error_with('', format('INSERT INTO t VALUES (%s)', k)) ~ '^23505') FROM twin)
         AS refuses_each_key;
INSERT INTO t VALUES (-1), (-1), (-2) ON CONFLICT DO NOTHING RETURNING k;

-- A build ignores duplicates that are dead, and finds a live one across spilled runs and workers.
BEGIN;
UPDATE t SET version = -version - 1;
REINDEX INDEX t_k;
COMMIT;
REINDEX INDEX CONCURRENTLY t_k;
SELECT agrees('t_k');
CREATE TABLE large WITH (parallel_workers = 2) AS
SELECT g * 7919::int8 % 150001 AS k FROM generate_series(1, 150002) g;
SET maintenance_work_mem = '1MB';
CALL refuse('CREATE UNIQUE INDEX ON large USING alix (k)');
RESET maintenance_work_mem;

-- Foreign keys, also from a narrower type.
CREATE TABLE child (parent int2 REFERENCES t (k) ON UPDATE CASCADE);
INSERT INTO child VALUES (-1);
CALL refuse('INSERT INTO child VALUES (-3)');
CALL refuse('DELETE FROM t WHERE k = -1');
UPDATE t SET k = -3 WHERE k = -1;
TABLE child;

-- The planner relies on it, and so can replication and REFRESH CONCURRENTLY.
SELECT plan_of('SELECT parent FROM child LEFT JOIN t ON k = parent') !~ 'Join|Loop' AS join_is_removed;
ALTER TABLE t ALTER k SET NOT NULL, REPLICA IDENTITY USING INDEX t_k;
SELECT pg_get_replica_identity_index('t');
CREATE MATERIALIZED VIEW mirror AS TABLE t;
CREATE UNIQUE INDEX mirror_k ON mirror USING alix (k);
UPDATE t SET k = k + 1000 WHERE k % 3 = 1;
REFRESH MATERIALIZED VIEW CONCURRENTLY mirror;
SELECT digest('TABLE t ORDER BY k') = digest('TABLE mirror ORDER BY k') AS is_same, agrees('mirror_k');

-- Constraints, the only way to a deferred check, are reserved for btree.
CALL refuse('ALTER TABLE t ADD PRIMARY KEY USING INDEX t_k');
CALL refuse('ALTER TABLE t ADD UNIQUE USING INDEX t_k DEFERRABLE');

CREATE TABLE parts (k int, other int) PARTITION BY HASH (k);
CREATE TABLE even PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE odd PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE UNIQUE INDEX ON parts USING alix (k);
CALL refuse('CREATE UNIQUE INDEX ON parts USING alix (other)');
INSERT INTO parts SELECT g, 0 FROM generate_series(1, 100) g;
CALL refuse('UPDATE parts SET k = 3 WHERE k = 1');
INSERT INTO parts SELECT g, 0 FROM generate_series(51, 150) g ON CONFLICT (k) DO UPDATE SET other = 1;
SELECT count(*), sum(other) FROM parts;
