-- Every other VACUUM is slowed, so that the tree changes under it.
\set delay random(0, 1)
SET vacuum_cost_delay = :delay;
VACUUM (VERBOSE, INDEX_CLEANUP ON, TRUNCATE OFF, PROCESS_TOAST OFF) items;
\sleep 300 ms
