# An exclusion check scans with a dirty snapshot, which would accept a new row in a heap slot that
# VACUUM had freed. So VACUUM must wait while such a scan holds copied entries.

setup
{
  -- An insert calls this for its own row, and then for each rival that the scan returns.
  CREATE SEQUENCE calls MINVALUE -100;
  CREATE FUNCTION gate(k int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
  BEGIN
    IF nextval('calls') = 2 THEN PERFORM pg_advisory_xact_lock_shared(1); END IF;
    RETURN k;
  END $$;

  CREATE TABLE t (k int, pad char(1000) DEFAULT '', EXCLUDE USING alix (gate(k) WITH =))
    WITH (autovacuum_enabled = off, fillfactor = 10);
  INSERT INTO t VALUES (1), (2);
  DELETE FROM t WHERE k = 2;
  ALTER SEQUENCE calls RESTART 1;

  CREATE FUNCTION vacuum_waits() RETURNS boolean LANGUAGE plpgsql AS $$
  DECLARE
    waits boolean;
  BEGIN
    WHILE waits IS NULL LOOP
      PERFORM pg_sleep(0.01), pg_stat_clear_snapshot();
      SELECT state <> 'idle' INTO waits FROM pg_stat_activity
      WHERE query ^@ 'VACUUM' AND application_name = 'isolation/dirty_scan/cleaner'
        AND (wait_event = 'BufferPin' OR state = 'idle');
    END LOOP;
    RETURN waits;
  END $$;
}

teardown
{
  DROP TABLE t;
  DROP SEQUENCE calls;
  DROP FUNCTION gate, vacuum_waits;
}

session keeper
setup { DO $$ BEGIN PERFORM pg_advisory_lock(1); END $$; }
step release { SELECT vacuum_waits(), pg_advisory_unlock(1); }
step check { SELECT k, alix_check('t_gate_excl') FROM t; }

session writer
step insert { INSERT INTO t VALUES (1); }

session cleaner
step vacuum { VACUUM (INDEX_CLEANUP ON, TRUNCATE OFF) t; }

permutation insert(release) vacuum(*, insert) release check
