-- Every operator between two types of a family, against a sequential scan.
\set ECHO none
\i sql/include/setup.sql

-- For each type a table named after it, which serves both as the indexed column and as probes.
DO $$
DECLARE
  t record;
BEGIN
  FOR t IN SELECT *, typname FROM key_types JOIN pg_type ON oid = type LOOP
    EXECUTE format('CREATE TABLE %s_keys AS SELECT DISTINCT ON (v) v::%s AS k FROM unnest($1) v',
                   t.typname, t.type) USING with_neighbours(t.type, t.edges) || NULL::text;
    EXECUTE format('CREATE INDEX %1$s_k ON %1$s_keys USING alix (k) WITH (max_node_entries = 8)',
                   t.typname);
  END LOOP;
END $$;

CREATE VIEW pairs AS
SELECT l.typname AS key, r.typname AS constant, array_agg(oprname ORDER BY amopstrategy) AS operators
FROM pg_amop JOIN pg_am a ON a.oid = amopmethod JOIN pg_operator o ON o.oid = amopopr
  JOIN pg_type l ON l.oid = amoplefttype JOIN pg_type r ON r.oid = amoprighttype
WHERE amname = 'alix' AND l.oid <> r.oid GROUP BY 1, 2 ORDER BY 1, 2;

CREATE FUNCTION pair_agrees(pair pairs) RETURNS boolean LANGUAGE sql AS $$
  SELECT agrees_on(index, ARRAY(SELECT format('$k %s v', o) FROM unnest(pair.operators) o),
                   format('%s_keys p (v)', pair.constant))
     AND agrees_on(index, '{$k = ANY (a), $k > ANY (a) AND $k <= ANY (a)}', format(
           '(SELECT array_agg(k) FROM %s_keys GROUP BY hashtid(ctid) %% 5) p (a)', pair.constant))
  FROM CAST(pair.key || '_k' AS regclass) index $$;

SELECT *, pair_agrees(pairs) FROM pairs;

-- Local times and instants around a change of the clocks, and at the ends of their ranges.
CREATE FUNCTION zone_agrees(zone text, change timestamptz) RETURNS boolean LANGUAGE plpgsql
SET timezone = 'UTC' AS $$
DECLARE
  offsets interval[] := '{-25:00, -24:00, -01:00, -00:30, -00:00:00.000001, 0, 00:30, 00:59:59.999999,
                          01:00, 01:30, 12:00, 24:00}';
  instants timestamptz[];
  locals timestamp[];
BEGIN
  PERFORM set_config('timezone', zone, true);
  instants := ARRAY(SELECT change + o FROM unnest(offsets) o);
  locals := ARRAY(SELECT (change - interval '1 us')::timestamp + interval '1 us' + o
                  FROM unnest(offsets) o);
  TRUNCATE date_keys, timestamp_keys, timestamptz_keys;
  -- In order, since two local times can equal one instant and the planner then omits the sort.
  INSERT INTO timestamp_keys SELECT unnest(locals || instants::timestamp[])
    UNION SELECT unnest(edges::timestamp[]) FROM key_types WHERE type = 'timestamp'::regtype ORDER BY 1;
  INSERT INTO date_keys SELECT unnest(locals::date[])
    UNION SELECT unnest(edges::date[]) FROM key_types WHERE type = 'date'::regtype ORDER BY 1;
  INSERT INTO timestamptz_keys SELECT unnest(instants || locals::date[]::timestamptz[])
    UNION SELECT unnest(edges::timestamptz[]) FROM key_types WHERE type = 'timestamptz'::regtype;
  RETURN (SELECT bool_and(pair_agrees(pairs)) FROM pairs WHERE 'timestamptz' IN (key, constant));
END $$;

SELECT zone, what, zone_agrees(zone, change::timestamptz) FROM (VALUES
  ('America/New_York', '2021-03-14 07:00Z', 'an hour skipped'),
  ('America/New_York', '2021-11-07 06:00Z', 'an hour repeated'),
  ('Europe/Berlin', '2500-03-28 01:00Z', 'a change extrapolated from the rules'),
  ('Australia/Lord_Howe', '2021-10-02 15:30Z', 'half an hour skipped'),
  ('America/Sao_Paulo', '2017-10-15 03:00Z', 'midnight skipped'),
  ('America/Havana', '2021-11-07 05:00Z', 'midnight repeated'),
  ('Pacific/Apia', '2011-12-30 10:00Z', 'a day skipped'),
  ('America/Juneau', '1867-10-19 00:31:13Z', 'a day repeated'),
  ('<+167>-167', '2000-01-01 00:00Z', 'the greatest offset'),
  ('<-167>+167', '2000-01-01 00:00Z', 'the least offset')) zones (zone, change, what);
