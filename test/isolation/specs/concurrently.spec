# CREATE INDEX, REINDEX and DROP INDEX CONCURRENTLY, with writes in each of their phases.

setup
{
  CREATE TABLE t (k int, n int) WITH (autovacuum_enabled = off);
  INSERT INTO t SELECT i % 300, i FROM generate_series(1, 1000) i;
}

teardown { DROP TABLE t; }

# The command waits for the first writer before it builds, and for the second before it validates.
session first
step first_begin { BEGIN; LOCK t IN ROW EXCLUSIVE MODE; }
step first_write
{
  INSERT INTO t SELECT i % 400, i FROM generate_series(1001, 1500) i;
  UPDATE t SET k = k + 1000 WHERE n % 10 = 1;
  DELETE FROM t WHERE n % 10 = 2;
}
step first_commit { COMMIT; }

session second
step second_begin { BEGIN; LOCK t IN ROW EXCLUSIVE MODE; }
step second_write
{
  INSERT INTO t SELECT nullif(i % 50, 0), i FROM generate_series(2001, 2500) i;
  UPDATE t SET k = -k WHERE n % 10 = 3;
}
step second_commit { COMMIT; }

# Rows that this writes go straight to the index's tails, and must not be added a second time.
session third
step third_write
{
  INSERT INTO t SELECT i % 500, i FROM generate_series(3001, 3500) i;
  UPDATE t SET k = k + 1 WHERE n % 10 = 4;
  DELETE FROM t WHERE n % 10 = 5;
}

session ddl
step create { CREATE INDEX CONCURRENTLY t_k ON t USING alix (k) WITH (max_node_entries = 16); }
step reindex { REINDEX INDEX CONCURRENTLY t_k; }
step drop { DROP INDEX CONCURRENTLY t_k; }

session reader
setup
{
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
  SET jit = off;
}
step state
{
  SELECT indexrelid::regclass, indisready, indisvalid FROM pg_index
  WHERE indrelid = 't'::regclass ORDER BY 1;
}
step plan { EXPLAIN (COSTS OFF) SELECT * FROM t ORDER BY k; }
step check
{
  SELECT alix_check('t_k', true),
         (SELECT count(*) FROM (SELECT * FROM t ORDER BY k OFFSET 0) s) AS rows,
         ARRAY(SELECT k FROM t ORDER BY k) = ARRAY(SELECT k + 0 FROM t ORDER BY 1) AS is_right;
}
step open { BEGIN; DECLARE c CURSOR FOR SELECT k FROM t ORDER BY k; MOVE 990 c; }
step finish { FETCH ALL c; COMMIT; }

permutation first_begin create first_write second_begin first_commit second_write state
  third_write second_commit plan check
permutation create first_begin reindex first_write second_begin first_commit second_write state
  third_write second_commit plan check
permutation create open drop third_write finish state
