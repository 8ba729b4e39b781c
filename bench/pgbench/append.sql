-- Appends the next key to w (k int8, v int4), from the sequence w_next.
INSERT INTO w VALUES (nextval('w_next'), 0);
