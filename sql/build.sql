-- Builds that spill, that run in parallel and that meet dead or updated rows.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE t WITH (fillfactor = 95) AS
SELECT CASE WHEN g % 100 > 0 THEN (random() * 1e5)::int8 END AS k, g AS serial, 0 AS version
FROM generate_series(1, 200000) g;
UPDATE t SET version = 1 WHERE serial % 97 = 0;
DELETE FROM t WHERE serial % 89 = 0;

-- However it is built, the index is the same.
CREATE FUNCTION fingerprint() RETURNS text LANGUAGE sql
RETURN digest($$SELECT * FROM alix_models('t_k') ORDER BY block$$);
CREATE FUNCTION spilled_bytes() RETURNS int8 LANGUAGE sql
RETURN pg_stat_get_db_temp_bytes((SELECT oid FROM pg_database WHERE datname = current_database()));

SET max_parallel_maintenance_workers = 0;
SELECT pg_stat_force_next_flush() \gset
SELECT spilled_bytes() AS spilled \gset
CREATE INDEX t_k ON t USING alix (k);
SELECT fingerprint() AS in_memory, pg_stat_force_next_flush() \gset
SELECT spilled_bytes() > :spilled AS has_spilled;

SET maintenance_work_mem = '1MB';
REINDEX INDEX t_k;
SELECT fingerprint() = :'in_memory' AS is_same, pg_stat_force_next_flush() \gset
SELECT spilled_bytes() > :spilled AS has_spilled, :'is_same' AS is_same, finds_all('t_k');

-- The table's own setting overrides the planner's need for 32 MB a process.
SET max_parallel_maintenance_workers = 2;
ALTER TABLE t SET (parallel_workers = 2);
REINDEX INDEX t_k;
SELECT fingerprint() = :'in_memory' AS is_same, alix_check('t_k', true);
RESET maintenance_work_mem;
REINDEX INDEX CONCURRENTLY t_k;
SELECT fingerprint() = :'in_memory' AS is_same, alix_check('t_k', true);

-- Workers are requested, but none is to be had.
SET max_parallel_workers = 0;
REINDEX INDEX t_k;
SELECT fingerprint() = :'in_memory' AS is_same;
RESET max_parallel_workers;
DROP INDEX t_k;

-- Workers really take part: the first row is held up until one is seen at work.
CREATE FUNCTION await_worker() RETURNS int LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
  FOR attempt IN 1..6000 LOOP
    PERFORM pg_stat_clear_snapshot(), pg_sleep(0.01);
    IF EXISTS (SELECT FROM pg_stat_activity WHERE backend_type = 'parallel worker') THEN RETURN 1; END IF;
  END LOOP;
  RAISE 'no worker has started';
END $$;
CREATE FUNCTION held_up(serial int) RETURNS int LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
AS 'BEGIN RETURN test.await_worker(); END';
ALTER TABLE t SET (parallel_workers = 1);
CREATE INDEX t_held ON t USING alix ((CASE serial WHEN 1 THEN held_up(serial) ELSE serial END));
SELECT entries = (SELECT count(*) FROM t) AS has_every_row FROM alix_info('t_held');
DROP INDEX t_held;

-- An error in any process ends the build.
CALL refuse('CREATE INDEX ON t USING alix ((1 / (serial - 199999)))');

-- Progress, as the indexed expression sees it.
CREATE FUNCTION show_progress(serial int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RAISE NOTICE '%', (SELECT format('%s, over half done: %s', phase, blocks_done * 2 > blocks_total)
                     FROM pg_stat_progress_create_index WHERE pid = pg_backend_pid());
  RETURN serial;
END $$;
CREATE INDEX ON t USING alix (show_progress(serial)) WHERE serial = 190000;

-- Rows that the building transaction has itself inserted, updated in place and deleted.
CREATE TABLE own (k int, version int) WITH (fillfactor = 50);
INSERT INTO own SELECT g, 0 FROM generate_series(1, 1000) g;
UPDATE own SET k = -k WHERE k % 3 = 0;
BEGIN;
INSERT INTO own SELECT g, 0 FROM generate_series(1, 200) g;
UPDATE own SET version = 1 WHERE k % 5 = 0;
DELETE FROM own WHERE k % 7 = 0;
CREATE INDEX own_k ON own USING alix (k);
COMMIT;
SELECT agrees('own_k');
VACUUM FULL own;
SELECT agrees('own_k');
