-- Each form of a one-column index, and the commands that act on one.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE t (k int8, other int DEFAULT random() * 100);
SELECT format('INSERT INTO t %s', random_keys('int8', 1000)) AS fill \gset
:fill;

-- Each order, with partial and expression indexes among them. Rows come and go after the build.
CREATE FUNCTION works(definition text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  verdict boolean;
BEGIN
  EXECUTE 'CREATE INDEX form ON t USING alix ' || definition;
  WITH gone AS (DELETE FROM t WHERE random() < 0.2 RETURNING k) INSERT INTO t TABLE gone;
  verdict := agrees(to_regclass('form'));
  DROP INDEX form;
  RETURN verdict;
END $$;
SELECT definition, works(definition) FROM unnest(ARRAY[
  '(k DESC)', '(k NULLS FIRST)', '(k DESC NULLS LAST)', '(k) WHERE other < 30', '(k DESC) WHERE other < 0',
  '((k / 7 + other))', '((k::float4) DESC) WHERE other > 10',
  $$((date '2020-01-01' + nullif(other, 5)) NULLS FIRST)$$]) definition;

-- An order that the index does not have needs a sort.
CREATE INDEX t_k ON t USING alix (k DESC NULLS LAST);
SET enable_seqscan = off;
SELECT same_rows('SELECT k FROM t ORDER BY k', 'Sort'),
       same_rows('SELECT min(k), max(k) FROM t', 'Index Only Scan Backward');

-- A row comparison is only a filter.
SELECT same_rows('SELECT k FROM t WHERE (k, other) > (0, 50) ORDER BY k NULLS FIRST', 'Index.*Filter');
RESET enable_seqscan;

-- CLUSTER puts the table in the index's order.
CLUSTER t USING t_k;
SELECT digest('SELECT k FROM t ORDER BY ctid')
         = sequential_digest('SELECT k FROM t ORDER BY k DESC NULLS LAST') AS is_in_order,
       count(*), agrees('t_k') FROM t;

-- A new type brings its own operator class, with or without a rewrite.
CREATE VIEW class AS SELECT opcname, agrees(indexrelid)
FROM pg_index JOIN pg_opclass c ON c.oid = indclass[0] WHERE indexrelid = to_regclass('t_k');
ALTER TABLE t ALTER k TYPE float8;
TABLE class;
ALTER TABLE t ALTER k TYPE int2 USING other;
TABLE class;
ALTER TABLE t ALTER k TYPE timestamp USING timestamp '2021-03-14' + k * interval '10 min';
TABLE class;
ALTER TABLE t ALTER k TYPE timestamptz;
TABLE class;
CREATE DOMAIN moment AS timestamptz;
CREATE DOMAIN recent AS moment CHECK (VALUE > '2000-01-01');
ALTER TABLE t ALTER k TYPE recent;
TABLE class;
CALL refuse('ALTER TABLE t ALTER k TYPE text');

CREATE TABLE copied (LIKE t INCLUDING INDEXES);
INSERT INTO copied TABLE t;
CREATE MATERIALIZED VIEW summary AS SELECT k FROM copied;
CREATE INDEX summary_k ON summary USING alix (k);
DELETE FROM copied WHERE other < 50;
REFRESH MATERIALIZED VIEW summary;
SELECT agrees('copied_k_idx'), agrees('summary_k');

-- A partitioned index, made piece by piece.
CREATE TABLE parts (k int, other int) PARTITION BY RANGE (other);
CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (30);
CREATE TABLE middle PARTITION OF parts FOR VALUES FROM (30) TO (60);
INSERT INTO parts SELECT random() * 500, g % 60 FROM generate_series(1, 900) g;
CREATE INDEX parts_k ON ONLY parts USING alix (k) WITH (model = knn);
CREATE INDEX low_k ON low USING alix (k);
CREATE INDEX middle_k ON middle (k);
ALTER INDEX parts_k ATTACH PARTITION low_k;
CALL refuse('ALTER INDEX parts_k ATTACH PARTITION middle_k');
SELECT indisvalid FROM pg_index WHERE indexrelid = 'parts_k'::regclass;
DROP INDEX middle_k;
CREATE INDEX CONCURRENTLY middle_k ON middle USING alix (k);
ALTER INDEX parts_k ATTACH PARTITION middle_k;
SELECT indisvalid FROM pg_index WHERE indexrelid = 'parts_k'::regclass;

CREATE TABLE high (other int, k int);
ALTER TABLE parts ATTACH PARTITION high DEFAULT;
UPDATE parts SET other = other + 20;
SELECT relname, reloptions, agrees(oid)
FROM pg_partition_tree('parts_k') JOIN pg_class ON oid = relid WHERE isleaf ORDER BY relname;
REINDEX INDEX parts_k;
SET enable_seqscan = off;
SET enable_sort = off;
SELECT same_rows('SELECT k FROM parts WHERE k > 100 ORDER BY k DESC', 'Merge Append');
