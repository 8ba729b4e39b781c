-- Builds in which the processes, or the direct reading of heap pages, could go astray.
\set ECHO none
\i sql/include/setup.sql

-- A worker sees this predicate folded away, and the leader does not.
CREATE TABLE folded (k int) WITH (parallel_workers = 2);
INSERT INTO folded SELECT generate_series(1, 200000);
CREATE INDEX folded_k ON folded USING alix (k) WHERE 1 = 1;
SELECT entries FROM alix_info('folded_k');
SELECT alix_check('folded_k', true);

-- HOT chains, pruned and not, whose members differ in the new index's column; dead and aborted rows.
CREATE TABLE chains (k int, version int) WITH (fillfactor = 30);
INSERT INTO chains SELECT g, 0 FROM generate_series(1, 5000) g;
UPDATE chains SET k = -k WHERE k % 2 = 0;
VACUUM chains;
UPDATE chains SET k = k + 10000 WHERE k % 3 = 0;
DELETE FROM chains WHERE k % 7 = 0;
BEGIN;
UPDATE chains SET k = 0 WHERE k % 5 = 0;
ROLLBACK;
CREATE INDEX chains_k ON chains USING alix (k);
SELECT agrees('chains_k');

-- The rebuild at commit has no snapshot, so it must not plan: that would call this function.
CREATE FUNCTION one() RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT 1';
CREATE TEMP TABLE emptied (k int) ON COMMIT DELETE ROWS;
CREATE INDEX ON emptied USING alix (k);
CREATE STATISTICS pg_temp.shifted ON (k + one()) FROM emptied;
INSERT INTO emptied VALUES (1);
SELECT count(*) FROM emptied;

DROP TABLE folded, chains, emptied;
DROP FUNCTION one;
