# An index-only cursor has copied entries of dead rows. Were VACUUM to go past them and mark their
# heap pages all-visible, the cursor would return those rows.

setup
{
  -- A heap page a row, so that the cursor's pin in the heap protects no other row.
  CREATE TABLE t (k int, pad char(1000) DEFAULT '')
    WITH (autovacuum_enabled = off, fillfactor = 10);
  INSERT INTO t SELECT generate_series(100, 1200, 100);
  CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 16);
  DELETE FROM t WHERE k + 0 BETWEEN 300 AND 1000;

  CREATE PROCEDURE await_vacuum() LANGUAGE plpgsql AS $$
  BEGIN
    WHILE NOT EXISTS (SELECT FROM pg_stat_activity WHERE query ^@ 'VACUUM'
                      AND application_name = 'isolation/index_only/writer'
                      AND (wait_event = 'BufferPin' OR state = 'idle')) LOOP
      PERFORM pg_sleep(0.01), pg_stat_clear_snapshot();
    END LOOP;
  END $$;
}

teardown
{
  DROP TABLE t;
  DROP PROCEDURE await_vacuum;
}

session reader
setup
{
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
}
step plan { EXPLAIN (COSTS OFF) DECLARE c CURSOR FOR SELECT k FROM t ORDER BY k; }
step open { BEGIN; DECLARE c CURSOR FOR SELECT k FROM t ORDER BY k; FETCH c; }
step open_backward { BEGIN; DECLARE c CURSOR FOR SELECT k FROM t ORDER BY k DESC; FETCH c; }
step finish { CALL await_vacuum(); FETCH ALL c; COMMIT; }

session writer
# The dead entries move right, and leave nothing to remove in the leaf that the cursor has pinned.
step split { INSERT INTO t SELECT generate_series(101, 140); }
step vacuum { VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t; }
step check { SELECT entries, alix_check('t_k', true) FROM alix_info('t_k'); }

permutation plan open vacuum(*, finish) finish check
permutation open_backward vacuum(*, finish) finish check
permutation open split vacuum(*, finish) finish check
permutation open_backward split vacuum(*, finish) finish check
