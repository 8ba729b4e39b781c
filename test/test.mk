# The test suites. TESTS="a b" narrows one to those names.

# $(call chosen,PATTERN,ALL): the names in TESTS, or else those of the files in ALL.
chosen = $(or $(TESTS),$(patsubst $1,%,$(sort $2)),$(error No test matches $1))

unit_programs = $(patsubst %,$(BUILD)/unit/%_test, \
  $(patsubst %_test,%,$(call chosen,test/unit/%_test.cpp,$(wildcard test/unit/*_test.cpp))))
unit_support := $(filter-out %_test.cpp,$(wildcard test/unit/*.cpp))

# Test bodies compile much sooner this way; the core that they call keeps its own flags.
$(BUILD)/obj/test/unit/%.o: cxx_flags += -O1

$(BUILD)/unit/%: $(BUILD)/obj/test/unit/%.o $(unit_support:%.cpp=$(BUILD)/obj/%.o) $(core)
	@mkdir -p $(@D)
	$(link) $(filter %.o,$^) $(core_libs) -lgmock -lgtest_main -lgtest -o $@

test:
	@scripts/install-packages test
	@$(MAKE) $(jobs) all $(unit_programs)
	@$(MAKE) -j1 --silent --keep-going unit regress isolation recovery

unit:
	@$(MAKE) $(jobs) $(unit_programs)
	@set -e; for program in $(unit_programs); do echo $$program; $$program --gtest_brief=1; done

run_regress = scripts/run-regress $(top_builddir)/src/test/regress/pg_regress . regress \
  $(call chosen,sql/%.sql,$(filter-out $(DATA),$(wildcard sql/*.sql)))

regress: all
	@scripts/with-server $(run_regress)

# As for any extension: against the running server that the environment names, after `make install`.
installcheck: need-pgxs
	@PATH='$(bindir)':$$PATH $(run_regress)

isolation: all
	@scripts/with-server scripts/run-regress \
	  $(top_builddir)/src/test/isolation/pg_isolation_regress test/isolation $@ \
	  $(call chosen,test/isolation/specs/%.spec,$(wildcard test/isolation/specs/*.spec))

recovery: all
	@scripts/run-recovery $(call chosen,test/recovery/%.pl,$(wildcard test/recovery/*.pl))

psql: all
	@scripts/with-server psql -X --quiet -c 'CREATE EXTENSION alix' -f -

# The long checks, which CI leaves out.

soak:
	@ALIX_STRESS_SECONDS=1200 ALIX_STRESS_CRASHES=100 $(MAKE) $(jobs) recovery TESTS=stress

CASSERT_PREFIX = $(CURDIR)/build/cassert
test-cassert:
	@test -x '$(CASSERT_PREFIX)/bin/postgres' || scripts/build-cassert '$(CASSERT_PREFIX)'
	@$(MAKE) test PG_CONFIG='$(CASSERT_PREFIX)/bin/pg_config'

# $(call sanitized,NAME,SANITIZERS): arguments for a make that builds such a variant in build/NAME.
sanitized = $(jobs) BUILD=build/$1 LDFLAGS=-fsanitize=$2 \
  OPTIMIZE='-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=$2 -fno-sanitize-recover=all'
memory_and_ub = address,undefined
with_fuzzer = $(memory_and_ub),fuzzer-no-link

sanitize:
	@scripts/install-packages test
	@$(MAKE) $(call sanitized,sanitize,$(memory_and_ub)) unit

SECONDS = 600
fuzzers = $(addprefix build/fuzz/bin/,$(call chosen,test/fuzz/%.cpp,$(wildcard test/fuzz/*.cpp)))

build/fuzz/bin/%: $(BUILD)/obj/test/fuzz/%.o $(core)
	@mkdir -p $(@D)
	$(link) -fsanitize=fuzzer $< $(core_libs) -o $@

# Each fuzzer runs for SECONDS, and keeps its corpus and any failing input beside its program.
fuzz:
	@scripts/install-packages fuzz
	@$(MAKE) $(call sanitized,fuzz,$(with_fuzzer)) CXX=clang++ $(fuzzers)
	@set -e; for fuzzer in $(fuzzers); do mkdir -p $$fuzzer.corpus; \
	  $$fuzzer -max_total_time=$(SECONDS) -max_len=16384 -timeout=10 -verbosity=0 \
	    -print_final_stats=1 -artifact_prefix=$$fuzzer. $$fuzzer.corpus; done

.SECONDARY:
.PHONY: test unit regress installcheck isolation recovery psql soak test-cassert sanitize fuzz
