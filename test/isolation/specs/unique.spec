# Racing writers of one value. The value 50 has dead versions on several leaves, and 45 has none.
# Before PostgreSQL 18 the index is a btree, which shows that the expected outcomes are btree's.

setup
{
  CREATE TABLE t (k int, who text) WITH (autovacuum_enabled = off);
  DO $$ BEGIN
    IF current_setting('server_version_num')::int >= 180000 THEN
      CREATE UNIQUE INDEX t_k ON t USING alix (k) NULLS NOT DISTINCT WITH (max_node_entries = 8);
    ELSE
      CREATE UNIQUE INDEX t_k ON t (k) NULLS NOT DISTINCT;
    END IF;
    INSERT INTO t SELECT generate_series(1, 40), 'setup';
    FOR i IN 1..40 LOOP
      INSERT INTO t VALUES (50, 'setup');
      DELETE FROM t WHERE k = 50;
    END LOOP;
  END $$;
}

teardown { DROP TABLE t; }

session a
setup { BEGIN; SET enable_seqscan = off; }
step a_look { SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; SELECT * FROM t WHERE k = 45; }
step a_45 { INSERT INTO t VALUES (45, 'a'); }
step a_50 { INSERT INTO t VALUES (50, 'a'); }
step a_null { INSERT INTO t VALUES (NULL, 'a'); }
step a_delete { DELETE FROM t WHERE k = 20; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
setup { SET enable_seqscan = off; }
step b_look { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT * FROM t WHERE k = 45; }
step b_20 { INSERT INTO t VALUES (20, 'b'); }
step b_45 { INSERT INTO t VALUES (45, 'b'); }
step b_50 { INSERT INTO t VALUES (50, 'b'); }
step b_null { INSERT INTO t VALUES (NULL, 'b'); }
step b_or_nothing { INSERT INTO t VALUES (45, 'b'), (50, 'b') ON CONFLICT (k) DO NOTHING; }
step b_or_update
{
  INSERT INTO t VALUES (45, 'b'), (50, 'b') ON CONFLICT (k) DO UPDATE SET who = t.who || ', then b';
}
step b_rollback { ROLLBACK; }

session other
step reshape { INSERT INTO t SELECT generate_series(51, 200), 'setup'; }
step vacuum { VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t; }
step rows { SELECT * FROM t WHERE who <> 'setup' ORDER BY k + 0; }

permutation a_45 b_45 a_commit rows
permutation a_45 b_45 a_rollback rows
permutation a_50 b_50 a_commit rows
permutation a_50 b_50 a_rollback rows
permutation a_null b_null a_commit rows
permutation a_delete b_20 a_commit rows
permutation a_delete b_20 a_rollback rows
permutation a_45 b_or_nothing a_commit rows
permutation a_50 b_or_nothing a_commit rows
permutation a_50 b_or_nothing a_rollback rows
permutation a_45 b_or_update a_commit rows
permutation a_50 b_or_update a_commit rows
permutation a_50 b_or_update a_rollback rows
# A waiting writer holds no lock or pin, so the value's leaves merge and split meanwhile.
permutation a_50 b_50 vacuum reshape a_commit rows
# A serializable transaction that has looked first is told to retry.
permutation a_look b_look a_45 b_45 a_commit b_rollback rows
