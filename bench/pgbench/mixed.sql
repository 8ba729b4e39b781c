-- Two reads, an update and an insert on w, whose keys are the hashes of 1 to :rows.
\set i random(1, :rows)
\set j random(1, :rows)
SELECT v FROM w WHERE k = hashint8extended(:i, 0);
SELECT k FROM w WHERE k >= hashint8extended(:j, 0) ORDER BY k LIMIT 10;
UPDATE w SET v = v + 1 WHERE k = hashint8extended(:j, 0);
INSERT INTO w VALUES (hashint8extended(nextval('w_next'), 0), 0);
