-- The supported types, and awkward values of each as text.

-- `step` moves $1 to its neighbour in the direction $2. `spread` turns r, from -1 to 1, into a key.
CREATE VIEW key_types (type, family, step, spread, edges) AS VALUES
  ('int2'::regtype, 'integer', '$1 + $2', 'r * 32767', '{-32768, -32767, -1, 0, 1, 32766, 32767}'::text[]),
  ('int4', 'integer', '$1 + $2', 'r * 2147483647',
   '{-2147483648, -2147483647, -32769, -1, 0, 32768, 2147483646, 2147483647}'),
  ('int8', 'integer', '$1 + $2', '(r * 9.2e18)::int8 + (random() * 999)::int',
   '{-9223372036854775808, -9223372036854775807, -2147483649, -1, 0, 2147483648,
     9007199254740992, 9007199254740993, 9223372036854775806, 9223372036854775807}'),
  ('float4', 'float', '$1 * (1 + $2 * 1e-7)', 'sign(r) * 10 ^ (abs(r) * 70 - 35)',
   '{-Infinity, -3.4028235e38, -1e-45, -0, 0, 1e-45, 1.1754944e-38, 0.1, 16777216, 3.4028235e38,
     Infinity, -NaN, NaN}'),
  ('float8', 'float', '$1 * (1 + $2 * 2e-16)', 'sign(r) * 10 ^ (abs(r) * 600 - 300)',
   '{-Infinity, -1.7976931348623157e308, -1e39, -5e-324, -0, 0, 5e-324, 2.2250738585072014e-308,
     1e-46, 0.1, 16777217, 1e39, 1.7976931348623157e308, Infinity, -NaN, NaN}'),
  ('date', 'datetime', '$1 + $2', $$date '2000-01-01' + (r * 2e6)::int$$,
   '{-infinity, 4714-11-24 BC, 1999-12-31, 2000-01-01, 294276-12-31, 294277-01-01, 5874897-12-31,
     infinity}'),
  ('timestamp', 'datetime', $$$1 + $2 * interval '1 us'$$,
   $$timestamp '2000-01-01' + r * interval '2000000 days'$$,
   '{-infinity, 4714-11-24 00:00 BC, 1999-12-31 23:59:59.999999, 2000-01-01, 294276-12-31,
     294276-12-31 23:59:59.999999, infinity}'),
  ('timestamptz', 'datetime', $$$1 + $2 * interval '1 us'$$,
   $$timestamptz '2000-01-01 00:00Z' + r * interval '2000000 days'$$,
   '{-infinity, 4714-11-24 00:00Z BC, 1999-12-31 23:59:59.999999Z, 2000-01-01 00:00Z,
     294276-12-31 00:00Z, 294276-12-31 23:59:59.999999Z, infinity}');

-- The values, and those next to them that the type can hold.
CREATE FUNCTION with_neighbours(key_type regtype, keys text[]) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
  query text := (SELECT format('SELECT (%s)::%s::text', replace(step, '$1', '$1::' || type), type)
                 FROM key_types WHERE type = key_type);
  key text;
  direction int;
  neighbour text;
BEGIN
  FOR key, direction IN SELECT * FROM unnest(keys) k, unnest('{-1, 1}'::int[]) d LOOP
    BEGIN
      EXECUTE query INTO neighbour USING key, direction;
      keys := keys || neighbour;
    EXCEPTION WHEN numeric_value_out_of_range OR datetime_field_overflow THEN NULL;
    END;
  END LOOP;
  RETURN keys;
END $$;

-- A query for random keys: a few NULLs and edges, some duplicates, a dense cluster and a wide spread.
CREATE FUNCTION random_keys(key_type regtype, count int) RETURNS text LANGUAGE sql AS $$
  SELECT format($q$
    SELECT CASE WHEN choice < 0.03 THEN NULL
                WHEN choice < 0.08 THEN (%1$L::%2$s[])[1 + floor(abs(r) * %3$s)]
                ELSE (%4$s)::%2$s END
    FROM (SELECT choice, CASE WHEN choice BETWEEN 0.1 AND 0.3 THEN round(r * 5) / 6
                              WHEN choice BETWEEN 0.3 AND 0.6 THEN 0.5 + r / 1000 ELSE r END
          FROM (SELECT random(), 2 * random() - 1 FROM generate_series(1, %5$s)) d (choice, r)
         ) d (choice, r)$q$, edges, type, cardinality(edges), spread, count)
  FROM key_types WHERE type = key_type $$;
