-- Columns that call for each leaf encoding, built in bulk and grown by inserts.
\set ECHO none
\i sql/include/setup.sql

-- `bytes` bounds the size of an entry, to show that the encoding is in use.
CREATE TABLE shapes (name text, type regtype, key text, padding text, bytes numeric);
INSERT INTO shapes VALUES
  ('serial', 'int8', 'g', '0', 2),
  ('uneven_rows', 'int8', 'g', 'random() ^ 3 * 300', 2),
  ('one_key', 'int4', '7', '0', 2),
  ('long_runs', 'int2', 'random() * 9', '0', 3),
  ('short_runs', 'int8', 'hashint8extended((random() * 500)::int8, 0)', '0', 6),
  ('minutes', 'timestamptz',
   $$timestamptz '2020-01-01' + floor(random() * 5e5) * interval '1 minute'$$, '0', 6),
  ('jittered', 'timestamptz', 'to_timestamp(1.6e9::float8 + g + random())', '0', 4),
  ('huge_divisor', 'int8', '(floor(random() * 18000) - 9000)::int8 * 1000000000000037', '0', 6),
  ('prices', 'float8', 'round((random() * 2000 - 1000)::numeric, 2)', '0', 6),
  ('prices_float4', 'float4', 'round((random() * 2000 - 1000)::numeric, 2)', '0', 6),
  ('mostly_decimal', 'float8', $$CASE WHEN g % 400 = 0 THEN '-0' WHEN g % 50 = 0 THEN random() - 0.5
                                 ELSE round((random() - 0.5)::numeric, 5)::float8 END$$, '0', 6),
  ('mostly_decimal_float4', 'float4', $$CASE WHEN g % 400 = 0 THEN 'NaN' WHEN g % 50 = 0 THEN random()
                                        ELSE round(random()::numeric, 4)::float8 END$$, '0', 6),
  ('outliers', 'int8', 'CASE WHEN g % 300 = 0 THEN hashint8extended(g, 0) ELSE g END', '0', 2),
  ('random_bits', 'int8', 'hashint8extended(g, 1)', '0', 14);

CREATE FUNCTION fill(s shapes, first int, last int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('INSERT INTO %s SELECT %s, repeat(''x'', (%s)::int) FROM generate_series(%s, %s) g',
                 s.name, s.key, s.padding, first, last);
END $$;

DO $$
DECLARE
  s shapes;
BEGIN
  FOR s IN SELECT * FROM shapes LOOP
    EXECUTE format('CREATE TABLE %s (k %s, padding text)', s.name, s.type);
    PERFORM fill(s, 1, 20000);
    EXECUTE format('CREATE INDEX %1$s_k ON %1$s USING alix (k)', s.name);
  END LOOP;
END $$;
SELECT string_agg(name, ', ') AS heaps FROM shapes \gset

SELECT name, finds_all(index), (alix_info(index)).bytes_per_entry < bytes AS is_packed
FROM shapes, CAST(name || '_k' AS regclass) index;

-- Rows move far from their neighbours, others go, and new ones fill the holes and the tails.
DO $$
DECLARE
  name text;
BEGIN
  FOR name IN SELECT s.name FROM shapes s LOOP
    EXECUTE format('UPDATE %s SET padding = repeat(''y'', 400) WHERE random() < 0.02', name);
    EXECUTE format('DELETE FROM %s WHERE random() < 0.05 OR ctid BETWEEN ''(5,1)'' AND ''(20,1)''', name);
  END LOOP;
END $$;
VACUUM :heaps;
SELECT count(fill(s, 20001, 24000)) FROM shapes s;
SELECT name, finds_all(index), agrees(index, 4) FROM shapes, CAST(name || '_k' AS regclass) index;

-- A build now meets the moved rows.
REINDEX TABLE serial;
REINDEX TABLE uneven_rows;
SELECT finds_all('serial_k'), finds_all('uneven_rows_k');
