-- Bad input is refused with a SQLSTATE and a message that says what is allowed.
\set ECHO none
\i sql/include/setup.sql

CREATE TABLE t (k int8, other int4, label text, amount numeric);
INSERT INTO t VALUES (1, 1, 'a', 1);
CREATE PROCEDURE refuse_options(options text) LANGUAGE plpgsql AS $$
BEGIN
  CALL refuse(format('CREATE INDEX ON t USING alix (k) WITH (%s)', options));
END $$;

CALL refuse_options('accuracy_weight = -1');
CALL refuse_options('size_weight = NaN');
CALL refuse_options('speed_weight = Infinity');
CALL refuse_options('speed_weight = 1e999');
CALL refuse_options('speed_weight = fast');
CALL refuse_options('speed_weight');
CALL refuse_options($$speed_weight = '%s%n'$$);
CALL refuse_options('root_size_weight = -0.1');
CALL refuse_options('accuracy_weight = 0, size_weight = 0, speed_weight = 0');
CALL refuse_options('root_accuracy_weight = 0, root_size_weight = 0, root_speed_weight = 0');
CALL refuse_options('model = forest');
CALL refuse_options($$root_model = ''$$);
CALL refuse_options('fillfactor = 9');
CALL refuse_options('fillfactor = 101');
CALL refuse_options('max_node_entries = 7');
CALL refuse_options('max_node_entries = 32768');
CALL refuse_options('deduplicate_items = on');
CALL refuse_options('model = knn, model = linear');

-- ALTER INDEX judges the options that result, and a refusal changes none.
CREATE INDEX t_k ON t USING alix (k) WITH (accuracy_weight = 0, size_weight = 0);
CALL refuse('ALTER INDEX t_k SET (speed_weight = 0)');
CALL refuse('ALTER INDEX t_k SET (model = forest)');
SELECT reloptions FROM pg_class WHERE oid = 't_k'::regclass;

CALL refuse('CREATE INDEX ON t USING alix (label)');
CALL refuse('CREATE INDEX ON t USING alix (amount)');
CALL refuse('CREATE INDEX ON t USING alix (k float8_ops)');
CALL refuse('CREATE INDEX ON t USING alix (k, other)');
CALL refuse('CREATE INDEX ON t USING alix (k) INCLUDE (other)');

-- An operator class does not make a type supported.
CREATE OPERATOR CLASS numeric_ops FOR TYPE numeric USING alix AS OPERATOR 3 =;
CALL refuse('CREATE INDEX ON t USING alix (amount numeric_ops)');
SELECT amvalidate(oid) FROM pg_opclass WHERE opcnamespace = 'test'::regnamespace;
DROP OPERATOR FAMILY numeric_ops USING alix;

\set VERBOSITY sqlstate
SET alix.cache_size = -1;
SET alix.vector_dispatch = sometimes;
SET alix.no_such_setting = 1;
