-- Looks up one of the keys 1 to :rows in w (k int8, v int4).
\set k random(1, :rows)
SELECT v FROM w WHERE k = :k;
