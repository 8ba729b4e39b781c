-- Keys lie between 0 and 1,000,000. `tiny` has NULLs and long runs of duplicates, and nodes so
-- small that the tree is deep and always changing. `plain` has default nodes. `version` is indexed
-- only so that changing it rules out a HOT update.
CREATE TABLE items (tiny int8, plain float8, code int4, version int4 DEFAULT 0,
  note int4 DEFAULT 0);

-- Rows around a place in the key space, in the order of their codes so that writers cannot
-- deadlock.
CREATE PROCEDURE add_items(seed int8, count int4) LANGUAGE sql AS $$
  INSERT INTO items (tiny, plain, code)
  SELECT CASE scatter(seed + 1, 20)
           WHEN 0 THEN NULL
           WHEN 1 THEN place / 50000 * 50000
           WHEN 2 THEN place / 50000 * 50000
           WHEN 3 THEN place + i
           WHEN 4 THEN place - i
           WHEN 5 THEN scatter(seed + i, 1000000)
           ELSE place + scatter(seed + i, 1000)
         END,
         CASE scatter(seed + 2, 4)
           WHEN 0 THEN place + i / 100.0
           WHEN 1 THEN place + i / 10
           ELSE scatter(seed - i, 1000000000000000) / 1e9
         END,
         scatter(seed + 3, 1000) * 1000 + i
  FROM scatter(seed, 1000000) place, generate_series(1, count) i
  ON CONFLICT DO NOTHING
$$;

CREATE INDEX tiny ON items USING alix (tiny) WITH (max_node_entries = 8);
CREATE INDEX plain ON items USING alix (plain);
CREATE :unique INDEX code ON items USING alix (code) WITH (max_node_entries = 16);
CREATE INDEX version ON items (version);

SELECT format('CALL add_items(%s, 100)', :seed + 1000 * i) FROM generate_series(1, 100) i \gexec
ANALYZE items;
