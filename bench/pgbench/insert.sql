-- Inserts a random key into w (k int8, v int4), made from the sequence w_next.
INSERT INTO w VALUES (hashint8extended(nextval('w_next'), 0), 0);
