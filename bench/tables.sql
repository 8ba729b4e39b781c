-- The tables that the workloads and the pgbench scripts run on.

CREATE FUNCTION normal() RETURNS float8 LANGUAGE sql
  RETURN sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random());

-- Each key is an expression of the row number i and the number of rows n.
CREATE TABLE generators (name text PRIMARY KEY, key text);
INSERT INTO generators VALUES
  ('serial', $$ i $$),
  ('gappy', $$ (sum(1 + floor(random() * CASE WHEN random() < 0.01 THEN 1000 ELSE 2 END)::int4)
                OVER (ROWS UNBOUNDED PRECEDING))::int8 $$),
  ('jittered', $$ to_timestamp(1.6e9::float8 + i + random()) $$),
  ('lognormal', $$ least(1e12 * exp(2 * normal()), 9e18)::int8 $$),
  ('lognormal_float', $$ exp(2 * normal()) $$),
  ('random', $$ hashint8extended(i, 0) $$),
  ('zipf', $$ floor(n::float8 ^ random())::int8 $$),
  ('decimal', $$ round(100 * exp(4 + 1.5 * normal())) / 100 $$);

-- Creates t (k, v). After the generator's name, +sorted or +shuffled orders the heap, and +varying
-- gives its rows varying widths.
CREATE PROCEDURE generate_column(spec text, n int8) LANGUAGE plpgsql AS $$
DECLARE
  words text[] := string_to_array(spec, '+');
  key text := (SELECT g.key FROM generators g WHERE name = words[1]);
BEGIN
  IF key IS NULL OR NOT words[2:] <@ '{sorted, shuffled, varying}' THEN
    RAISE 'there is no column "%"', spec USING ERRCODE = 'invalid_parameter_value', HINT = format(
      'Choose from %s, each with an optional +sorted, +shuffled or +varying.',
      (SELECT string_agg(name, ', ') FROM generators));
  END IF;
  PERFORM setseed(0);
  EXECUTE format(
    'CREATE TABLE t AS SELECT %s AS k, i::int4 AS v %s
     FROM (SELECT generate_series(1, %3$s::int8) AS i, %3$s AS n) numbers %s',
    key, CASE WHEN 'varying' = ANY (words) THEN ', repeat(''x'', (80 * random())::int4) AS pad' END,
    n, CASE WHEN 'sorted' = ANY (words) THEN 'ORDER BY k'
            WHEN 'shuffled' = ANY (words) THEN 'ORDER BY random()' END);
END $$;

-- Creates `target` (n, k): about `wanted` keys of `source`, numbered from 1 in random order. A key
-- repeats only if the source is smaller than that, so heavy duplicates cannot blow up a join.
CREATE PROCEDURE draw_keys(source regclass, target name, wanted int8) LANGUAGE plpgsql AS $$
DECLARE
  available float8;
BEGIN
  EXECUTE format('SELECT count(k) FROM %s', source) INTO available;
  PERFORM setseed(0);
  EXECUTE format(
    'CREATE TABLE public.%I AS SELECT row_number() OVER (ORDER BY random())::int4 AS n, k
     FROM (SELECT DISTINCT k FROM %s TABLESAMPLE BERNOULLI (%s) REPEATABLE (0)
           WHERE k IS NOT NULL) keys, generate_series(1, %s)',
    target, source, least(100, 100 * wanted / available), greatest(1, floor(wanted / available)));
  EXECUTE format('ANALYZE %I', target);
END $$;

-- Creates probes (n, k) and batches (n, keys), of 100 probes each, from t.
CREATE PROCEDURE draw_probes(wanted int8 DEFAULT 200000) LANGUAGE plpgsql AS $$
BEGIN
  CALL draw_keys('t', 'probes', wanted);
  CREATE TABLE public.batches AS
    SELECT (n + 99) / 100 AS n, array_agg(k) AS keys FROM probes GROUP BY 1;
  ALTER TABLE probes ADD PRIMARY KEY (n) INCLUDE (k);
  ALTER TABLE batches ADD PRIMARY KEY (n);
  ANALYZE batches;
END $$;

-- The query for feed's rows between two fractions of its length. It reads no others.
CREATE FUNCTION slice(first float8, last float8) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  total float8 := (SELECT reltuples FROM pg_class WHERE oid = 'feed'::regclass);
  per_page int8 := (SELECT count(*) FROM feed WHERE ctid < '(1,0)');
  low int8 := first * total;
  high int8 := last * total;
BEGIN
  RETURN format('SELECT k FROM feed WHERE ctid > ''(%s,%s)'' AND ctid <= ''(%s,%s)''',
                low / per_page, low % per_page, high / per_page, high % per_page);
END $$;
