# evstat. `make help` lists the targets.
VERSION := $(shell sed -n 's/^.define EVSTAT_VERSION "\(.*\)"/\1/p' lib/base/cli.h)
BUILD ?= build
PREFIX ?= /usr/local
# Link-time optimisation is worth some 5%, but with clang it needs an ar that few systems have.
CFLAGS ?= -O2 -g $(if $(findstring Free Software,$(shell $(CC) --version 2>/dev/null)),-flto=auto)
CFLAGS := $(CFLAGS)
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers
# No fused multiply-add: a saved state must come out the same on every processor.
OUR_CFLAGS = -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ilib -Itools -ffp-contract=off -pthread $(WARNINGS)
LZF_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags liblzf 2>/dev/null))
COMPILE = $(CC) $(OUR_CFLAGS) $(LZF_CFLAGS) $(CPPFLAGS) $(CFLAGS)
ARCHIVE_LIBS = -larchive
# Each program loads only the libraries that it uses.
LIBS = -Wl,--as-needed -ljq $(ARCHIVE_LIBS) -lzstd -llz4 -lsnappy -llzf -lisal -lxxhash -lyaml -lm
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)
# The web page lays out plans with this library, and carries it with its licence.
D3_HIERARCHY ?= /usr/share/nodejs/d3-hierarchy/dist/d3-hierarchy.min.js
D3_LICENCE ?= /usr/share/doc/node-d3-hierarchy/copyright
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

