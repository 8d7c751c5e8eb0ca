# For maintainers; the top Makefile includes this.
# make check     build and run the tests, without installing anything
# make sanitize  the same under ASan and UBSan
# make test-samples SAMPLES=DIR  read real exports and event logs that are not ours to ship
# make test-spark  run the queries of `tco sql`, the Python package and the docs' downloads against real Apache Spark
# make test-release  install from the archive, a clone, the .deb and the wheel; run the scanner on arm64
# make fuzz      each parser for FUZZ_SECONDS, or ONLY=usage; what it finds becomes a test
# make test-threads  the command tests under ThreadSanitizer
# make coverage  which lines and branches the tests reach, by folder and as HTML; COVERED=check-units for a part
# make lint      clang-format, clang-tidy, strict warnings, cppcheck, flake8 and mypy
# make format    let clang-format rewrite the code
# make bless     rewrite the output shown in the docs and the command-line tests; read the diff
# make refresh-prices FEEDS=DIR  rewrite pricing/ from the feeds that `tco prices sources` fetched
# make bench     time tco beside the alternatives; ONLY=usage runs tests/bench/bench_usage.py alone

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/*/*_test.c)))
# These link to the installed library, which a sanitizer's runtime would get in the way of.
HOST_TRANSCRIPTS := docs/library.md docs/python.md tests/api/package.md
TRANSCRIPTS := README.md $(filter-out $(HOST_TRANSCRIPTS),$(sort $(wildcard docs/*.md docs/*/*.md tests/cli/*.md)))
SOURCE_CODE := $(sort $(shell find include src -name '*.[ch]'))
ALL_CODE := $(SOURCE_CODE) $(sort $(shell find tests docs -name '*.[ch]'))
# The older test scripts are not held to the linter.
NEW_PYTHON := tests/analysis/what_if_properties.py tests/bill/import_merge.py tests/model/report_properties.py
NEW_PYTHON += $(wildcard tests/bill/usage_*.py) tests/coverage_by_folder.py tests/eventlog/properties.py tests/spark/replay.py
NEW_PYTHON += $(wildcard tests/analysis/advice_*.py) tests/report/workbook.py tests/report/spreadsheet.py tests/analysis/gates.py
NEW_PYTHON += $(wildcard tests/bill/cloud_*.py tests/bench/*cloud*.py) tests/spark/cloud_bills.py tests/bill/months.py tests/bill/shop.py tests/bill/import_estate.py tests/report/currencies.py tests/samples/cloud_bills.py
NEW_PYTHON += tests/definition/bundles.py tests/definition/resources.py tests/cli/everyday.py tests/command/both_ways.py tests/report/every_report.py tests/links.py
NEW_PYTHON += $(wildcard tests/feed/*.py tests/bench/*price*.py) tests/samples/price_feeds.py
TYPED_PYTHON := python/tco packaging/make_wheel.py
NEW_PYTHON += $(TYPED_PYTHON) $(wildcard tests/python/*.py tests/release/*.py) tests/output_schemas.py tests/bench/bench_python.py
NEW_PYTHON += tests/bill/duckdb_library.py tests/spark/notebook.py tests/spark/system_tables.py
# Polars, DuckDB and Spark, which Debian lacks.
RIVALS ?= $(BUILD)/rivals
export RIVALS
# No test sees the developer's own default overlay.
export TCO_PRICES :=
TRANSCRIBE = $(PYTHON) -B tests/transcripts.py --build $(BUILD)
# How many random scenarios, and the names to try, where the build is slow.
FEW_WORKBOOKS := 1 "estate|paid|three|random"
SANITIZERS := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
export LSAN_OPTIONS := suppressions="$(CURDIR)/tests/leaks.txt":print_suppressions=0

.PHONY: check check-transcripts check-units check-commands check-hosts sanitize lint format bless bench \
    test-samples test-spark test-release test-threads fuzz coverage refresh-prices
.SECONDARY: $(UNIT_TESTS:=.o) $(BUILD)/tests/support.o

$(BUILD)/tests/%.o: PROJECT_CPPFLAGS += -Itests
$(BUILD)/tests/%.o: WARNINGS += -Wno-conversion
$(BUILD)/tests/base/csv_test: LIBS += -lcsv
$(BUILD)/tests/api/memory_test: LIBS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup \
    -Wl,--wrap=aligned_alloc,--wrap=strndup

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(BUILD)/tests/support.o $(LIBRARY_OBJECTS) \
    $(ANALYSIS_OBJECTS)
	$(call say,LINK) $(LINK) $^ $(PROGRAM_LIBS) $(LIBS) -lcmocka -pthread -o $@

$(BUILD)/tests/command/run_json_test: $(DOCUMENT_OBJECTS)

$(BUILD)/tests/report/scenario_report_test: $(call objects,report/scenario)
$(BUILD)/tests/report/render_test $(BUILD)/tests/report/scenario_report_test: $(call objects,report/render) \
    $(patsubst %,$(BUILD)/src/report/%.o,document table chart display book_file chart_cache read_back seal save)

$(BUILD)/locales/de_DE.UTF-8:
	$(call say,GEN) localedef -i de_DE -f UTF-8 $@

check: check-commands check-units check-hosts

check-units: $(UNIT_TESTS) $(BUILD)/locales/de_DE.UTF-8
	@for test in $(UNIT_TESTS); do \
	    LOCPATH=$(BUILD)/locales $$test > $$test.log 2>&1 || { cat $$test.log; exit 1; }; \
	    echo "$$(grep PASSED $$test.log) $${test#$(BUILD)/}"; done

# Each is a target, so that they run side by side; the slowest is first.
SCRIPTS := $(addprefix run-tests/,report/workbook.py model/reference.py cli/terminal.py \
    bill/bills.py definition/definitions.py bill/company.py bill/shop.py eventlog/properties.py)
SCRIPTS += run-tests/cli/everyday.py run-tests/report/every_report.py run-tests/bill/import_merge.py run-tests/model/report_properties.py
SCRIPTS += $(patsubst %,run-tests/bill/usage_%.py,backtest accounts months exports properties photon reports thresholds cloud traps)
SCRIPTS += $(patsubst %,run-tests/definition/%.py,bundles resources) run-tests/bill/import_estate.py run-tests/report/currencies.py
SCRIPTS += run-tests/feed/price_feeds.py run-tests/feed/default_overlay.py
SCRIPTS += run-tests/analysis/what_if_properties.py run-tests/analysis/gates.py
SCRIPTS += $(patsubst %,run-tests/analysis/advice_%.py,cases properties)
.PHONY: $(SCRIPTS)
$(SCRIPTS): run-%: $(BUILD)/tco
	@$(PYTHON) -B $* $(BUILD)/tco $(if $(filter %workbook.py,$*),$(WORKBOOKS))

check-transcripts: $(BUILD)/tco $(BUILD)/compile-prices
	@$(TRANSCRIBE) $(TRANSCRIPTS)

check-commands: $(filter-out $(SKIPPED),$(SCRIPTS)) check-transcripts
	@$(PYTHON) -B tests/fuzz/run.py --replay $(BUILD)/tco

check-hosts: all $(BUILD)/python $(BUILD)/refresh-prices $(BUILD)/locales/de_DE.UTF-8
	@$(TRANSCRIBE) $(HOST_TRANSCRIPTS)
	@$(PYTHON) -B tests/cli/faults.py $(BUILD)
	@$(PYTHON) -B tests/command/both_ways.py $(BUILD)
	@$(PYTHON) -B tests/feed/refresh.py $(BUILD)
	@$(PYTHON) -B tests/python/client.py $(BUILD)

test-samples: $(BUILD)/tco
	@for test in tests/samples/*.py; do $(PYTHON) -B $$test $(BUILD)/tco "$(SAMPLES)" || exit; done

$(RIVALS):
	micromamba create -y -q -p $(abspath $@) -c conda-forge python polars python-duckdb pyspark openjdk=17 \
	    grpcio grpcio-status zstandard

test-spark: $(BUILD)/tco $(BUILD)/python $(RIVALS)
	@.ci/packages spark
	@for test in tests/spark/*.py; do \
	    SPARK_LOCAL_IP=127.0.0.1 micromamba run -p $(abspath $(RIVALS)) python -B $$test $(BUILD)/tco || exit; done

RELEASE_INPUTS := $(BUILD)/release-inputs
test-release: dist
	@.ci/packages build release
	@$(MAKE) -s deb && $(MAKE) -s wheel
	@rm -rf $(RELEASE_INPUTS) && $(PYTHON) -B tests/release/inputs.py $(DUCKDB) $(RELEASE_INPUTS)
	@tests/release/install.sh $(BUILD)/tco-$(VERSION).tar.gz $(RELEASE_INPUTS)
	@$$([ $$(id -u) = 0 ] || echo sudo) tests/release/packages.sh $(DIST) $(RELEASE_INPUTS)
	@aarch64-linux-gnu-gcc $(PROJECT_CPPFLAGS) $(WARNINGS) -Werror -O2 -static tests/release/scanner.c \
	    src/base/scan.c src/io/json_scan.c -o $(BUILD)/scanner-arm64
	@printf 'arm64: '; qemu-aarch64 $(BUILD)/scanner-arm64

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/fuzz.o $(CLIENT_OBJECTS) $(COMMAND_OBJECTS)
	$(call say,LINK) $(LINK) -fsanitize=fuzzer $^ $(PROGRAM_LIBS) $(LIBS) -o $@

# clang alone objects to the end of an empty list, NULL + 0, which the next C standard defines.
FUZZ_SECONDS ?= 180
fuzz: $(BUILD)/tco
	@.ci/packages build fuzz
	@$(SUBMAKE) -s CC=clang BUILD=$(BUILD)/fuzz CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow' $(BUILD)/fuzz/fuzzer > /dev/null
	@$(BUILD)/tco export scenarios/tpcds.json -o $(BUILD)/fuzz/whole.xlsx --force > /dev/null
	@FUZZ_WORKBOOK=$(BUILD)/fuzz/whole.xlsx $(PYTHON) -B tests/fuzz/run.py $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(ONLY)

# ThreadSanitizer holds a signal back while readline waits, so Ctrl-C at the prompt cannot be tested.
test-threads:
	@$(SUBMAKE) BUILD=$(BUILD)/threads WORKBOOKS='$(FEW_WORKBOOKS)' SKIPPED=%/terminal.py \
	    CFLAGS='-O1 -g -fsanitize=thread' check-commands check-units

bless: all $(BUILD)/python
	@$(TRANSCRIBE) --rewrite $(TRANSCRIPTS) $(HOST_TRANSCRIPTS)

# The tests start the program thousands of times, and linked so it starts a third sooner.
sanitize:
	@$(SUBMAKE) BUILD=$(BUILD)/sanitize WORKBOOKS='$(FEW_WORKBOOKS)' CFLAGS='$(SANITIZERS)' \
	    LDFLAGS='-no-pie -static-libasan -static-libubsan' check-commands check-units

# A test that limits the size of files sets GCOV_PREFIX, or it would cut the counts short.
COVERED ?= check-commands check-units
COVERAGE := $(BUILD)/coverage
coverage:
	@.ci/packages build test coverage
	@mkdir -p $(COVERAGE)/html && find $(COVERAGE) -name '*.gcda' -delete
	@GCOV_ERROR_FILE=/dev/null $(SUBMAKE) BUILD=$(COVERAGE) WORKBOOKS='$(FEW_WORKBOOKS)' \
	    CFLAGS='-O0 -g --coverage -fprofile-update=atomic' $(COVERED)
	@gcovr -j $$(nproc) --root . --filter src/ $(COVERAGE)/src --json-summary $(COVERAGE)/summary.json \
	    --html-details $(COVERAGE)/html/index.html
	@$(PYTHON) -B tests/coverage_by_folder.py $(COVERAGE)/summary.json
	@echo 'Each line is in $(COVERAGE)/html/index.html'

# cppcheck does not see that a macro uses the members of a LIST.
lint:
	@echo clang-format; clang-format --dry-run -Werror $(ALL_CODE)
	@echo flake8; $(PYTHON) -m flake8 --max-line-length 120 /dev/null $(NEW_PYTHON)
	@echo mypy; $(PYTHON) -m mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy $(TYPED_PYTHON)
	@echo links; $(PYTHON) -B tests/links.py
	@echo layers; $(PYTHON) -B tests/layers.py
	@echo warnings; $(SUBMAKE) -s BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror' all > /dev/null
	@echo cppcheck; cppcheck --quiet --error-exitcode=1 --std=c11 -j$$(nproc) --inline-suppr \
	    --enable=warning,style,performance,portability --suppress=unusedStructMember \
	    -Iinclude -Isrc -D__GNUC__ src
	@echo clang-tidy; echo $(filter %.c,$(ALL_CODE)) | xargs -n 4 -P $$(nproc) sh -c \
	    'clang-tidy --quiet "$$@" -- $(PROJECT_CPPFLAGS) -Itests -fno-caret-diagnostics' -

format:
	@clang-format -i $(ALL_CODE)

$(BUILD)/refresh-prices: $(call objects,cli/refresh) $(COMMAND_OBJECTS)
	$(call say,LINK) $(LINK) $^ $(COMMAND_LIBS) $(LIBS) -o $@

# The price compiler then says whether the tables are still sound.
PRICING ?= pricing
refresh-prices: $(BUILD)/refresh-prices $(BUILD)/compile-prices
	@test -n "$(FEEDS)" || { echo 'Name the folder of feeds: make refresh-prices FEEDS=DIR' >&2; exit 2; }
	@$< "$(FEEDS)" $(patsubst pricing/%,"$(PRICING)/%",pricing/sources.csv $(PRICE_TABLES))
	@$(BUILD)/compile-prices $(patsubst pricing/%,"$(PRICING)/%",$(PRICE_LISTS) $(PRICE_TABLES)) > /dev/null

$(BUILD)/bench/library: $(BUILD)/tests/bench/library.o $(BUILD)/libtco.a
	$(call say,LINK) $(LINK) $^ $(LIBS) -o $@

bench: $(RIVALS)
	@.ci/packages build bench
	@$(SUBMAKE) -s $(BUILD)/tco $(BUILD)/python $(BUILD)/bench/library > /dev/null
	@for part in tests/bench/bench_$(or $(ONLY),*).py; do $(PYTHON) -B $$part $(BUILD) || exit; done
