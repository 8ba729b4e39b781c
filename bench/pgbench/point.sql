-- One key a statement. pgbench cannot hold a list of keys, so the statement takes it from probes.
\set n random(1, :probes)
SELECT v AS x FROM probes p, LATERAL (SELECT v FROM t WHERE k = p.k OFFSET 0) found WHERE n = :n;
