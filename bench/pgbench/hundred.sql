-- 100 keys a statement.
\set n random(1, (:probes + 99) / 100)
SELECT count(v) AS x FROM batches, LATERAL (SELECT v FROM t WHERE k = ANY (keys) OFFSET 0) found
WHERE n = :n;
