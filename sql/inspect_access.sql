-- Who may call the diagnostic functions, and on what.
CREATE SCHEMA inspect_access;
SET search_path = inspect_access, public;
CREATE ROLE regress_alix_reader;
GRANT USAGE ON SCHEMA inspect_access TO regress_alix_reader;

CREATE FUNCTION outcome(call text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE 'SELECT count(*) FROM ' || call;
  RETURN 'ok';
EXCEPTION WHEN OTHERS THEN
  RETURN SQLSTATE;
END $$;
-- The distinct outcomes of all the functions that take an alix index.
CREATE FUNCTION on_index(index regclass) RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(DISTINCT outcome(format(call, index::oid)), ' ')
  FROM unnest(ARRAY['alix_info(%s)', 'alix_models(%s)', 'alix_check(%s)', 'alix_check(%s, true)',
                    'alix_plot(%s)']) call $$;

CREATE TABLE t AS SELECT g AS k, g AS secret, 'x' AS note FROM generate_series(1, 100) g;
CREATE INDEX plain ON t USING alix (k);
CREATE INDEX partial ON t USING alix (k) WHERE secret > 50;
CREATE INDEX expression ON t USING alix ((k + secret));
CREATE INDEX whole_row ON t USING alix (num_nulls(t));
CREATE INDEX btree ON t (k);
CREATE VIEW outcomes AS
SELECT on_index('plain') AS plain, on_index('partial') AS partial,
       on_index('expression') AS expression, on_index('whole_row') AS whole_row,
       outcome($$alix_estimate('t', 'k')$$) AS k, outcome($$alix_estimate('t', 'secret')$$) AS secret,
       outcome($$alix_estimate('btree')$$) AS btree,
       (SELECT count(*) FROM alix_candidates() WHERE table_name = 't'::regclass) AS candidates;
GRANT SELECT ON outcomes TO regress_alix_reader;
\set as_reader 'SET ROLE regress_alix_reader; TABLE outcomes; RESET ROLE;'

GRANT INSERT, UPDATE, DELETE ON t TO regress_alix_reader;
:as_reader
GRANT SELECT (k) ON t TO regress_alix_reader;
:as_reader
GRANT SELECT (secret) ON t TO regress_alix_reader;
:as_reader
GRANT SELECT ON t TO regress_alix_reader;
:as_reader
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
CREATE POLICY few ON t USING (k < 10);
:as_reader
SET row_security = off;
:as_reader
RESET row_security;
ALTER TABLE t OWNER TO regress_alix_reader;
:as_reader
ALTER TABLE t FORCE ROW LEVEL SECURITY;
:as_reader
ALTER ROLE regress_alix_reader BYPASSRLS;
:as_reader

-- Relations of the wrong kind, or in the wrong state.
CREATE SEQUENCE sequence;
CREATE TABLE parted (k int) PARTITION BY RANGE (k);
CREATE INDEX parted_k ON parted USING alix (k);
CREATE INDEX two_columns ON t (k, secret);
CREATE INDEX on_text ON t (note);
\set VERBOSITY sqlstate
CREATE INDEX CONCURRENTLY failed ON t USING alix ((1 / (k - 50)));
\set VERBOSITY default
SELECT name, on_index(name), outcome(format('alix_estimate(%L, ''k'')', name)) AS as_table,
       outcome(format('alix_estimate(%L)', name)) AS as_btree
FROM unnest('{t,outcomes,sequence,parted,parted_k,plain,failed,btree,two_columns,on_text,4294967295}'
            ::regclass[]) name;
SELECT alix_info('btree');
SELECT alix_info('parted_k');
SELECT alix_check('failed');
SELECT alix_estimate('t', 'note');
SELECT alix_estimate('t', 'absent');
SELECT alix_estimate('t', 'ctid');
SELECT alix_info(NULL), alix_plot(NULL), alix_estimate('t', NULL), alix_check('plain', NULL) IS NULL;

-- Every function has a comment, and works from another schema under a hostile search_path.
SELECT proname FROM pg_proc WHERE proname LIKE 'alix\_%' AND obj_description(oid, 'pg_proc') IS NULL;
BEGIN;
CREATE SCHEMA "Else where";
ALTER EXTENSION alix SET SCHEMA "Else where";
CREATE FUNCTION format(text, regnamespace) RETURNS text LANGUAGE sql AS 'SELECT (1 / 0)::text';
CREATE TEMP TABLE pg_index ();
SET search_path = pg_temp, inspect_access, pg_catalog;
SELECT statement FROM "Else where".alix_candidates() WHERE table_name = 't'::regclass;
SELECT entries FROM "Else where".alix_info('plain');
ROLLBACK;

SET client_min_messages = warning;
DROP SCHEMA inspect_access CASCADE;
DROP ROLE regress_alix_reader;
