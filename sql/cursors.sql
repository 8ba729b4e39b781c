-- Scans that turn round or go back: scroll cursors, and merge joins with mark and restore.
\set ECHO none
\i sql/include/setup.sql

-- Duplicates that span leaves, NULLs and dead rows.
CREATE TABLE t AS
SELECT CASE WHEN g % 20 > 0 THEN (random() ^ 2 * 300)::int END AS k, g AS id FROM generate_series(1, 3000) g;
DELETE FROM t WHERE id % 7 = 0;
SET enable_seqscan = off;
SET enable_bitmapscan = off;
SET enable_sort = off;

-- Takes a cursor on a random walk, also past its ends, and compares each step with a list.
CREATE FUNCTION walks(query text, pattern text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  walker refcursor;
  rows text[];
  step int;
  at int := 0;
  fetched record;
BEGIN
  PERFORM same_rows(format('SELECT k FROM (%s) q', query), 'Index'), has_plan(query, pattern);
  EXECUTE format('SELECT ARRAY(SELECT q::text FROM (%s) q)', query) INTO rows;
  OPEN walker SCROLL FOR EXECUTE query;
  FOR i IN 1..400 LOOP
    step := (1 + random() ^ 8 * cardinality(rows)) * CASE WHEN random() < 0.5 THEN -1 ELSE 1 END;
    FETCH RELATIVE step FROM walker INTO fetched;
    at := least(greatest(at + step, 0), cardinality(rows) + 1);
    IF (CASE WHEN FOUND THEN fetched::text END) IS DISTINCT FROM rows[at] THEN
      RAISE 'row % is %, not %', at, fetched, rows[at] USING DETAIL = query;
    END IF;
  END LOOP;
  CLOSE walker;
  RETURN true;
END $$;

CREATE FUNCTION scrolls(index regclass) RETURNS boolean LANGUAGE sql AS $$
  SELECT bool_and(walks(format('SELECT %s FROM t WHERE %s ORDER BY k %s', columns, condition, ordering),
                        '^' || scan))
  FROM describe(index), unnest(ARRAY[forward, backward]) ordering,
       (VALUES ('k, id', 'Index Scan'), ('k', 'Index Only Scan')) scans (columns, scan),
       unnest(ARRAY['true', 'k BETWEEN 1 AND 40', 'k IS NULL', 'k IN (0, 5, 6, 299, 77, 1000, -1)',
                    'k > 1000']) condition $$;

-- Both sides are the index itself, with no Sort or Materialize to hide the restores.
CREATE FUNCTION merges(index regclass) RETURNS boolean LANGUAGE sql
SET enable_hashjoin = off SET enable_nestloop = off SET enable_material = off AS $$
  SELECT bool_and(same_rows(format(
    'SELECT count(*), sum(pair) FROM (SELECT hashint8(a.%1$s * 10000 + b.%1$s) AS pair
       FROM (SELECT * FROM t WHERE %2$s) a JOIN (SELECT * FROM t WHERE %2$s) b USING (k)
       ORDER BY k %3$s) j', output, condition, ordering),
    format('^(?!.*(?:Sort|Materialize)).*Merge Join(.*%s( Backward)? using %s){2}', scan, index)))
  FROM describe(index), unnest(ARRAY[forward, backward]) ordering,
       (VALUES ('id', 'Index Scan'), ('k', 'Index Only Scan')) scans (output, scan),
       unnest(ARRAY['true', 'k BETWEEN 5 AND 100', 'k IN (0, 1, 2, 50, 51, 200)']) condition $$;

-- Each index meets rows that died after its build, which the scans mark as they go.
\set churn 'UPDATE t SET k = k + 1 WHERE random() < 0.1'
CREATE INDEX t_k ON t USING alix (k);
:churn;
SELECT scrolls('t_k'), merges('t_k');
DROP INDEX t_k;
CREATE INDEX t_k ON t USING alix (k DESC) WITH (max_node_entries = 8);
:churn;
SELECT merges('t_k'), scrolls('t_k');
DROP INDEX t_k;
CREATE INDEX t_k ON t USING alix (k NULLS FIRST) WITH (max_node_entries = 40);
:churn;
SELECT scrolls('t_k'), merges('t_k'), agrees('t_k');

-- The cursor's own transaction splits the leaves under it, and changes a row through it.
BEGIN;
CREATE TABLE before AS SELECT array_agg(k ORDER BY k) AS keys FROM t WHERE k >= 0;
DO $$
DECLARE
  walker SCROLL CURSOR FOR SELECT k FROM t WHERE k >= 0 ORDER BY k;
  keys int[] := (TABLE before);
  key int;
BEGIN
  OPEN walker;
  FOR at IN 1..cardinality(keys) LOOP
    FETCH walker INTO key;
    ASSERT key = keys[at];
    INSERT INTO t VALUES (key, 0), (key + 1, 0);
  END LOOP;
  FOR at IN REVERSE cardinality(keys) - 1..1 LOOP
    FETCH PRIOR FROM walker INTO key;
    ASSERT key = keys[at];
    INSERT INTO t VALUES (key - 1, 0);
  END LOOP;
END $$;
DECLARE editor CURSOR FOR SELECT * FROM t WHERE k > 250 FOR UPDATE;
MOVE 3 IN editor;
UPDATE t SET k = 5000 WHERE CURRENT OF editor;
COMMIT;
SELECT count(*), finds_all('t_k') FROM t WHERE k = 5000;
DROP INDEX t_k;

-- On a table this large, scans prefetch their rows.
ALTER TABLE t ADD pad char(200) DEFAULT '', SET (fillfactor = 10);
VACUUM FULL t;
CREATE INDEX t_k ON t USING alix (k);
SELECT relpages > 512 AS is_large FROM pg_class WHERE oid = 't'::regclass;
:churn;
SELECT scrolls('t_k'), merges('t_k'), agrees('t_k');
