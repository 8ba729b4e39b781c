-- alix_plot draws what the index holds, as well-formed SVG of bounded size.
CREATE SCHEMA inspect_plot;
SET search_path = inspect_plot, public;
SET client_min_messages = warning;
SET DateStyle = ISO;

CREATE FUNCTION labels(svg text) RETURNS SETOF text LANGUAGE sql
  AS $$ SELECT m[1] FROM regexp_matches(svg, '<text [^>]*>([^<]*)</text>', 'g') m $$;
-- The curve, in shares of its panel.
CREATE FUNCTION curve(svg text) RETURNS TABLE (x numeric, y numeric) LANGUAGE sql AS $$
  SELECT (m[1]::numeric - 56) / 420, (492 - m[2]::numeric) / 400
  FROM regexp_matches(substring(svg, 'points="([^"]*)"'), '(\S+),(\S+)', 'g') m $$;
-- Only our own elements and references, and only numbers as coordinates.
CREATE FUNCTION is_plain(svg text) RETURNS bool LANGUAGE sql AS $$
  SELECT svg ~ ('^<svg [^<>]*>\n(<path d="[MhvHz0-9. ]+" fill="#\w+"/>\n|'
                '<polyline [^<>]* points="[0-9., ]+"/>\n|'
                '<text [^<>]*>([ -%(-;=?-~]|&#\d+;)*</text>\n)*</svg>$') $$;

CREATE TABLE squares AS SELECT g::int8 * g AS k FROM generate_series(0, 20000) g;
CREATE INDEX "<script>&""'é" ON squares USING alix (k) WITH (model = spline, max_node_entries = 100);
SELECT alix_plot('"<script>&""''é"') AS svg \gset
SELECT is_plain(:'svg'), length(:'svg') < 65536 AS is_small;
SELECT label FROM labels(:'svg') label WHERE label ~ '&|[a-z] \d+%|^400000000$';
SELECT count(*) AS points, max(abs(x - y * y)) < 0.001 AS is_square_root FROM curve(:'svg');

DO $$ BEGIN EXECUTE format('CREATE INDEX %I ON squares USING alix (k)', E'a\x01b'); END $$;
SELECT labels(alix_plot(E'"a\x01b"')) LIMIT 1;

-- Keys that have no place on an axis leave their share of the height empty.
CREATE FUNCTION try(type text, keys text, OUT is_plain bool, OUT x text, OUT y text, OUT axis text)
LANGUAGE plpgsql AS $$
DECLARE
  svg text;
BEGIN
  EXECUTE format('CREATE TABLE t AS SELECT unnest(%L::%s[]) AS k', keys, type);
  CREATE INDEX t_k ON t USING alix (k);
  svg := alix_plot('t_k'::text::regclass);
  is_plain := is_plain(svg);
  SELECT round(min(c.x), 1) || '-' || round(max(c.x), 1), round(min(c.y), 1) || '-' || round(max(c.y), 1)
  INTO x, y FROM curve(svg) c;
  axis := array_to_string((ARRAY(SELECT labels(svg)))[9 : CASE WHEN x IS NULL THEN 9 ELSE 10 END], ' to ');
  DROP TABLE t;
END $$;
SELECT type, keys, t.* FROM (VALUES
  ('int4', '{}'), ('int4', '{NULL}'), ('int2', '{5}'), ('int4', '{1,2,NULL,NULL}'),
  ('int8', '{-9223372036854775808,9223372036854775807}'),
  ('int8', '{9007199254740992,9007199254740993}'),
  ('float8', '{-1.7e308,1.7e308}'), ('float8', '{-0,0}'), ('float8', '{NaN}'),
  ('float4', '{-Infinity,0.1,0.2,Infinity,NaN}'),
  ('date', '{-infinity,2020-01-01,2021-01-01,2022-01-01,infinity}'),
  ('timestamp', '{-infinity,infinity}')) c (type, keys), try(type, keys) t;

DROP SCHEMA inspect_plot CASCADE;
