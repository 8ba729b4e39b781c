-- Starts a test: an empty schema of its own, a fixed seed, and the helpers below. Those that
-- return boolean give true, or raise an error that shows the query at fault.
SET client_min_messages = warning;
DROP SCHEMA IF EXISTS test CASCADE;
CREATE SCHEMA test;
SET search_path = test, public;
SET jit = off;
SET timezone = 'UTC';
SET datestyle = 'ISO, YMD';
DO $$ BEGIN PERFORM setseed(0.25); END $$;

CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  line text;
  plan text := '';
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
    plan := plan || line || E'\n';
  END LOOP;
  RETURN plan;
END $$;

CREATE FUNCTION has_plan(query text, pattern text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF plan_of(query) ~ pattern THEN RETURN true; END IF;
  RAISE 'the plan does not match "%"', pattern USING DETAIL = query || E'\n' || plan_of(query);
END $$;

CREATE FUNCTION digest(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result text;
BEGIN
  EXECUTE format('SELECT count(*) || md5(string_agg(q::text, '' '')) FROM (%s) q', query)
    INTO STRICT result;
  RETURN coalesce(result, 'no rows');
END $$;

CREATE FUNCTION sequential_digest(query text) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = on SET enable_indexscan = off SET enable_bitmapscan = off SET enable_sort = on
SET enable_hashjoin = on SET enable_nestloop = on SET max_parallel_workers_per_gather = 0 AS $$
BEGIN
  ASSERT plan_of(query) !~ 'Index', plan_of(query);
  RETURN digest(query);
END $$;

-- The query has such a plan, and gives the rows that it gives without any index, in that order.
CREATE FUNCTION same_rows(query text, pattern text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF has_plan(query, pattern) AND digest(query) = sequential_digest(query) THEN RETURN true; END IF;
  RAISE 'the answer differs from that of a sequential scan' USING DETAIL = query;
END $$;

-- Shows the error that a statement must raise, with its SQLSTATE.
CREATE PROCEDURE refuse(statement text) LANGUAGE plpgsql AS $$
DECLARE
  detail text;
  hint text;
BEGIN
  EXECUTE statement;
  RAISE WARNING 'the statement succeeded';
EXCEPTION WHEN OTHERS THEN
  GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
  RAISE NOTICE '%', concat_ws(E'\n', SQLSTATE || ' ' || SQLERRM,
                              'DETAIL:  ' || nullif(detail, ''), 'HINT:  ' || nullif(hint, ''));
END $$;

-- Pages of the index read for each row of `probes`, once the connection's cache is warm.
CREATE FUNCTION pages_per_lookup(index regclass, probes text) RETURNS numeric LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
  query text := format('SELECT count((SELECT k FROM %s WHERE k = v LIMIT 1)) FROM (%s) p (v)',
                       (SELECT indrelid::regclass FROM pg_index WHERE indexrelid = index), probes);
  found bigint;
  pages bigint;
BEGIN
  PERFORM has_plan(query, 'Index Only Scan using ' || index);
  EXECUTE query;
  pages := pg_stat_get_xact_blocks_fetched(index);
  EXECUTE query INTO found;
  RETURN (pg_stat_get_xact_blocks_fetched(index) - pages)::numeric / found;
END $$;

\ir keys.sql
\ir scans.sql
RESET client_min_messages;
\set ECHO all
