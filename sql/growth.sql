-- Indexes that grow and shrink in awkward patterns, and what VACUUM gives back.
\set ECHO none
\i sql/include/setup.sql

-- Appending to an empty index keeps it as shallow, and nearly as small, as a build would.
CREATE TABLE appended (k int8);
CREATE INDEX appended_k ON appended USING alix (k);
INSERT INTO appended SELECT g * 1000 + random() * 900 FROM generate_series(1::int8, 100000) g;
SELECT height, pg_relation_size('appended_k') AS grown FROM alix_info('appended_k') \gset
SELECT finds_all('appended_k');
REINDEX INDEX appended_k;
SELECT :height = height AS is_as_shallow, :grown < 1.25 * pg_relation_size('appended_k') AS is_as_small
FROM alix_info('appended_k');

-- Clusters at the powers of two, built in bulk and then grown from the top down.
CREATE TABLE powers AS
SELECT (1::int8 << p) + g AS k FROM generate_series(0, 62) p, generate_series(1, 200) g;
CREATE INDEX powers_k ON powers USING alix (k);
SELECT height, finds_all('powers_k') FROM alix_info('powers_k');
INSERT INTO powers SELECT -k FROM powers ORDER BY k;
SELECT height, finds_all('powers_k'), agrees('powers_k') FROM alix_info('powers_k');

-- A queue: append, delete the oldest, VACUUM.
CREATE TABLE queue (k int8);
CREATE INDEX queue_k ON queue USING alix (k) WITH (max_node_entries = 16);
CREATE TABLE sizes (round int, bytes int8);
CREATE PROCEDURE advance(round int) LANGUAGE sql AS $$
  INSERT INTO queue SELECT round * 1000 + g FROM generate_series(0, 999) g;
  DELETE FROM queue WHERE k < (round - 1) * 1000;
  INSERT INTO sizes VALUES (round, pg_relation_size('queue_k')) $$;
\set ECHO none
SELECT format('CALL advance(%s)', round), 'VACUUM queue' FROM generate_series(1, 40) round \gexec
\set ECHO all
SELECT count(*) AS rounds, max(bytes) < 1.1 * max(bytes) FILTER (WHERE round <= 10) AS levels_off,
       agrees('queue_k') FROM sizes;

-- Emptied altogether, its pages serve keys from elsewhere.
DELETE FROM queue;
VACUUM queue;
SELECT entries, free_pages > 100 AS has_free_pages, agrees('queue_k') FROM alix_info('queue_k');
INSERT INTO queue SELECT -g FROM generate_series(1, 1000) g;
SELECT pg_relation_size('queue_k') = max(bytes) AS has_not_grown, agrees('queue_k') FROM sizes;

-- Parallel VACUUM of three indexes, first with rows to remove and then without.
CREATE TABLE triple AS
SELECT g AS k, random() AS f, date '2020-01-01' + g % 700 AS d FROM generate_series(1, 4000) g;
CREATE INDEX triple_k ON triple USING alix (k) WITH (max_node_entries = 16);
CREATE INDEX triple_f ON triple USING alix (f);
CREATE INDEX triple_d ON triple USING alix (d);
DELETE FROM triple WHERE k % 3 = 0 OR k > 3000;
SET min_parallel_index_scan_size = 0;
VACUUM (PARALLEL 2) triple;
SELECT relname, reltuples, relpages * 8192 = pg_relation_size(oid) AS has_true_size,
       (alix_info(oid)).entries, agrees(oid)
FROM pg_class WHERE oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'triple'::regclass)
ORDER BY relname;
INSERT INTO triple SELECT * FROM triple;
VACUUM (PARALLEL 2) triple;
SELECT agrees('triple_k'), agrees('triple_f'), agrees('triple_d');

-- Updates that leave the key alone, with no VACUUM: dead versions make way before leaves split.
CREATE TABLE versions AS SELECT hashint4(g) AS k, g AS id, 0 AS version FROM generate_series(1, 3000) g;
CREATE INDEX ON versions (version);
CREATE INDEX versions_k ON versions USING alix (k);
DO $$
BEGIN
  FOR round IN 1..120 LOOP
    UPDATE versions SET version = version + 1 WHERE id % 10 = round % 10;
    COMMIT;
  END LOOP;
END $$;
SELECT entries < 13 * 3000 / 2 AS has_pruned, finds_all('versions_k'), agrees('versions_k')
FROM alix_info('versions_k');
