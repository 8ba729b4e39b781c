-- A connection's cache keeps to its setting, however many indexes and nodes it meets.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE parts (k int8) PARTITION BY HASH (k);
DO $$
BEGIN
  FOR part IN 0..39 LOOP
    EXECUTE format('CREATE TABLE part_%s PARTITION OF parts FOR VALUES WITH (MODULUS 40, REMAINDER %1$s)', part);
  END LOOP;
END $$;
INSERT INTO parts SELECT generate_series(1, 12000);
CREATE INDEX ON parts USING alix (k) WITH (max_node_entries = 8);
VACUUM ANALYZE parts;

SET enable_seqscan = off;
CREATE VIEW cache AS
SELECT total_bytes / pg_size_bytes(current_setting('alix.cache_size'))::float8 BETWEEN 0.5 AND 1 AS is_full_within_bounds
FROM pg_backend_memory_contexts WHERE name = 'alix cache';
PREPARE probes AS
SELECT count(*), sum(k) FROM generate_series(0, 12001) wanted, LATERAL (SELECT k FROM parts WHERE k = wanted OFFSET 0) found;

SET alix.cache_size = '1MB';
EXECUTE probes;
TABLE cache;
SET alix.cache_size = '256kB';
EXECUTE probes;
TABLE cache;
SELECT count(*), sum(k) FROM generate_series(1, 12000) k;

DROP VIEW cache;
DROP TABLE parts;
