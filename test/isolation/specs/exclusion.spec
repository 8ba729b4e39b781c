# An exclusion constraint makes the second writer of a value wait for the first. The value 50 has
# dead versions on several leaves.

setup
{
  CREATE TABLE t (k int, who text, EXCLUDE USING alix (k WITH =) WITH (max_node_entries = 8))
    WITH (autovacuum_enabled = off);
  INSERT INTO t SELECT generate_series(1, 40), 'setup';
  DO $$ BEGIN
    FOR i IN 1..40 LOOP
      INSERT INTO t VALUES (50, 'setup');
      DELETE FROM t WHERE k = 50;
    END LOOP;
  END $$;
}

teardown { DROP TABLE t; }

session a
setup { BEGIN; }
step a_insert { INSERT INTO t VALUES (50, 'a'); }
step a_delete { DELETE FROM t WHERE k = 20; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_insert { INSERT INTO t VALUES (50, 'b'); }
step b_insert_or_not { INSERT INTO t VALUES (50, 'b') ON CONFLICT DO NOTHING; }
step b_move { UPDATE t SET k = 20, who = 'b' WHERE k = 1; }
step rows { SELECT * FROM t WHERE who <> 'setup' ORDER BY k + 0; }

session other
step reshape { INSERT INTO t SELECT generate_series(51, 200), 'setup'; }
step vacuum { VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t; }

permutation a_insert b_insert a_commit rows
permutation a_insert b_insert a_rollback rows
permutation a_insert b_insert_or_not a_commit rows
permutation a_insert b_insert_or_not a_rollback rows
permutation a_delete b_move a_commit rows
permutation a_delete b_move a_rollback rows
permutation a_insert vacuum b_insert reshape a_commit rows
