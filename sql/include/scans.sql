-- Compares every kind of scan of an index with a sequential scan.

CREATE FUNCTION describe(index regclass, OUT heap regclass, OUT key text, OUT type regtype,
                         OUT predicate text, OUT forward text, OUT backward text,
                         OUT is_column boolean) LANGUAGE plpgsql AS $$
BEGIN
  SELECT indrelid, pg_get_indexdef(index, 1, true), opcintype,
         coalesce(pg_get_expr(indpred, indrelid), 'true'),
         orders[1 + indoption[0]], orders[4 - indoption[0]], indexprs IS NULL
    INTO STRICT heap, key, type, predicate, forward, backward, is_column
    FROM pg_index JOIN pg_opclass c ON c.oid = indclass[0] JOIN pg_am a ON a.oid = opcmethod,
         CAST('{ASC NULLS LAST, DESC NULLS LAST, ASC NULLS FIRST, DESC NULLS FIRST}' AS text[]) orders
    WHERE indexrelid = index AND amname = 'alix';
END $$;

-- Hashes of the rows that a scan returns for each probe, and of their keys in order. The plan must
-- have that scan, and leave it all the filtering and sorting.
CREATE FUNCTION scan_hashes(scan text, source text, probes text, OUT rows numeric, OUT keys numeric)
LANGUAGE plpgsql
SET enable_seqscan = off SET enable_indexscan = off SET enable_bitmapscan = off SET enable_sort = off
SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
  query text := format(
    'SELECT sum(rows), sum(keys) FROM %s, LATERAL (SELECT %s, hash_array_extended(array_agg(k), 0)
     FROM (%s) s (k, tid)) h (rows, keys)', probes,
    CASE WHEN scan ~ 'Only' THEN 'NULL::int' ELSE 'sum(hashtid(tid))' END, source);
  plan text;
BEGIN
  PERFORM set_config('enable_' || lower(substring(scan FROM '\w+')) || 'scan', 'on', true);
  PERFORM set_config('enable_sort', (scan ~ '^Seq')::text, true);
  plan := plan_of(query);
  -- One key has no order, so the planner never reads it backward.
  IF plan ~ 'Index Cond: [^\n]* = (?!ANY)' THEN scan := replace(scan, ' Backward', ''); END IF;
  IF plan !~ (scan || '\M') OR scan !~ '^Seq' AND plan ~ 'Filter|Sort' THEN
    RAISE 'the plan is not a plain %', scan USING DETAIL = plan;
  END IF;
  EXECUTE query INTO rows, keys;
END $$;

-- Index and index-only scans in both directions, and a bitmap scan, agree with a sequential scan.
-- In the conditions $k is the key. Each is tried for every row of `probes`, a FROM item.
CREATE FUNCTION agrees_on(index regclass, conditions text[], probes text DEFAULT '(SELECT) p')
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  i record := describe(index);
  condition text;
  source text;
  direction text;
  ordering text;
  expected record;
  wrong text;
BEGIN
  ASSERT cardinality(conditions) > 0;
  FOREACH condition IN ARRAY conditions LOOP
    source := format('FROM %s WHERE %s AND %s', i.heap, i.predicate, replace(condition, '$k', i.key));
    FOREACH direction IN ARRAY '{"", " Backward"}'::text[] LOOP
      ordering := ' ORDER BY 1 ' || CASE direction WHEN '' THEN i.forward ELSE i.backward END;
      expected := scan_hashes('Seq Scan', format('SELECT %s, ctid %s', i.key, source || ordering), probes);
      wrong := CASE
        WHEN expected IS DISTINCT FROM scan_hashes(format('Index Scan%s using %s', direction, index),
          format('SELECT %s, ctid %s', i.key, source || ordering), probes) THEN 'index'
        WHEN i.is_column AND expected.keys IS DISTINCT FROM (scan_hashes(
          format('Index Only Scan%s using %s', direction, index),
          format('SELECT %s, 0 %s', i.key, source || ordering), probes)).keys THEN 'index-only'
        WHEN direction = '' AND condition <> 'true' AND expected.rows IS DISTINCT FROM (scan_hashes(
          'Bitmap Index Scan on ' || index, 'SELECT 0, ctid ' || source, probes)).rows THEN 'bitmap'
      END;
      IF wrong IS NOT NULL THEN
        RAISE '% scan of % differs from a sequential scan', wrong, index
          USING DETAIL = source || ordering;
      END IF;
    END LOOP;
  END LOOP;
  RETURN true;
