# evstat. `make help` lists the targets.
VERSION := $(shell sed -n 's/^\#define EVSTAT_VERSION "\(.*\)"/\1/p' lib/base/cli.h)
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow
# No fused multiply-add: a saved state must come out the same on every processor.
OUR_CFLAGS = -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ilib -ffp-contract=off -pthread $(WARNINGS)
LZF_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags liblzf 2>/dev/null))
COMPILE = $(CC) $(OUR_CFLAGS) $(LZF_CFLAGS) $(CPPFLAGS) $(CFLAGS)
# Each program loads only the libraries that it uses.
LIBS = -Wl,--as-needed -ljq -larchive -lzstd -llz4 -lsnappy -llzf -lz -lxxhash -lyaml -lm
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

TOOLS := $(basename $(notdir $(wildcard tools/*.c)))
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)
EMBEDDED := $(wildcard catalog/*.yaml lib/view/page.css lib/view/page.js)
OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard lib/*/*.c)) $(EMBEDDED:%=$(BUILD)/obj/%.o)
LIBRARY := $(BUILD)/libevstat.a

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS) ## build the programs in build/bin

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(EMBEDDED:%=$(BUILD)/obj/%.o): $(BUILD)/obj/%.o: %
	@mkdir -p $(@D)
	{ echo '#include "base/embed.h"'; echo 'static const unsigned char bytes[] = {'; \
	  od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '};'; \
	  echo 'const struct str embedded_$(subst .,_,$(<F)) = {(const char *)bytes, sizeof(bytes)};'; \
	} | $(COMPILE) -x c -c -o $@ -

$(LIBRARY): $(OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

clean: ## remove everything that was built
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