names = $(basename $(notdir $(wildcard $1/*.c)))
objects = $(patsubst %,$(BUILD)/obj/%.o,$(patsubst %.c,%,$1))
# The files of a tool: C, and what is built into it.
files_of = $(wildcard $(foreach ending,c css js,tools/$1/*.$(ending) tools/$1/*/*.$(ending)))
TOOLS := $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)
UNIT_TESTS := $(addprefix $(BUILD)/unit/,$(call names,t/unit))
EMBEDDED := $(wildcard catalog/*.yaml) $(filter-out %.c,$(call files_of,*)) $(BUILD)/layout.js
LIBRARY := $(BUILD)/libevstat.a
# Every tool less its main(), for the unit tests and the fuzzers.
TOOL_PARTS := $(BUILD)/libtools.a
SAMPLE := $(wildcard t/data/spark35-rapids-sim/*.zstd)
FUZZ_TARGETS ?= $(call names,t/fuzz)
FUZZ_SECONDS ?= 300

.PHONY: all help deps deps-dev demo check check-sanitize check-threads check-arm check-browser check-install \
	check-duckdb check-spark check-stores fuzz lint bench install uninstall deb dist portable clean FORCE
.SECONDARY:
.SECONDEXPANSION:
.DELETE_ON_ERROR:

all: $(PROGRAMS) ## build the programs in build/bin

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16

deps: ## install what the build and `make check` need
	@tools/pack/deps

deps-dev: ## install what every other target needs too
	@tools/pack/deps dev

# In `make -j deps demo`, nothing is compiled before its headers are there.
AFTER_DEPS := $(filter deps deps-dev,$(MAKECMDGOALS))

$(BUILD)/obj/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/layout.js: $(wildcard $(D3_HIERARCHY) $(D3_LICENCE)) | $(AFTER_DEPS)
	@test -r $(D3_HIERARCHY) -a -r $(D3_LICENCE) || \
		{ echo 'd3-hierarchy is missing: run make deps, or set D3_HIERARCHY and D3_LICENCE' >&2; exit 1; }
	@mkdir -p $(@D)
	{ sed 's,^,// ,' $(D3_LICENCE); echo; cat $(D3_HIERARCHY); echo; } >$@

$(EMBEDDED:%=$(BUILD)/obj/%.o): $(BUILD)/obj/%.o: % | $(AFTER_DEPS)
	@mkdir -p $(@D)
	{ echo '#include "base/str.h"'; echo 'static const unsigned char bytes[] = {'; \
	  od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '};'; \
	  echo 'const struct str embedded_$(subst .,_,$(<F)) = {(const char *)bytes, sizeof(bytes)};'; \
	} | $(COMPILE) -x c -c -o $@ -

# Rewritten only when the commit changes. A tarball that lies in another checkout has none.
$(BUILD)/commit.c: FORCE
	@mkdir -p $(@D)
	@commit=$$(test -e .git && git describe --always --dirty --exclude='*' 2>/dev/null); \
	text="$${commit:+ (commit $$commit)}"; \
	printf '#include "base/str.h"\nconst struct str embedded_commit = {"%s", %d};\n' "$$text" $${#text} >$@.new; \
	cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/obj/commit.o: $(BUILD)/commit.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(LIBRARY): $(call objects,$(wildcard lib/*/*.c catalog/*.yaml) commit)
$(TOOL_PARTS): $(call objects,$(filter-out %/main.c,$(call files_of,*)) $(BUILD)/layout.js)
$(LIBRARY) $(TOOL_PARTS):
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/statview: $(call objects,$(BUILD)/layout.js)
$(PROGRAMS): $(BUILD)/bin/%: $$(call objects,$$(call files_of,$$*)) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/unit/%: $(BUILD)/obj/t/unit/%.o $(TOOL_PARTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/fuzz/%: $(BUILD)/obj/t/fuzz/%.o $(TOOL_PARTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

demo: all ## show a GPU table and a summary, of sample logs
	@echo 'The GPU table of a sample log. Its values are simulated: no GPU ran.'; echo
	@cd $(BUILD)/bin && ./evparse "$(CURDIR)/$(SAMPLE)" | ./accumnorm | ./stagestat | \
		./rollup --by app --family gpu,perfio | \
		./csvfmt --pretty --columns metricName,sampleCount,sum,min,p50,p95,max
	@echo; echo 'The summary of another, a real run with failures.'; echo
	@$(BUILD)/bin/evstat t/data/spark35-failures/*.zstd

check: all $(UNIT_TESTS) ## run the tests
	@t/run $(BUILD) t/*.bats

check-sanitize: ## run them under ASan and UBSan
	@SANITIZED=1 $(MAKE) --no-print-directory BUILD=build/sanitize CFLAGS='$(SANITIZE)' check

check-threads: ## run the tests of the threads under ThreadSanitizer
	@$(MAKE) --no-print-directory BUILD=build/threads CC=clang CFLAGS='-O1 -g -Werror -fsanitize=thread' all
	@t/run build/threads t/threads.bats

ARM_SOURCES = $(wildcard lib/base/*.c lib/stat/*.c lib/record/*.c tools/evparse/json/*.c) \
	$(wildcard lib/state/*.c lib/mask/*.c) lib/catalog/metric.c tools/stagestat/saving.c
ARM_TESTS = $(addprefix build/arm/,arithmetic scanners statistics)

# These tests read no catalog, so they do without a libyaml for Arm.
build/arm/%: t/unit/%.c $(ARM_SOURCES) $(wildcard lib/*/*.h tools/evparse/json/*.h t/unit/*.h)
	@mkdir -p $(@D)
	aarch64-linux-gnu-gcc $(OUR_CFLAGS) -Werror -O2 -static -ffunction-sections -Wl,--gc-sections,--defsym=setting_since=abort -idirafter /usr/include -o $@ $< $(ARM_SOURCES) -lm

check-arm: $(ARM_TESTS) ## run the unit tests for aarch64, under qemu-user
	for test in $^; do qemu-aarch64 $$test || exit; done

check-browser: all ## try the web page in headless Chromium
	@t/run $(BUILD) t/system/browser.bats t/system/pages.bats t/system/pages-many.bats

check-install: ## try the .deb, the archives and `make install`, away from the checkout
	@t/run $(BUILD) t/system/install.bats

check-duckdb: all ## try the recipes in DuckDB
	@t/run $(BUILD) t/system/duckdb.bats

check-spark: all portable ## run the cluster program on a local Spark cluster
	@t/run $(BUILD) t/system/spark.bats

check-stores: all ## read logs from a real History Server and a real S3 server
	@t/run $(BUILD) t/system/stores.bats

fuzz: all ## fuzz each parser for FUZZ_SECONDS
	$(MAKE) --no-print-directory BUILD=build/fuzzing CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZ_TARGETS:%=build/fuzzing/fuzz/%)
	t/fuzz/run build/fuzzing $(FUZZ_SECONDS) $(FUZZ_TARGETS)

lint: ## run the linters and type checkers
	t/lint $(OUR_CFLAGS) $(LZF_CFLAGS)

bench: all ## time several shapes of input, beside DuckDB if it is installed
	python3 t/bench/bench.py $(BUILD)

install: all ## install under DESTDIR and PREFIX
	@tools/pack/install install "$(BUILD)" "$(DESTDIR)" "$(PREFIX)"

uninstall: ## remove what `make install` put there
	@tools/pack/install uninstall "$(BUILD)" "$(DESTDIR)" "$(PREFIX)"

deb: all ## build a Debian package in build/
	tools/pack/deb "$(BUILD)" $(VERSION)

dist: ## build a source tarball in build/
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/evstat-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--transform 's,^,evstat-$(VERSION)/,' Makefile README.md tools lib catalog man t .ci \
		.clang-format .clang-tidy .flake8 .gitignore

# libarchive is linked statically here, which leaves out its XML formats and their 30 MB of ICU.
portable: ## build the relocatable archive for executors in build/
	$(MAKE) --no-print-directory BUILD=build/portable ARCHIVE_LIBS='-l:libarchive.a -lnettle -llzma -lbz2 -lz' \
		LDFLAGS='$(LDFLAGS) -s -Wl,--disable-new-dtags,-rpath,\$$$$ORIGIN/../lib' all
	tools/pack/portable build/portable build/evstat-$(VERSION)-$$(uname -m).tar.gz

clean: ## remove everything that was built
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
