\echo Use "CREATE EXTENSION alix" to load this file. \quit

CREATE FUNCTION alix_handler(internal) RETURNS index_am_handler
  AS 'MODULE_PATHNAME' LANGUAGE C STRICT;
COMMENT ON FUNCTION alix_handler(internal) IS 'handler of the alix index access method';

CREATE ACCESS METHOD alix TYPE INDEX HANDLER alix_handler;
COMMENT ON ACCESS METHOD alix IS 'adaptive learned index access method';

-- Each family is copied from btree's of the same name, because the planner needs them to match
-- exactly: every operator, and support functions 1 (comparison) and 2 (sort support). Members for
-- one type belong to that type's default class, and cross-type members to the family.
-- OIDs from 16384 up are members that users or other extensions added, and are left out.
DO $$
DECLARE
  family record;
  pair record;
BEGIN
  FOR family IN
    SELECT f.oid, f.opfname
    FROM pg_catalog.pg_opfamily f JOIN pg_catalog.pg_am a ON a.oid = f.opfmethod
    WHERE a.amname = 'btree' AND f.opfnamespace = 'pg_catalog'::pg_catalog.regnamespace
      AND f.opfname IN ('integer_ops', 'float_ops', 'datetime_ops')
    ORDER BY f.oid
  LOOP
    EXECUTE pg_catalog.format('CREATE OPERATOR FAMILY %I USING alix', family.opfname);
    FOR pair IN
      SELECT t.typname, m.lefttype = m.righttype AS is_class,
             pg_catalog.string_agg(m.item, ', '::pg_catalog.text ORDER BY m.item) AS items
      FROM (
        SELECT amoplefttype, amoprighttype,
               pg_catalog.format('OPERATOR %s %s', amopstrategy, amopopr::pg_catalog.regoperator)
        FROM pg_catalog.pg_amop WHERE amopfamily = family.oid AND amopopr < 16384::pg_catalog.oid
        UNION ALL
        SELECT amproclefttype, amprocrighttype,
               pg_catalog.format('FUNCTION %s (%s, %s) %s', amprocnum,
                                 amproclefttype::pg_catalog.regtype,
                                 amprocrighttype::pg_catalog.regtype,
                                 amproc::pg_catalog.regprocedure)
        FROM pg_catalog.pg_amproc
        WHERE amprocfamily = family.oid AND amprocnum <= 2
          AND amproc::pg_catalog.oid < 16384::pg_catalog.oid
      ) m (lefttype, righttype, item)
      JOIN pg_catalog.pg_type t ON t.oid = m.lefttype
      GROUP BY t.typname, m.lefttype, m.righttype
      ORDER BY is_class DESC, m.lefttype, m.righttype
    LOOP
      IF pair.is_class THEN
        EXECUTE pg_catalog.format(
          'CREATE OPERATOR CLASS %I DEFAULT FOR TYPE pg_catalog.%I USING alix FAMILY %I AS %s',
          pg_catalog.concat(pair.typname, '_ops'), pair.typname, family.opfname, pair.items);
      ELSE
        EXECUTE pg_catalog.format('ALTER OPERATOR FAMILY %I USING alix ADD %s',
                                  family.opfname, pair.items);
      END IF;
    END LOOP;
  END LOOP;
END
$$;

-- Anyone may call these. Those that read a table or an index check the caller's right to its keys.

CREATE FUNCTION alix_info(
    index regclass,
    OUT entries int8, OUT height int4, OUT leaf_pages int8, OUT free_pages int8,
    OUT bytes_per_entry float8, OUT model_bytes int8, OUT mean_error float8, OUT max_error int4,
    OUT format_version int4)
  AS 'MODULE_PATHNAME' LANGUAGE C STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION alix_info IS 'size, shape and model errors of an alix index';

CREATE FUNCTION alix_models(index regclass)
  RETURNS TABLE (block int8, level int4, model text, entries int4, model_bytes int4,
                 mean_error float8, max_error int4, min_key text, max_key text)
  AS 'MODULE_PATHNAME' LANGUAGE C STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION alix_models IS 'model, error and key range of each node of an alix index';

CREATE FUNCTION alix_check(index regclass, heapallindexed bool DEFAULT false) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE C STRICT;
COMMENT ON FUNCTION alix_check IS 'raises an error if an alix index is damaged or lacks a row';

CREATE FUNCTION alix_features(
    keys float8[],
    OUT cor float8, OUT lr float8, OUT snnr float8, OUT dd int4, OUT var float8, OUT cc float8,
    OUT kurt float8, OUT inst int4)
  AS 'MODULE_PATHNAME' LANGUAGE C STRICT IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION alix_features IS 'the eight meta-features of a set of keys';

