# make          build build/tco and the libraries; installs nothing
# make run      install missing packages, build, and print the TPC-DS comparison
# make test     install missing packages, build, and run the tests
# make parquet  fetch DuckDB's library, which reads Parquet; test and install do so too
# make install  honours PREFIX and DESTDIR
# make dist     pack the committed source as build/tco-VERSION.tar.gz
# `make wheel` and `make deb` are in packaging/packages.mk, and more for maintainers in tests/checks.mk.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/.*TCO_VERSION "\(.*\)"/\1/p' include/tco.h)
ABI := 0

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wcast-align -Wundef \
    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wwrite-strings -Wno-sign-conversion \
   
CJSON_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libcjson 2>/dev/null))
LIBS := $(shell $(PKG_CONFIG) --libs libcjson 2>/dev/null) -lm
# GSL and readline are GPL, so libtco links neither, and only the program links readline.
COMMAND_PACKAGES := gsl xlsxwriter libzip libisal libzstd libxxhash expat yaml-0.1
PROGRAM_PACKAGES := $(COMMAND_PACKAGES) readline
COMMAND_LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(COMMAND_PACKAGES) 2>/dev/null) -pthread
PROGRAM_LIBS := $(COMMAND_LIBS) $(shell $(PKG_CONFIG) --libs readline 2>/dev/null)
PROJECT_CPPFLAGS := -std=c11 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -Iinclude -Isrc $(CJSON_CFLAGS)
# Without contraction, every compiler and processor gives the same cents.
COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) -fPIC -fvisibility=hidden \
    -ffp-contract=off -fno-trapping-math -fno-math-errno $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) -Wl,-z,relro,-z,now $(LDFLAGS)