END $$;

-- An index-only scan returns the very bits that the table holds.
CREATE FUNCTION keeps_bits(index regclass) RETURNS boolean LANGUAGE sql
SET enable_seqscan = off SET enable_bitmapscan = off SET max_parallel_workers_per_gather = 0 AS $$
  SELECT same_rows(format('SELECT count(*), sum(hashtext(%s(%s)::text)) FROM %s WHERE %s',
                          typsend, key, heap, predicate), 'Index Only Scan using ' || index)
  FROM describe(index) JOIN pg_type t ON t.oid = type $$;

-- Up to `forms` forms of condition, with constants drawn from the pool.
CREATE FUNCTION random_conditions(type regtype, pool text[], forms int) RETURNS text[] LANGUAGE sql AS $$
  SELECT array_agg(format(form, VARIADIC ARRAY(
    SELECT format('%L::%s', pool[1 + floor(random() * cardinality(pool))], type)
    FROM generate_series(1, 6) WHERE form IS NOT NULL)))
  FROM (SELECT * FROM unnest(ARRAY[
    'true', '$k IS NULL', '$k IS NOT NULL',
    '$k < %s', '$k <= %s', '$k = %s', '$k >= %s', '%s < $k',
    '$k BETWEEN least(%1$s, %2$s) AND greatest(%1$s, %2$s)', '$k BETWEEN %1$s AND %1$s',
    '$k > %s AND $k >= %s AND $k < %s AND $k IS NOT NULL',
    '$k IN (%1$s, %2$s, NULL, %3$s, %1$s, %4$s, %5$s, %6$s)',
    '$k = ANY (ARRAY[%1$s, %2$s, %3$s, %4$s]) AND $k = ANY (ARRAY[[%3$s, NULL], [%5$s, %1$s]])',
    '$k IN (%s, %s, %s, %s, %s) AND $k > %s',
    '$k < ANY (ARRAY[NULL, %s, %s]) AND $k >= ANY (ARRAY[%s, %s])',
    '$k > %1$s AND $k <= %1$s', '$k IS NULL AND $k <= %s']) ORDER BY random() LIMIT forms) f (form) $$;

-- The index is sound, and agrees with a sequential scan on constants at and beside stored keys.
CREATE FUNCTION agrees(index regclass, forms int DEFAULT NULL) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  i record := describe(index);
  stored text[];
BEGIN
  EXECUTE format('SELECT ARRAY(SELECT k::text FROM (SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL
                                ORDER BY random() LIMIT 12) s (k))', i.key, i.heap) INTO stored;
  PERFORM alix_check(index, true);
  RETURN agrees_on(index, random_conditions(i.type, stored || with_neighbours(i.type, stored)
                                            || (SELECT edges FROM key_types WHERE type = i.type), forms))
    AND (NOT i.is_column OR keeps_bits(index));
END $$;

-- For large tables: the index is sound, holds every row in order, and finds each by its key k.
CREATE FUNCTION finds_all(index regclass) RETURNS boolean LANGUAGE sql
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET enable_memoize = off SET max_parallel_workers_per_gather = 0 AS $$
  SELECT alix_check(index, true);
  SELECT keeps_bits(index) AND same_rows(format(
    'SELECT count(*), sum(hashtid(found.ctid))
     FROM (SELECT DISTINCT k FROM %1$s WHERE ctid IS NOT NULL) p JOIN %1$s found USING (k)', heap),
    'Index Scan using ' || index || ' on \w+ found\s+Index Cond')
  FROM describe(index) $$;
