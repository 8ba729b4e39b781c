EXTENSION = alix
DATA = $(wildcard sql/alix--*.sql)
PG_CONFIG ?= pg_config
export PG_CONFIG

# PGXS supplies the paths and the install rules. It would also impose the compiler and flags that
# built the server, but one build of the core serves every server, so the caller's are put back.
toolchain = CXX CPPFLAGS CXXFLAGS LDFLAGS
$(foreach name,$(toolchain),$(eval callers_$(name) := $$($(name))))
override with_llvm = no
NO_INSTALLCHECK = 1

all:
PGXS := $(shell $(PG_CONFIG) --pgxs 2>/dev/null)
# Optional, because `make test` and `make demo` install PostgreSQL where it is missing.
-include $(PGXS)
$(foreach name,$(toolchain),$(eval override $(name) := $$(callers_$(name))))
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

# The user's file names reach the scripts through the environment, unexpanded.
override KEYS := $(value KEYS)
override TYPE := $(value TYPE)
export KEYS TYPE

# For targets that compile on the user's behalf: every core, unless -j says otherwise.
jobs = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# Variants of the core (sanitizers, fuzzing) set these two.
BUILD = build
OPTIMIZE = -O3 -g1 -DNDEBUG

# Without contraction, floating-point results are the same with and without vector dispatch.
cxx_flags = -std=c++20 $(OPTIMIZE) -fPIC -fno-plt -fno-strict-aliasing -ffp-contract=off \
  -fno-math-errno -fvisibility-inlines-hidden -Wall -Wextra -Isrc \
  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags eigen3)) $(CPPFLAGS) $(CXXFLAGS)
link = $(CXX) $(LDFLAGS) -Wl,--as-needed
hwy_libs = -lhwy_contrib -lhwy

# The core knows nothing of PostgreSQL. Programs link it as $(core_libs) and depend on $(core).
core_sources := $(wildcard $(patsubst %,src/%/*.cpp,codec model advisor node))
core_objects := $(core_sources:%.cpp=$(BUILD)/obj/%.o)
core := $(BUILD)/libcore.a
core_libs = $(core) $(hwy_libs) -pthread

$(BUILD)/obj/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(cxx_flags) -fvisibility=hidden -MMD -MP -c $< -o $@

$(core): $(core_objects)
	@mkdir -p $(@D)
	rm -f $@ && ar rcsT $@ $^

# The rest is compiled once for each installation of PostgreSQL.
server_dir := $(BUILD)/pg$(MAJORVERSION)-$(firstword $(shell echo '$(includedir_server)' | cksum))
server_sources := $(filter-out $(core_sources),$(wildcard src/*/*.cpp))
server_objects := $(server_sources:%.cpp=$(server_dir)/%.o)
server_flags = -fwrapv -Wno-register -isystem '$(includedir_server)' -idirafter '$(includedir)' \
  -idirafter scripts/include

# PostgreSQL 15 does not mark its entry points for export, so the linker hides our C++ symbols.
$(server_dir)/%.o: %.cpp | need-pgxs
	@mkdir -p $(@D)
	$(CXX) $(cxx_flags) $(server_flags) -fno-semantic-interposition -MMD -MP -c $< -o $@

# Loading libhwy takes milliseconds, so the sort is a library of its own that only builds load.
sort_objects := $(filter %/codec/sort.o %/access/sort_module.o,$(core_objects) $(server_objects))
libraries := $(server_dir)/alix.so $(server_dir)/alix_sort.so
$(server_dir)/alix.so: $(filter-out $(sort_objects),$(core_objects) $(server_objects))
$(server_dir)/alix_sort.so: $(sort_objects)
$(server_dir)/alix_sort.so: libs = $(hwy_libs)
$(libraries): scripts/exports.map | need-pgxs
	@mkdir -p $(@D)
	$(link) -shared -Wl,--version-script=$< $(filter %.o,$^) $(libs) -lm -o $@

all: $(libraries)

install: install-libraries
install-libraries: $(libraries)
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(INSTALL_SHLIB) $^ '$(DESTDIR)$(pkglibdir)/'

uninstall: uninstall-libraries
uninstall-libraries: need-pgxs
	rm -f $(addprefix '$(DESTDIR)$(pkglibdir)'/,$(notdir $(libraries)))

clean: clean-build
clean-build:
	rm -rf build

packages:
	@scripts/install-packages

need-pgxs:
	@test -f '$(includedir_server)/postgres.h' || { echo "No PostgreSQL server headers for" \
	  "PG_CONFIG=$$PG_CONFIG. Run 'make packages', or set PG_CONFIG." >&2; exit 1; }

.PHONY: all install install-libraries uninstall uninstall-libraries clean clean-build
.PHONY: packages need-pgxs

include $(wildcard scripts/*.mk test/*.mk bench/*/*.mk bench/*.mk)
-include $(shell find $(BUILD)/obj $(server_dir) -name '*.d' 2>/dev/null)
