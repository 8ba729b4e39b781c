-- alix_candidates lists the btrees that alix can replace, with statements that do so.
CREATE SCHEMA "Odd ""schema";
SET search_path = "Odd ""schema", public;
SET client_min_messages = warning;

CREATE TABLE "t; --" ("select" int8, "Price" float8, day date, id int PRIMARY KEY, code int UNIQUE,
                      seat int, replica int NOT NULL, note text, EXCLUDE (seat WITH =));
INSERT INTO "t; --"
SELECT g, hashint4(g), date '2020-01-01' + g / 100, g, g, g, g, 'it''s' FROM generate_series(1, 20000) g;
CREATE INDEX plain ON "t; --" ("select");
CREATE INDEX descending ON "t; --" ("Price" DESC NULLS LAST) WITH (fillfactor = 70);
CREATE INDEX partial ON "t; --" (day NULLS FIRST) WITH (deduplicate_items = on)
  WHERE note = 'it''s' AND day > '2020-02-03';
CREATE INDEX expression ON "t; --" (("select" * 2) DESC) WHERE id < 10000;
CREATE TABLE parted (k int) PARTITION BY RANGE (k);
CREATE TABLE part PARTITION OF parted DEFAULT;
CREATE INDEX ON parted (k);

-- These are left out, as are the constraints' indexes.
CREATE INDEX ON "t; --" (note);
CREATE INDEX ON "t; --" (id, code);
CREATE INDEX ON "t; --" (id) INCLUDE (code);
CREATE INDEX ON "t; --" USING hash (id);
CREATE UNIQUE INDEX identity ON "t; --" (replica);
ALTER TABLE "t; --" REPLICA IDENTITY USING INDEX identity;
CREATE UNIQUE INDEX referenced ON "t; --" (seat);
CREATE TABLE child (seat int REFERENCES "t; --" (seat));

CREATE VIEW listed AS
SELECT a.* FROM alix_candidates() WITH ORDINALITY a JOIN pg_class c ON c.oid = index_name
WHERE relnamespace = '"Odd ""schema"'::regnamespace ORDER BY ordinality;
SET DateStyle = 'SQL, DMY';
SELECT index_name, statement FROM listed;
SELECT bool_and(btree_bytes = pg_relation_size(index_name) AND saving_bytes = btree_bytes - alix_bytes)
         AS adds_up,
       array_agg(saving_bytes ORDER BY ordinality) = array_agg(saving_bytes ORDER BY saving_bytes DESC)
         AS largest_first
FROM listed;

-- Each statement makes a twin of its btree, of about the predicted size.
\set ECHO none
SELECT statement FROM listed \gexec
\set ECHO all
SELECT index_name, abs(pg_relation_size(a.indexrelid) - alix_bytes) <= 8192 + alix_bytes / 10 AS is_close
FROM listed JOIN pg_index b ON b.indexrelid = index_name
LEFT JOIN pg_index a ON pg_get_indexdef(a.indexrelid) LIKE '% USING alix %'
  AND (a.indrelid, a.indoption, pg_get_indexdef(a.indexrelid, 1, false)) =
      (b.indrelid, b.indoption, pg_get_indexdef(b.indexrelid, 1, false))
  AND pg_get_expr(a.indpred, a.indrelid) IS NOT DISTINCT FROM pg_get_expr(b.indpred, b.indrelid)
ORDER BY ordinality;

-- A unique index that backs no constraint is listed exactly where alix can be unique.
CREATE UNIQUE INDEX bare ON child (seat) NULLS NOT DISTINCT;
SELECT EXISTS (SELECT FROM listed WHERE statement LIKE 'CREATE UNIQUE % (seat) NULLS NOT DISTINCT;') =
       (current_setting('server_version_num')::int >= 180000) AS as_supported;

DROP SCHEMA "Odd ""schema" CASCADE;
