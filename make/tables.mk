TABLES_VENV := build/venv-tables
FUZZ_SECONDS ?= 180
FUZZ_UNITS := $(addprefix build/units/src_,base.cpp options.cpp table.cpp io.cpp)

.PHONY: bench-tables fuzz

bench-tables: configure $(TABLES_VENV)/ready
	cmake --build build -j $(JOBS) --target read_tables
	$(TABLES_VENV)/bin/python bench/tables.py build/read_tables build/bench-tables

$(TABLES_VENV)/ready: requirements/bench-tables.txt
	@$(INSTALL) python3-venv
	python3 -m venv $(TABLES_VENV)
	$(TABLES_VENV)/bin/pip install -q -r $<
	@touch $@

# libFuzzer needs clang, so the folders that parse input are compiled again here.
build/fuzz/tables: tests/fuzz/tables_fuzzer.cpp $(wildcard src/base/* src/table/* src/io/*) | configure
	@$(INSTALL) clang libclang-rt-dev
	@mkdir -p build/fuzz/corpus
	clang++ -std=c++20 -O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-Iinclude -Isrc $< $(FUZZ_UNITS) -lcsv -lfmt -lreadstat -lcrypto -lutf8proc -lz -o $@

fuzz: build/fuzz/tables
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=600 -timeout=5 -artifact_prefix=build/fuzz/ \
		build/fuzz/corpus tests/fuzz/seeds
