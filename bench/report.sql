-- The samples, their summary and its chart. Every value is a cost: a ratio above 1 favours alix.

CREATE TABLE samples (
  id serial, keys text, loaded bool, rows int8, measure text, unit text, summed bool, rival text,
  method text, turn int4, value float8);

-- The ratios to reach on loaded columns, on generated ones from 10M rows, and on all (NULL).
-- Where there is none, alix must not lose to btree.
CREATE TABLE targets (measure text, kind text, ratio numeric);
INSERT INTO targets VALUES
  ('size', 'serial', 40), ('size', 'jittered', 7), ('size', 'lognormal', 3),
  ('size', 'random', 2.1), ('size', 'loaded', 3), ('probe', 'loaded', 2.5),
  ('churn_size', NULL, 1.5), ('insert_random_wal', NULL, 0.8), ('insert_ascending_wal', NULL, 0.8),
  ('unique_wal', NULL, 0.8),
  ('grown_ascending_size', NULL, 0.8), ('grown_ascending_probe', NULL, 0.8),
  ('grown_random_size', NULL, 0.67), ('grown_random_probe', NULL, 0.67);
INSERT INTO targets
SELECT measure, kind, ratio
FROM unnest('{serial, jittered, lognormal, random}'::text[]) kind, (VALUES
  ('probe', 3.5), ('probe_heap', 2.3), ('any', 4.5), ('range_count', 1.4),
  ('hundred', 2), ('point', 1.05), ('build', 3), ('build_64mb', 2),
  ('insert_random', 2), ('insert_random_size', 2), ('insert_random_probe', 3),
  ('insert_ascending', 1.3), ('insert_ascending_size', 2), ('insert_ascending_probe', 3)
) t (measure, ratio);

-- The median, or the total where the turns are batches of one job.
CREATE FUNCTION typical(sample float8[], summed bool) RETURNS float8 LANGUAGE sql
  RETURN (SELECT CASE WHEN summed THEN sum(x) ELSE percentile_cont(0.5) WITHIN GROUP (ORDER BY x) END
          FROM unnest(sample) x);

CREATE FUNCTION rounded(x float8) RETURNS numeric LANGUAGE sql
  RETURN round(x::numeric, greatest(0, 2 - floor(log(nullif(x, 0)))::int4));

CREATE VIEW results AS
WITH turns AS (
  SELECT a.*, b.value AS rival_value, b.value / nullif(a.value, 0) AS ratio
  FROM samples a JOIN samples b USING (keys, rows, measure, rival, turn)
  WHERE a.method = 'alix' AND b.method = rival
), measures AS (
  SELECT min(id) AS id, keys, loaded, rows, measure, unit, rival,
         typical(array_agg(value), summed) AS alix,
         typical(array_agg(rival_value), summed) AS other,
         CASE WHEN summed THEN sum(rival_value) / nullif(sum(value), 0)
              ELSE typical(array_agg(ratio), false) END AS ratio,
         min(ratio) AS low, max(ratio) AS high
  FROM turns GROUP BY keys, loaded, rows, measure, unit, rival, summed
)
SELECT id, keys, loaded, rows, m.measure, unit, rounded(alix) AS alix, rival,
       rounded(other) AS rival_value, rounded(m.ratio) AS ratio, rounded(low) AS low,
       rounded(high) AS high, target,
       CASE WHEN m.ratio >= target THEN 'met' WHEN target = 1 AND high >= 1 THEN 'tie'
            WHEN m.ratio < target THEN 'MISSED' END AS verdict
FROM measures m, LATERAL (
  SELECT coalesce(
    (SELECT t.ratio FROM targets t WHERE t.measure = m.measure AND rival IN ('btree', 'rebuilt')
       AND (kind IS NULL OR kind = CASE WHEN loaded THEN 'loaded' WHEN rows >= 1e7 THEN keys END)),
    CASE WHEN rival = 'btree' THEN 1 END) AS target) t;

-- The horizontal position of a ratio: a logarithmic axis from 1/4 to 64.
CREATE FUNCTION chart_x(ratio numeric) RETURNS numeric LANGUAGE sql
  RETURN round(260 + 60 * log(2, 4 * least(greatest(ratio, 0.25), 64)), 1);

-- One column's results as SVG. Names hold no markup: the harness keeps only plain characters.
CREATE FUNCTION chart(column_name text, column_rows int8) RETURNS text LANGUAGE sql AS $$
  WITH bars AS (
    SELECT *, 50 + 20 * row_number() OVER (ORDER BY id) AS y
    FROM results WHERE keys = column_name AND rows = column_rows AND ratio IS NOT NULL
  ), size AS (SELECT max(y) + 14 AS bottom FROM bars)
  SELECT concat_ws(E'\n',
    format('<svg xmlns="http://www.w3.org/2000/svg" width="800" height="%s" font-size="12" '
           'font-family="sans-serif"><rect width="100%%" height="100%%" fill="white"/>', bottom + 26),
    format('<text x="10" y="22" font-size="15" font-weight="bold">%s, %s rows</text>',
           column_name, to_char(column_rows, 'FM999,999,999,999')),
    '<text x="10" y="42" fill="#555">The rival''s cost over alix''s: right of 1x, alix wins. '
    'Lines span the turns; diamonds are targets; orange is a miss.</text>',
    (SELECT string_agg(format(
       '<path d="M%1$s 56V%2$s" stroke="%3$s"/><text x="%1$s" y="%4$s" text-anchor="middle">%5$sx</text>',
       chart_x(tick), bottom, CASE tick WHEN 1 THEN '#333' ELSE '#ddd' END, bottom + 16, tick), E'\n')
     FROM unnest('{0.25, 0.5, 1, 2, 4, 8, 16, 32, 64}'::numeric[]) tick),
    (SELECT string_agg(format(
       '<g transform="translate(0 %s)"><text x="250" y="4" text-anchor="end">%s vs %s</text>'
       '<path d="M%s 0H%s" stroke="%s" stroke-width="13"/><path d="M%s 0H%s" stroke="#222"/>'
       '<text x="790" y="4" text-anchor="end">%sx</text>%s</g>',
       y, measure, rival, chart_x(1), chart_x(ratio),
       CASE verdict WHEN 'MISSED' THEN '#e08a3c' ELSE '#6aa5d6' END, chart_x(low), chart_x(high),
       ratio, CASE WHEN target <> 1 THEN format('<path d="M%s -5l4 5-4 5-4-5z"/>', chart_x(target)) END),
       E'\n' ORDER BY id) FROM bars),
    '</svg>')
  FROM size
$$;
