# `make lint` checks everything; FILES="a.cpp b.h" narrows clang-format and clang-tidy to those.

FILES = $(shell find src test bench -name '*.cpp' -o -name '*.h')
shell_scripts = $(shell grep -rlE '^\#(!/usr/bin/env bash| shellcheck shell)' .ci scripts bench test)

lint:
	@scripts/install-packages lint
	@$(MAKE) $(jobs) --keep-going --output-sync lint-format lint-shell \
	  $(addprefix tidy/,$(filter %.cpp,$(FILES)))

lint-format:
	@clang-format --dry-run --Werror $(FILES)

lint-shell:
	@shellcheck --external-sources $(shell_scripts)

# The analyzer's shallow mode keeps the whole run to a few minutes.
tidy/%.cpp: need-pgxs
	@echo clang-tidy $*.cpp
	@clang-tidy --quiet $*.cpp -- $(cxx_flags) $(server_flags) -fno-caret-diagnostics \
	  -Xclang -analyzer-config -Xclang mode=shallow

.PHONY: lint lint-format lint-shell
