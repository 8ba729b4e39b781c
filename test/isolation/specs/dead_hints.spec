# A scan hints the dead entries that it has passed when it leaves their leaf. By then VACUUM may
# have removed one, and a new row may have both its key and its TID.

setup
{
  -- A heap page a row, so that the cursor's pin in the heap protects no other row.
  CREATE TABLE t (k int, pad char(5000) DEFAULT '') WITH (autovacuum_enabled = off);
  ALTER TABLE t ALTER pad SET STORAGE PLAIN;
  INSERT INTO t VALUES (1), (2), (3);
  CREATE INDEX t_k ON t USING alix (k);
  DELETE FROM t WHERE k + 0 = 2;
}

teardown { DROP TABLE t; }

session reader
setup
{
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
}
step plan { EXPLAIN (COSTS OFF) DECLARE c CURSOR FOR SELECT k, ctid FROM t ORDER BY k; }
step pass { BEGIN; DECLARE c CURSOR FOR SELECT k, ctid FROM t ORDER BY k; FETCH 2 c; }
step pass_backward { BEGIN; DECLARE c CURSOR FOR SELECT k, ctid FROM t ORDER BY k DESC; FETCH 2 c; }
step leave { COMMIT; }
step read { SELECT k, ctid FROM t ORDER BY k; }

session writer
step vacuum { VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t; }
step recycle { INSERT INTO t VALUES (2) RETURNING k, ctid; }
step check { SELECT alix_check('t_k', true); }

permutation plan pass vacuum recycle leave read check
permutation pass_backward vacuum recycle leave read check
# A hint that was right goes with its entry.
permutation pass leave vacuum recycle read check
