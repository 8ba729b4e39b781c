# A paused cursor loses and repeats nothing, whichever way it goes on, while its leaf and those
# around it are split, merged, freed and reused. A cursor over a sequential scan, declared in the
# same snapshot, makes the same moves.

setup
{
  CREATE TABLE t (k int, n serial) WITH (autovacuum_enabled = off);
  INSERT INTO t (k) SELECT i / 3 FROM generate_series(0, 5999) i;
  CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 8);
  -- Long stretches die whole, and the rest is thinned.
  DELETE FROM t WHERE k BETWEEN 700 AND 990 OR k BETWEEN 1010 AND 1300 OR n % 4 > 0;
  CREATE TABLE before AS SELECT leaf_pages FROM alix_info('t_k');

  CREATE FUNCTION move_both(direction text, steps int, OUT rows int, OUT last_key int,
                            OUT differences int) LANGUAGE plpgsql AS $$
  DECLARE
    actual record;
    expected record;
  BEGIN
    rows := 0;
    differences := 0;
    FOR step IN 1..steps LOOP
      EXECUTE format('FETCH %s FROM by_index', direction) INTO actual;
      EXECUTE format('FETCH %s FROM by_table', direction) INTO expected;
      differences := differences + (actual IS DISTINCT FROM expected)::int;
      EXIT WHEN expected.n IS NULL;
      rows := rows + 1;
      last_key := actual.k;
    END LOOP;
  END $$;
}

teardown
{
  DROP TABLE t, before;
  DROP FUNCTION move_both;
}

session reader
setup
{
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
  SET jit = off;
}
step plan { EXPLAIN (COSTS OFF) DECLARE by_index SCROLL CURSOR FOR SELECT * FROM t ORDER BY k; }
step open
{
  BEGIN ISOLATION LEVEL REPEATABLE READ;
  DECLARE by_index SCROLL CURSOR FOR SELECT * FROM t ORDER BY k;
  DECLARE by_table SCROLL CURSOR FOR SELECT * FROM t ORDER BY k + 0, n;
}
step to_middle { SELECT * FROM move_both('NEXT', 528); }
step back_to_middle { SELECT * FROM move_both('PRIOR', 528); }
step back_a_little { SELECT * FROM move_both('PRIOR', 3); }
step to_end { SELECT * FROM move_both('NEXT', 10000); }
step to_start { SELECT * FROM move_both('PRIOR', 10000); }
step close { COMMIT; }

session writer
step split { INSERT INTO t (k) SELECT i % 2000 FROM generate_series(1, 12000) i; }
step vacuum { VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t; }
# The freed pages come back with keys from elsewhere.
step reuse { INSERT INTO t (k) SELECT i * (i % 2 * 2 - 1) FROM generate_series(3000, 9000) i; }
step has_split
{
  SELECT i.leaf_pages > 2 * b.leaf_pages AS has_split FROM alix_info('t_k') i, before b;
}
step has_merged
{
  SELECT i.leaf_pages < b.leaf_pages / 2 AS has_merged FROM alix_info('t_k') i, before b;
}
step check { SELECT alix_check('t_k', true); }

permutation plan open to_middle split has_split to_end to_start close check
permutation open to_end back_to_middle split has_split to_start to_end close check
permutation open to_middle vacuum has_merged to_end to_start close check
permutation open to_end back_to_middle vacuum has_merged to_start to_end close check
permutation open to_middle vacuum has_merged reuse to_start to_end close check
permutation open to_middle vacuum back_a_little reuse vacuum split to_end to_start close check
