# Training and evaluating the advisor: see docs/advisor.md. KEYS is a directory of columns.
SEED = 1
KEY_SETS = 300000
BATCHES = 300000
RESULTS = $(BUILD)/evaluation

advisor_dir := $(BUILD)/advisor
advisor_objects := $(patsubst %.cpp,$(BUILD)/obj/%.o, \
  $(filter-out %_main.cpp,$(wildcard bench/advisor/*.cpp)))
advisor_library := $(BUILD)/libadvisor_tools.a
synthetic_knowledge := $(advisor_dir)/synthetic-$(SEED)-$(KEY_SETS).csv

$(advisor_library): $(advisor_objects)
	rm -f $@ && ar rcsT $@ $^

$(addprefix $(advisor_dir)/,acquire train folds evaluate indexes): $(advisor_dir)/%: \
  $(BUILD)/obj/bench/advisor/%_main.o $(advisor_library) $(core)
	@mkdir -p $(@D)
	$(link) $< $(advisor_library) $(core_libs) -o $@

$(synthetic_knowledge): $(advisor_dir)/acquire
	$< $(SEED) $(KEY_SETS) '' $@

# Variables from make's command line reach the shell as environment, so any path stays one word.
advisor: $(advisor_dir)/acquire $(advisor_dir)/train
	$(advisor_dir)/acquire $(SEED) $(KEY_SETS) "$$KEYS" $(advisor_dir)/knowledge.csv
	$(advisor_dir)/train $(SEED) $(BATCHES) $(advisor_dir)/knowledge.csv $(advisor_dir)/weights.inc
	cp $(advisor_dir)/weights.inc src/advisor/weights.inc

# Each design is a hidden layer's width, and how many of the features the network sees.
DESIGNS = 64:8 32:32 64:32 150:32
advisor-folds: $(advisor_dir)/folds $(synthetic_knowledge)
	@set -e; for design in $(DESIGNS); do \
	  $< $(SEED) 12000 $(synthetic_knowledge) "$${design%:*}" "$${design#*:}"; done

evaluate-nodes: $(advisor_dir)/evaluate $(synthetic_knowledge)
	@mkdir -p '$(RESULTS)'
	$< $(synthetic_knowledge) "$$KEYS" '$(RESULTS)'

# The timings come last, when nothing else is being made.
evaluate: $(advisor_dir)/indexes evaluate-nodes all
	@scripts/install-packages bench
	bench/advisor/measure-indexes serial jittered lognormal decimal $${KEYS:+"$$KEYS"/*.txt} \
	  >$(advisor_dir)/indexes.csv
	$< $(advisor_dir)/indexes.csv '$(RESULTS)'
	@echo 'See nodes.md and indexes.md in $(RESULTS)'

.PHONY: advisor advisor-folds evaluate-nodes evaluate