sources = $(sort $(wildcard $(patsubst %,src/%/*.c,$(1))))
objects = $(patsubst %.c,$(BUILD)/%.o,$(call sources,$(1)))
CORE_OBJECTS := $(call objects,base formula catalog scenario model model/options) $(BUILD)/prices.o
LIBRARY_OBJECTS := $(CORE_OBJECTS) $(call objects,api)
ANALYSIS_OBJECTS := $(call objects,analysis analysis/* io bill/* eventlog/* definition definition/* import import/* feed) \
    $(BUILD)/duckdb_place.o
DOCUMENT_OBJECTS := $(ANALYSIS_OBJECTS) $(call objects,report report/* command) $(BUILD)/examples.o
COMMAND_OBJECTS := $(DOCUMENT_OBJECTS) $(CORE_OBJECTS) $(BUILD)/src/api/call.o
CLIENT_OBJECTS := $(filter-out %/main.o,$(call objects,cli cli/repl))
LIBRARIES := tco tco-commands
PRICE_LISTS := pricing/sources.csv pricing/doubts.csv pricing/regions.csv pricing/retired_tiers.csv
PRICE_TABLES := $(filter-out $(PRICE_LISTS),$(sort $(wildcard pricing/*.csv)))
EXAMPLES := $(sort $(wildcard scenarios/*.json scenarios/*.csv))

# DuckDB's makers publish its library for npm. Every BUILD folder uses this one copy.
DUCKDB_VERSION := 1.5.6-r.1
DUCKDB_MACHINE := $(patsubst x86_64,x64,$(patsubst aarch64,arm64,$(shell uname -m)))
DUCKDB_SHA256_x64 := 1b9f82478539bb9a1d1df44bd103121a12ae52142c07158dc52b97d2ec1d69ff
DUCKDB_SHA256_arm64 := 3a45a6305b3235a781ed9de25aa795a3862acd042782d1f864e1bdb656de212b
DUCKDB_DIR ?= build/duckdb-$(DUCKDB_VERSION)
DUCKDB := $(DUCKDB_DIR)/libduckdb.so
DUCKDB_PLACE_BYTES := 4096

# One short line for each step; V=1 shows the commands.
say = $(if $(V),,@printf '  %-5s %s\n' $(1) $@;) mkdir -p $(@D);
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all run test parquet dist install uninstall clean has-cjson has-program-libraries
.DELETE_ON_ERROR:

all: $(BUILD)/tco $(foreach kind,a so,$(LIBRARIES:%=$(BUILD)/lib%.$(kind))) \
    $(addprefix $(BUILD)/described.,man bash zsh)

# A second make, because the first looked for the packages before they were there.
run:
	@.ci/packages build
	@$(SUBMAKE) all
	@echo; $(BUILD)/tco scenario scenarios/tpcds.json

test:
	@.ci/packages build test
	@$(SUBMAKE) -s parquet
	@$(SUBMAKE) check

parquet:
	@test -f $(DUCKDB) || { .ci/packages parquet && $(SUBMAKE) $(DUCKDB); }

$(DUCKDB):
	$(call say,FETCH) cd $(@D) && rm -f *.tgz && npm pack --loglevel error --fetch-retries 1 \
	    @duckdb/node-bindings-linux-$(DUCKDB_MACHINE)@$(DUCKDB_VERSION) > /dev/null && \
	    echo $(DUCKDB_SHA256_$(DUCKDB_MACHINE)) *.tgz | sha256sum --check --quiet && \
	    tar -xmzf *.tgz --no-same-owner package/libduckdb.so package/LICENSE && \
	    mv package/LICENSE package/libduckdb.so . && rm -r package *.tgz

# Where the library is loaded from, and how to put it there. It has a section to itself, which
# `make install` fills anew. It is made again when the source has moved.
ifeq ($(findstring "$(abspath $(DUCKDB))",$(file < $(BUILD)/duckdb_place.c)),)
.PHONY: $(BUILD)/duckdb_place.c
endif
$(BUILD)/duckdb_place.c:
	$(call say,GEN) printf '%s = "%s" "\\0make parquet";\n' \
	    '__attribute__((section(".duckdb_place"))) const char duckdb_place[$(DUCKDB_PLACE_BYTES)]' \
	    "$(abspath $(DUCKDB))" > $@

has-cjson:
	@$(PKG_CONFIG) --exists libcjson || { echo 'cJSON or pkg-config is missing.' \
	    'Install libcjson-dev and pkg-config, or let `make run` do it.' >&2; exit 1; }

has-program-libraries:
	@$(PKG_CONFIG) --short-errors --print-errors --exists $(PROGRAM_PACKAGES) || { echo \
	    'A library is missing. `.ci/packages build` or `make run` installs it.' >&2; exit 1; }

$(DOCUMENT_OBJECTS) $(call objects,cli cli/*): | has-program-libraries

$(BUILD)/%.o: %.c Makefile | has-cjson
	$(call say,CC) $(COMPILE) -c $< -o $@

$(BUILD)/%.o: $(BUILD)/%.c | has-cjson
	$(call say,CC) $(COMPILE) -c $< -o $@

$(BUILD)/src/formula/kernel.o $(call objects,analysis): override CFLAGS += -ftree-vectorize

$(BUILD)/compile-prices: $(call objects,base catalog/compiler) $(BUILD)/src/catalog/price.o
	$(call say,LINK) $(LINK) $^ $(LIBS) -o $@

$(BUILD)/prices.c: $(BUILD)/compile-prices $(PRICE_LISTS) $(PRICE_TABLES)
	$(call say,GEN) $^ > $@

$(BUILD)/examples.c: $(EXAMPLES) Makefile
	$(call say,GEN) { echo '#include "command/examples.h"'; echo 'const inline_file examples[] = {'; \
	    for file in $(EXAMPLES); do echo "{\"$$(basename $$file)\","; \
	    sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $$file; echo ", $$(wc -c < $$file)},"; done; \
	    echo '};'; echo 'const size_t example_count = $(words $(EXAMPLES));'; } > $@

$(BUILD)/tco: $(BUILD)/src/cli/main.o $(CLIENT_OBJECTS) $(COMMAND_OBJECTS)
	$(call say,LINK) $(LINK) $^ $(PROGRAM_LIBS) $(LIBS) -o $@

$(BUILD)/libtco.a $(BUILD)/libtco.so: $(LIBRARY_OBJECTS)
$(BUILD)/libtco-commands.a $(BUILD)/libtco-commands.so: $(COMMAND_OBJECTS)
$(BUILD)/libtco-commands.so: private LIBS := $(COMMAND_LIBS) $(LIBS)
# Both libraries have these two, and a program may link both.
$(BUILD)/libtco-commands.a: private WEAK := -W tco_free -W tco_version

# One object with the internal names made local, so that they cannot clash with a host's.
$(BUILD)/lib%.a:
	$(call say,AR) $(LD) -r $^ -o $(@:.a=.o) && \
	    $(OBJCOPY) --localize-hidden $(WEAK) $(@:.a=.o) && rm -f $@ && $(AR) rcs $@ $(@:.a=.o)

$(BUILD)/lib%.so: src/api/exports.map
	$(call say,LINK) $(LINK) -shared -Wl,-soname,$(@F).$(ABI),--version-script,$< \
	    $(filter %.o,$^) $(LIBS) -o $@.$(VERSION) && \
	    ln -sf $(@F).$(VERSION) $@.$(ABI) && ln -sf $(@F).$(ABI) $@

$(BUILD)/describe: $(call objects,cli/describe) $(CLIENT_OBJECTS) $(COMMAND_OBJECTS)
	$(call say,LINK) $(LINK) $^ $(PROGRAM_LIBS) $(LIBS) -o $@

$(BUILD)/described.%: $(BUILD)/describe
	$(call say,GEN) $< $* > $@

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=tco-$(VERSION)/ -o $(BUILD)/tco-$(VERSION).tar.gz HEAD

MAN_PAGE := $(DATADIR)/man/man1/tco.1
BASH_COMPLETION := $(DATADIR)/bash-completion/completions/tco
ZSH_COMPLETION := $(DATADIR)/zsh/site-functions/_tco
CMAKE_PACKAGE := $(LIBDIR)/cmake/tco
HEADERS := $(wildcard include/*.h)
LIBRARY_FILES := $(foreach kind,a so.$(VERSION),$(LIBRARIES:%=lib%.$(kind)))
LIBRARY_LINKS := $(foreach kind,so so.$(ABI),$(LIBRARIES:%=lib%.$(kind)))
INSTALLED := $(BINDIR)/tco $(HEADERS:include/%=$(INCLUDEDIR)/%) $(DATADIR)/tco $(DATADIR)/doc/tco \
    $(LIBDIR)/tco $(CMAKE_PACKAGE) $(MAN_PAGE) $(BASH_COMPLETION) $(ZSH_COMPLETION) \
    $(addprefix $(LIBDIR)/,$(LIBRARY_FILES) $(LIBRARY_LINKS) $(LIBRARIES:%=pkgconfig/%.pc))

# Tells the installed file $(1) that the folder of libraries is $(2).
set_duckdb_place = place=$$(mktemp) && \
    printf '%s/tco/libduckdb.so\0make parquet install PREFIX=%s' $(2) "$(PREFIX)" > $$place && \
    truncate -s $(DUCKDB_PLACE_BYTES) $$place && \
    $(OBJCOPY) --update-section .duckdb_place=$$place "$(DESTDIR)$(1)" && rm $$place

install: all
	@+$(SUBMAKE) -s $(DUCKDB) || echo 'Installing without Parquet; `make parquet install` adds it.' >&2
	test ! -f $(DUCKDB) || install -D -m 644 -t "$(DESTDIR)$(LIBDIR)/tco" $(DUCKDB) $(DUCKDB_DIR)/LICENSE
	install -D -m 755 $(BUILD)/tco "$(DESTDIR)$(BINDIR)/tco"
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" $(HEADERS)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(LIBRARY_FILES:%=$(BUILD)/%)
	$(call set_duckdb_place,$(BINDIR)/tco,'$$ORIGIN'/"$$(realpath -m --relative-to="$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)")")
	$(call set_duckdb_place,$(LIBDIR)/libtco-commands.so.$(VERSION),'$$ORIGIN')
	$(call set_duckdb_place,$(LIBDIR)/libtco-commands.a,"$$(realpath -ms "$(LIBDIR)")")
	cp -Pf $(LIBRARY_LINKS:%=$(BUILD)/%) "$(DESTDIR)$(LIBDIR)"
	find scenarios schemas -type f -exec install -D -m 644 {} "$(DESTDIR)$(DATADIR)/tco/{}" \;
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/tco" pricing/sources.csv
	find docs -type f ! -name '*.in' -printf '%P\n' | xargs -I{} install -D -m 644 docs/{} "$(DESTDIR)$(DATADIR)/doc/tco/{}"
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/doc/tco" LICENSE
	install -D -m 644 $(BUILD)/described.bash "$(DESTDIR)$(BASH_COMPLETION)"
	install -D -m 644 $(BUILD)/described.zsh "$(DESTDIR)$(ZSH_COMPLETION)"
	sed -e 's|@VERSION@|$(VERSION)|; s|@DATADIR@|$(DATADIR)|; /^@COMMANDS@/{r $(BUILD)/described.man' -e 'd}' \
	    docs/tco.1.in | install -D -m 644 /dev/stdin "$(DESTDIR)$(MAN_PAGE)"
	for file in src/*/*.pc.in; do \
	    sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	        -e 's|@VERSION@|$(VERSION)|; s|@PACKAGES@|$(COMMAND_PACKAGES)|' $$file | \
	    install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/$$(basename $$file .in)" || exit; done
	for file in packaging/*.cmake.in; do \
	    sed -e 's|@VERSION@|$(VERSION)|; s|@ABI@|$(ABI)|' \
	        -e "s|@INCLUDEDIR@|$$(realpath -m --relative-to="$(DESTDIR)$(LIBDIR)" "$(DESTDIR)$(INCLUDEDIR)")|" $$file | \
	    install -D -m 644 /dev/stdin "$(DESTDIR)$(CMAKE_PACKAGE)/$$(basename $$file .in)" || exit; done

uninstall:
	rm -rf $(foreach path,$(INSTALLED),"$(DESTDIR)$(path)")

clean:
	rm -rf $(BUILD)

include packaging/packages.mk
-include tests/checks.mk
-include $(wildcard $(addprefix $(BUILD)/,*.d src/*/*.d src/*/*/*.d tests/*.d tests/*/*.d))
