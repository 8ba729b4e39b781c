-- Inserts are steady and deletes take a share of the rows, so the table's size levels off.
\set action random(1, 100)
\set seed random(1, 1000000000000)
\set count random(1, 80)
\set low random(-20000, 1000000)
\set width random_exponential(1, 100000, 8)
BEGIN;
SET LOCAL enable_seqscan = off;
\if :seed % 3 > 0
  -- Only plain scans leave dead hints.
  SET LOCAL enable_bitmapscan = off;
\endif
\if :action <= 60
  CALL add_items(:seed, :count);
\elif :action <= 68
  DELETE FROM items WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM items WHERE tiny BETWEEN :low AND :low + :width FOR UPDATE SKIP LOCKED));
\elif :action <= 72
  DELETE FROM items WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM items WHERE plain BETWEEN :low AND :low + 3 * :width FOR UPDATE SKIP LOCKED));
\elif :action <= 90
  -- The same few rows again and again, so that old versions pile up.
  UPDATE items SET version = version + 1 WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM items WHERE code >= :action % 3 * 300000 ORDER BY code LIMIT :count
    FOR UPDATE SKIP LOCKED));
\elif :action <= 95
  UPDATE items SET tiny = scatter(:seed + code, 1000000), plain = 1000000 - plain
  WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM items WHERE tiny <= :low ORDER BY tiny DESC LIMIT :count
    FOR UPDATE SKIP LOCKED));
\else
  UPDATE items SET note = note + 1 WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM items WHERE plain >= :low LIMIT :count FOR UPDATE SKIP LOCKED));
\endif
\if :seed % 10 = 0
  ROLLBACK;
\else
  COMMIT;
\endif