CREATE FUNCTION alix_rank(keys float8[], accuracy_weight float8 DEFAULT 1,
                          size_weight float8 DEFAULT 1, speed_weight float8 DEFAULT 1)
  RETURNS TABLE (model text, accuracy float8, size int4, "time" float8, score float8, rank int4,
                 on_skyline bool, probability float8, advised bool)
  AS 'MODULE_PATHNAME' LANGUAGE C STRICT IMMUTABLE PARALLEL SAFE ROWS 6;
COMMENT ON FUNCTION alix_rank IS 'the six model families, fitted to a set of keys and ranked';

CREATE FUNCTION alix_plot(index regclass) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE C STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION alix_plot IS 'SVG picture of the keys, models, errors and size of an alix index';

CREATE FUNCTION alix_estimate("table" regclass, "column" name,
                              OUT alix_bytes int8, OUT btree_bytes int8)
  AS 'MODULE_PATHNAME', 'alix_estimate_column' LANGUAGE C STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION alix_estimate(regclass, name)
  IS 'predicted sizes of an alix index and a btree on a column';

CREATE FUNCTION alix_estimate(index regclass, OUT alix_bytes int8, OUT btree_bytes int8)
  AS 'MODULE_PATHNAME', 'alix_estimate_btree' LANGUAGE C STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION alix_estimate(regclass)
  IS 'predicted size of an alix index in place of a btree, and the size of that btree';

-- The settings make the statements mean the same in any connection.
CREATE FUNCTION alix_candidates()
  RETURNS TABLE (index_name regclass, table_name regclass, btree_bytes int8, alix_bytes int8,
                 saving_bytes int8, statement text)
  LANGUAGE plpgsql
  SET search_path = pg_catalog, pg_temp
  SET DateStyle = ISO SET IntervalStyle = postgres SET extra_float_digits = 3
AS $$
DECLARE
  -- The extension can move to another schema.
  estimate text := (SELECT format('SELECT * FROM %s.alix_estimate($1)', extnamespace::regnamespace)
                    FROM pg_extension WHERE extname = 'alix');
  sizes record;
  candidate regclass;
  indexes regclass[];
  alix_sizes int8[];
  btree_sizes int8[];
BEGIN
  FOR candidate IN
    SELECT i.indexrelid
    FROM pg_index i
    JOIN pg_class c ON c.oid = i.indexrelid
    JOIN pg_opclass class ON class.oid = i.indclass[0]
    WHERE c.relam = (SELECT oid FROM pg_am WHERE amname = 'btree')
      AND c.relkind = 'i' AND c.oid >= 16384 AND i.indnatts = 1 AND i.indisvalid
      AND class.opcdefault
      AND class.opcintype IN (SELECT opcintype FROM pg_opclass JOIN pg_am a ON a.oid = opcmethod
                              WHERE a.amname = 'alix')
      AND (NOT i.indisunique OR current_setting('server_version_num')::int >= 180000)
      AND NOT i.indisreplident
      AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = i.indexrelid)
      AND NOT pg_is_other_temp_schema(c.relnamespace)
      AND (c.relpersistence = 'p' OR NOT pg_is_in_recovery())
  LOOP
    BEGIN
      EXECUTE estimate INTO sizes USING candidate;
      indexes := indexes || candidate;
      alix_sizes := alix_sizes || sizes.alix_bytes;
      btree_sizes := btree_sizes || sizes.btree_bytes;
    EXCEPTION WHEN insufficient_privilege OR undefined_table OR object_not_in_prerequisite_state THEN
      -- The caller may not see its keys, or it is being dropped.
    END;
  END LOOP;

  RETURN QUERY
  SELECT e.index, i.indrelid::regclass, e.btree, e.alix, e.btree - e.alix, concat(
    'CREATE ', CASE WHEN i.indisunique THEN 'UNIQUE ' END, 'INDEX CONCURRENTLY ON ',
    i.indrelid::regclass, ' USING alix (', pg_get_indexdef(e.index, 1, false),
    (ARRAY['', ' DESC NULLS LAST', ' NULLS FIRST', ' DESC'])[i.indoption[0] + 1], ')',
    CASE WHEN i.indnullsnotdistinct THEN ' NULLS NOT DISTINCT' END,
    (SELECT format(' WITH (fillfactor = %L)', option_value) FROM pg_options_to_table(c.reloptions)
     WHERE option_name = 'fillfactor'),
    (SELECT format(' TABLESPACE %I', spcname) FROM pg_tablespace WHERE oid = c.reltablespace),
    ' WHERE ' || pg_get_expr(i.indpred, i.indrelid), ';')
  FROM unnest(indexes, alix_sizes, btree_sizes) e (index, alix, btree)
  JOIN pg_index i ON i.indexrelid = e.index
  JOIN pg_class c ON c.oid = e.index
  ORDER BY e.btree - e.alix DESC, e.index::text;
END
$$;
COMMENT ON FUNCTION alix_candidates IS 'btree indexes that alix could replace, largest saving first';
