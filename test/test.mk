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

unit:
	@$(MAKE) $(unit_programs)
	@set -e; for program in $(unit_programs); do echo $$program; $$program --gtest_brief=1; done

regress: all
	@scripts/with-server scripts/run-regress $(top_builddir)/src/test/regress/pg_regress . $@ \
	  $(call chosen,sql/%.sql,$(filter-out $(DATA),$(wildcard sql/*.sql)))

isolation: all
	@scripts/with-server scripts/run-regress \
	  $(top_builddir)/src/test/isolation/pg_isolation_regress test/isolation $@ \
	  $(call chosen,test/isolation/specs/%.spec,$(wildcard test/isolation/specs/*.spec))

recovery: all
	@scripts/run-recovery $(call chosen,test/recovery/%.pl,$(wildcard test/recovery/*.pl))

psql: all
	@scripts/with-server psql -X --quiet -c 'CREATE EXTENSION alix' -f -

.SECONDARY:
.PHONY: unit regress isolation recovery psql
