# Write skew over keys that do not exist yet, so that only the index's predicate locks can reveal
# it. Each transaction looks for a key and then inserts the one that the other has looked for.

setup
{
  CREATE TABLE t (k int, pad int) WITH (autovacuum_enabled = off);
  INSERT INTO t SELECT generate_series(0, 100000, 1000);
  CREATE INDEX t_k ON t USING alix (k) WITH (max_node_entries = 8);
}

teardown { DROP TABLE t; }

session a
setup
{
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
  SET default_transaction_isolation = serializable;
}
step a_plan { EXPLAIN (COSTS OFF) SELECT * FROM t WHERE k = 30500; }
step a_read { BEGIN; SELECT * FROM t WHERE k = 30500; }
step a_read_index_only { BEGIN; SELECT k FROM t WHERE k BETWEEN 30400 AND 30600 ORDER BY k DESC; }
step a_locks { SELECT relation::regclass, locktype FROM pg_locks WHERE mode = 'SIReadLock'; }
step a_write { INSERT INTO t VALUES (70500); }
step a_write_elsewhere { INSERT INTO t VALUES (90500); }
step a_commit { COMMIT; }

session b
setup
{
  SET enable_seqscan = off;
  SET enable_indexscan = off;
  SET default_transaction_isolation = serializable;
}
step b_plan { EXPLAIN (COSTS OFF) SELECT * FROM t WHERE k = 70500; }
step b_read { BEGIN; SELECT * FROM t WHERE k = 70500; }
step b_write { INSERT INTO t VALUES (30500); }
step b_commit { COMMIT; }

session other
# Rows just below both keys push them onto new pages.
step split
{
  INSERT INTO t SELECT k + i FROM generate_series(1, 100) i, unnest(ARRAY[30000, 70000]) k;
}
step delete { DELETE FROM t WHERE k + 0 BETWEEN 10000 AND 45000; }
step merge { VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t; }
step has_merged { SELECT free_pages >= 3 AS has_merged FROM alix_info('t_k'); }
step empty { TRUNCATE t; }

permutation a_plan b_plan a_read a_locks b_read a_write b_write a_commit b_commit
permutation a_read_index_only b_read a_write b_write a_commit b_commit
permutation empty a_read b_read a_write b_write a_commit b_commit
permutation a_read b_read split a_write b_write a_commit b_commit
permutation delete a_read b_read merge has_merged a_write b_write a_commit b_commit
# Locks are on pages, so this is no conflict.
permutation a_read b_read a_write_elsewhere b_write a_commit b_commit
