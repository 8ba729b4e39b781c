-- Exclusion constraints, which enforce uniqueness on every version.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE t (k float8, version int DEFAULT 0,
                CONSTRAINT t_k EXCLUDE USING alix (k WITH =) WITH (max_node_entries = 8));
INSERT INTO t SELECT generate_series(0, 300) UNION ALL VALUES ('NaN'::float8), (NULL), (NULL);
CALL refuse('INSERT INTO t VALUES (150)');
CALL refuse($$INSERT INTO t VALUES ('-0')$$);
CALL refuse($$INSERT INTO t VALUES ('-NaN')$$);
CALL refuse('INSERT INTO t VALUES (1000), (1000)');
CALL refuse('UPDATE t SET k = 2 WHERE k = 1');
WITH added AS (INSERT INTO t SELECT generate_series(1, 400) ON CONFLICT DO NOTHING RETURNING k)
SELECT count(*), min(k) FROM added;

-- Dead versions of a key fill several leaves, and do not hide the live one.
DO $$
BEGIN
  FOR i IN 1..100 LOOP
    DELETE FROM t WHERE k = 7;
    INSERT INTO t VALUES (7, i);
  END LOOP;
END $$;
CALL refuse('INSERT INTO t VALUES (7)');
SELECT count(*), count(DISTINCT k), agrees('t_k') FROM t;

CREATE TABLE late (k int);
INSERT INTO late VALUES (1), (2), (2), (-1), (-1);
CALL refuse('ALTER TABLE late ADD EXCLUDE USING alix (k WITH =) WHERE (k > 0)');
CALL refuse('ALTER TABLE late ADD EXCLUDE USING alix (k WITH <)');
DELETE FROM late WHERE ctid = '(0,3)';
ALTER TABLE late ADD EXCLUDE USING alix (k WITH =) WHERE (k > 0) DEFERRABLE INITIALLY DEFERRED;
UPDATE late SET k = 3 - k WHERE k > 0;
BEGIN;
INSERT INTO late VALUES (1), (-1);
COMMIT;
SELECT k FROM late ORDER BY k;

-- ON CONFLICT through a btree on the same table keeps working.
ALTER TABLE t ADD id serial PRIMARY KEY;
INSERT INTO t VALUES (5000, 0, 1) ON CONFLICT (id) DO UPDATE SET k = excluded.k RETURNING k, id;
