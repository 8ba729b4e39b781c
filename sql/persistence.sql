-- Temporary and unlogged tables, and files that are emptied or replaced under a warm cache.
\set ECHO none
\i sql/include/setup.sql

CREATE FUNCTION refilled(heap regclass, count int) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('INSERT INTO %s %s', heap, random_keys('int4', count));
  RETURN agrees((heap || '_k')::regclass);
END $$;

-- A table made in this transaction is truncated in place, so the cache outlives its pages.
BEGIN;
CREATE TABLE logged (k int);
CREATE INDEX logged_k ON logged USING alix (k) WITH (max_node_entries = 8);
SELECT refilled('logged', 1000);
TRUNCATE logged;
SELECT refilled('logged', 0), refilled('logged', 20), refilled('logged', 1000);
COMMIT;

BEGIN;
TRUNCATE logged;
SELECT refilled('logged', 300);
SAVEPOINT refilled;
TRUNCATE logged;
SELECT refilled('logged', 50);
ROLLBACK TO refilled;
SELECT count(*), refilled('logged', 100) FROM logged;
ROLLBACK;
SELECT count(*), refilled('logged', 100) FROM logged;

BEGIN;
REINDEX INDEX logged_k;
SELECT refilled('logged', 500);
ROLLBACK;
SELECT refilled('logged', 100);

ALTER TABLE logged SET UNLOGGED;
SELECT refilled('logged', 100), pg_relation_size('logged_k', 'init') / 8192 AS init_pages;
ALTER TABLE logged SET LOGGED;
SELECT refilled('logged', 100), pg_relation_size('logged_k', 'init') / 8192 AS init_pages;

CREATE UNLOGGED TABLE unlogged (k int);
CREATE INDEX unlogged_k ON unlogged USING alix (k) WITH (max_node_entries = 8);
SELECT refilled('unlogged', 1000);
DELETE FROM unlogged WHERE k > 0;
VACUUM unlogged;
SELECT refilled('unlogged', 1000);

-- More pages than the connection's own buffers hold.
SET temp_buffers = 100;
CREATE TEMP TABLE scratch (k int);
CREATE INDEX scratch_k ON scratch USING alix (k) WITH (max_node_entries = 8);
SELECT refilled('scratch', 1000), pg_relation_size('scratch_k') / 8192 > 100 AS exceeds_buffers;
DELETE FROM scratch WHERE k > 0;
SELECT refilled('scratch', 0);
VACUUM scratch;
SELECT refilled('scratch', 1000);
TRUNCATE scratch;
SELECT refilled('scratch', 100);

CREATE TEMP TABLE fleeting (k int) ON COMMIT DELETE ROWS;
CREATE INDEX fleeting_k ON fleeting USING alix (k) WITH (max_node_entries = 8);
SELECT refilled('fleeting', 1000);
SELECT refilled('fleeting', 0);
SELECT refilled('fleeting', 30);
SELECT refilled('fleeting', 1500);
SELECT entries, height FROM alix_info('fleeting_k');
DROP TABLE scratch, fleeting;
