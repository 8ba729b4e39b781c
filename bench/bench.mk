# The scripts take their options (ROWS, COLS, WORKLOADS, KEYS and so on) from the environment.

demo: script = bench/demo
bench: script = bench/run
test-large-build: script = bench/build-memory
demo bench test-large-build:
	@scripts/install-packages bench
	@echo "Compiling what has changed; the first time takes a few minutes."
	@$(MAKE) $(jobs) --silent all
	@$(script)

micro_programs = $(addprefix $(BUILD)/micro/, \
  $(call chosen,bench/micro/%.cpp,$(wildcard bench/micro/*.cpp)))

$(BUILD)/micro/%: $(BUILD)/obj/bench/micro/%.o $(advisor_library) $(core)
	@mkdir -p $(@D)
	$(link) $(filter %.o,$^) $(advisor_library) $(core_libs) -lbenchmark_main -lbenchmark -o $@

$(BUILD)/micro/codec_bench: $(unit_support:%.cpp=$(BUILD)/obj/%.o)

microbench:
	@scripts/install-packages microbench
	@$(MAKE) $(jobs) $(micro_programs)
	@set -e; for program in $(micro_programs); do $$program; done

.PHONY: demo bench test-large-build microbench
