-- The access method as the catalogs describe it, and installing and dropping the extension.
\set ECHO none
\i sql/include/setup.sql

SELECT opcname, opfname, opcdefault, amvalidate(c.oid)
FROM pg_opclass c JOIN pg_opfamily f ON f.oid = opcfamily JOIN pg_am a ON a.oid = opcmethod
WHERE amname = 'alix' ORDER BY opcname;

-- Each family has exactly btree's operators.
SELECT opfname, count(*) AS operators, bool_and(methods = '{alix, btree}') AS is_as_btree
FROM (SELECT opfname, array_agg(amname ORDER BY amname) AS methods
      FROM pg_amop JOIN pg_opfamily f ON f.oid = amopfamily JOIN pg_am a ON a.oid = amopmethod
      WHERE amname IN ('alix', 'btree') AND opfname IN ('integer_ops', 'float_ops', 'datetime_ops')
      GROUP BY opfname, amopopr, amopstrategy) operators
GROUP BY opfname ORDER BY opfname;

CREATE OPERATOR CLASS incomplete_ops FOR TYPE int4 USING alix AS OPERATOR 1 >;
SELECT amvalidate(oid) FROM pg_opclass WHERE opcname = 'incomplete_ops';
DROP OPERATOR FAMILY incomplete_ops USING alix;

CREATE TABLE t (k int);
CREATE INDEX plain ON t USING alix (k);
CREATE INDEX reversed ON t USING alix (k DESC) WITH (size_weight = 0.8, model = spline) WHERE k > 0;
CREATE INDEX btree ON t (k);
SELECT pg_get_indexdef('reversed'::regclass);

SELECT property, pg_indexam_has_property(oid, property)
FROM pg_am, unnest('{can_order, can_exclude, can_multi_col, can_include}'::text[]) property
WHERE amname = 'alix';
SELECT property, pg_index_has_property('plain', property) AS plain,
       pg_index_has_property('btree', property) AS btree
FROM unnest('{clusterable, index_scan, bitmap_scan, backward_scan}'::text[]) property;
SELECT property, pg_index_column_has_property('plain', 1, property) AS plain,
       pg_index_column_has_property('btree', 1, property) AS btree,
       pg_index_column_has_property('reversed', 1, property) AS reversed
FROM unnest('{asc, desc, nulls_first, nulls_last, orderable, distance_orderable, returnable,
              search_array, search_nulls}'::text[]) property;

-- Dropping the extension takes its indexes, and leaves nothing behind.
BEGIN;
CREATE TABLE known AS SELECT indexrelid FROM pg_index JOIN pg_class c ON c.oid = indexrelid
  WHERE relam = (SELECT oid FROM pg_am WHERE amname = 'alix');
SAVEPOINT installed;
\set VERBOSITY sqlstate
DROP EXTENSION alix;
\set VERBOSITY default
ROLLBACK TO installed;
SET LOCAL client_min_messages = warning;
DROP EXTENSION alix CASCADE;
SELECT (SELECT count(*) FROM pg_index JOIN known USING (indexrelid)) AS indexes,
       (SELECT count(*) FROM pg_proc WHERE proname LIKE 'alix\_%') AS functions,
       (SELECT count(*) FROM pg_opfamily WHERE opfmethod NOT IN (SELECT oid FROM pg_am)) AS families;

-- It can be installed again, in another schema.
CREATE SCHEMA elsewhere;
CREATE EXTENSION alix SCHEMA elsewhere;
INSERT INTO t SELECT generate_series(1, 100);
CREATE INDEX again ON t USING alix ((-k));
SET LOCAL enable_seqscan = off;
SELECT same_rows('SELECT k FROM t WHERE -k > -50::int8 ORDER BY -k', 'using again');
ROLLBACK;
