-- Compares every kind of scan of an index with a sequential scan. Writes nothing, so it also runs
-- on a standby.

-- Until the end of the transaction, leaves the planner only the given method.
CREATE FUNCTION use_only(method text, in_parallel bool DEFAULT false) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('enable_seqscan', (method = 'seq')::text, true),
          set_config('enable_indexscan', (method = 'index')::text, true),
          set_config('enable_bitmapscan', (method = 'bitmap')::text, true),
          set_config('enable_sort', (method <> 'index')::text, true),
          set_config('max_parallel_workers_per_gather', (2 * in_parallel::int)::text, true);
END $$;

CREATE FUNCTION require_plan(query text, node text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  line text;
  plan text := '';
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
    plan := plan || line || E'\n';
  END LOOP;
  IF strpos(plan, node) = 0 THEN
    RAISE 'no "%" in the plan of %', node, query USING DETAIL = plan;
  END IF;
END $$;

-- The number of rows, their keys in the order of arrival, and the set of their addresses.
CREATE FUNCTION digest(rows text, node text) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
  query text := format('SELECT (count(*), md5(array_agg(key)::text), sum(hashtid(address)))::text
                        FROM (%s) rows (key, address)', rows);
  result text;
BEGIN
  PERFORM require_plan(query, node);
  EXECUTE query INTO result;
  RETURN result;
END $$;

-- Raises an error unless all scans agree. It is STABLE, so they share the caller's snapshot.
-- In the condition, @ stands for the indexed column.
CREATE FUNCTION compare_scans(index regclass, condition text DEFAULT '@ IS NULL OR @ IS NOT NULL',
                              in_parallel bool DEFAULT false) RETURNS void
LANGUAGE plpgsql STABLE
SET parallel_setup_cost = 0 SET parallel_tuple_cost = 0 SET cpu_tuple_cost = 1
SET min_parallel_index_scan_size = 0 SET min_parallel_table_scan_size = 0
AS $$
DECLARE
  key text := pg_get_indexdef(index, 1, true);
  heap regclass := indrelid FROM pg_index WHERE indexrelid = index;
  scan record;
  rows text;
  expected text;
  actual text;
BEGIN
  FOR scan IN
    SELECT * FROM (VALUES
      ('index', 'Index Scan using', 'ctid', 'ASC'),
      ('index', 'Index Scan Backward using', 'ctid', 'DESC'),
      ('index', 'Index Only Scan using', 'NULL::tid', 'ASC'),
      ('index', 'Index Only Scan Backward using', 'NULL::tid', 'DESC'),
      ('bitmap', 'Bitmap Index Scan on', 'ctid', 'ASC')) s (method, node, address, direction)
    WHERE method = 'index' OR NOT in_parallel
  LOOP
    rows := format('SELECT %s, %s FROM %s WHERE %s ORDER BY 1 %s', key, scan.address, heap,
                   replace(condition, '@', key), scan.direction);
    PERFORM use_only(scan.method, in_parallel);
    actual := digest(
      rows, concat_ws(' ', CASE WHEN in_parallel THEN 'Parallel' END, scan.node, index));
    PERFORM use_only('seq');
    expected := digest(rows, 'Seq Scan');
    IF actual <> expected THEN
      RAISE '% % gives %, a sequential scan %', scan.node, index, actual, expected
        USING DETAIL = rows;
    END IF;
  END LOOP;
END $$;

-- A number below `bound` that looks random, and depends only on n.
CREATE FUNCTION scatter(n int8, bound int8) RETURNS int8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (hashint8extended(n, 0) & x'7fffffffffffffff'::int8) % bound;
