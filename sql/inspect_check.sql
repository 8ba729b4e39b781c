-- alix_check's comparison with the table. test/recovery/damage.pl covers damaged pages.
CREATE SCHEMA inspect_check;
SET search_path = inspect_check, public;

-- NULLs, HOT chains, dead rows, and partial and expression indexes raise no alarm.
CREATE TABLE t (k int8, note int) WITH (fillfactor = 50, autovacuum_enabled = off);
INSERT INTO t SELECT nullif(g % 500, 7), 0 FROM generate_series(1, 2000) g;
CREATE INDEX t_plain ON t USING alix (k DESC) WITH (max_node_entries = 16);
CREATE INDEX t_partial ON t USING alix (k) WHERE k % 2 = 0;
CREATE INDEX t_expression ON t USING alix (sqrt(k));
CREATE VIEW all_sound AS SELECT count(alix_check(indexrelid, true)) AS sound FROM pg_index
WHERE indrelid = 't'::regclass;
UPDATE t SET note = 1 WHERE k % 3 = 0;
UPDATE t SET k = k + 1 WHERE k % 5 = 0;
DELETE FROM t WHERE k % 7 = 0;
TABLE all_sound;
VACUUM t;
TABLE all_sound;

-- Nor does an index on a column that HOT updates changed, in the transaction that builds it.
BEGIN ISOLATION LEVEL REPEATABLE READ;
UPDATE t SET note = 2 WHERE k % 4 = 0;
CREATE INDEX t_note ON t USING alix (note);
SELECT indcheckxmin FROM pg_index WHERE indexrelid = 't_note'::regclass;
INSERT INTO t VALUES (0, 3);
TABLE all_sound;
COMMIT;

-- One missing row among many is found, also when the entries are sorted on disk.
CREATE TABLE big AS SELECT hashint4(g) AS k FROM generate_series(1, 150000) g;
CREATE INDEX big_k ON big USING alix (k);
SET maintenance_work_mem = '1MB';
SELECT alix_check('big_k', true);
UPDATE pg_index SET indisready = false WHERE indexrelid = 'big_k'::regclass;
INSERT INTO big SELECT k FROM big LIMIT 1;
UPDATE pg_index SET indisready = true WHERE indexrelid = 'big_k'::regclass;
SELECT alix_check('big_k');
\set VERBOSITY sqlstate
SELECT alix_check('big_k', true);
\set VERBOSITY default
RESET maintenance_work_mem;

-- So is a row under another key, a NULL under a value, and a row that the predicate now admits.
CREATE FUNCTION f(k int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN k; END';
CREATE TABLE small AS SELECT g AS k FROM generate_series(1, 5) g;
CREATE INDEX small_key ON small USING alix (f(k));
CREATE INDEX small_part ON small USING alix (k) WHERE f(k) > 3;
CREATE OR REPLACE FUNCTION f(k int) RETURNS int IMMUTABLE LANGUAGE plpgsql
  AS 'BEGIN RETURN CASE k WHEN 2 THEN 4 ELSE k END; END';
SELECT alix_check('small_key', true);
SELECT alix_check('small_part', true);
CREATE OR REPLACE FUNCTION f(k int) RETURNS int IMMUTABLE LANGUAGE plpgsql
  AS 'BEGIN RETURN nullif(k, 5); END';
SELECT alix_check('small_key', true);

-- The owner's functions run as the owner, with a fixed search_path, and leave nothing behind.
CREATE ROLE regress_alix_owner;
GRANT USAGE ON SCHEMA inspect_check TO regress_alix_owner;
ALTER TABLE small OWNER TO regress_alix_owner;
CREATE OR REPLACE FUNCTION f(k int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
  IF k = 1 THEN RAISE NOTICE 'as % with %', current_user, current_setting('search_path'); END IF;
  PERFORM set_config('application_name', 'changed', false);
  RETURN k;
END $$;
SELECT alix_check('small_key', true);
SELECT current_user = session_user AS same_user, current_setting('search_path') AS search_path,
       current_setting('application_name') <> 'changed' AS same_settings;
CREATE OR REPLACE FUNCTION f(k int) RETURNS int IMMUTABLE LANGUAGE plpgsql
  AS $$ BEGIN PERFORM set_config('role', session_user, false); RETURN k; END $$;
\set VERBOSITY sqlstate
SELECT alix_check('small_key', true);
SELECT current_user = session_user AS same_user;

SET client_min_messages = warning;
DROP SCHEMA inspect_check CASCADE;
DROP ROLE regress_alix_owner;
