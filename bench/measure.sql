-- Choosing the index, timing a query, and the evidence that two indexes agree.

CREATE EXTENSION alix;
CREATE EXTENSION pg_prewarm;

-- An index is named TABLE_METHOD. Tables that are only read carry every method's index, and stand
-- in public. Tables that are written exist once for each method, in its schema.
CREATE SCHEMA alix;
CREATE SCHEMA btree;

-- Hides the other methods' indexes in public from the planner.
CREATE PROCEDURE reveal(method text) LANGUAGE sql AS $$
  UPDATE pg_index SET indisvalid = NOT indisvalid FROM pg_class c
  WHERE c.oid = indexrelid AND relnamespace = 'public'::regnamespace AND NOT indisprimary
    AND indisvalid <> (relname LIKE '%\_' || method);
$$;

-- Milliseconds for one run of `query`, which is repeated for at least `least_ms`.
CREATE FUNCTION time_query(query text, least_ms float8) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
  started timestamptz := clock_timestamp();
  runs int8 := 0;
  elapsed float8;
BEGIN
  LOOP
    EXECUTE query;
    runs := runs + 1;
    elapsed := 1000 * date_part('epoch', clock_timestamp() - started);
    EXIT WHEN elapsed >= least_ms;
  END LOOP;
  RETURN elapsed / runs;
END $$;

-- The plan of `query`, without the method's name. Fails unless it uses that method's index.
CREATE FUNCTION plan(query text, method text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  line text;
  plan text := '';
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
    plan := plan || line || E'\n';
  END LOOP;
  IF strpos(plan, '_' || method) = 0 THEN
    RAISE 'the plan does not use the % index', method USING DETAIL = plan;
  END IF;
  RETURN replace(plan, '_' || method, '_index');
END $$;

-- The number of rows of `query`, and a checksum of its column x.
CREATE FUNCTION answer(query text, OUT digest text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('SELECT (count(*), sum(hashtext(x::text)))::text FROM (%s) q', query) INTO digest;
END $$;
