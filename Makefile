# Each target installs what it lacks. Studies, benchmarks and packaging are in make/*.mk.
DATA ?= ../shared/data
export SYNTHWATCH_DATA := $(abspath $(DATA))

JOBS ?= $(shell nproc)
INSTALL := scripts/install-packages
VENV := build/venv
LIBRARIES := $(shell sed -n 's/^need.\([^ ]*\) .*/\1/p' cmake/dependencies.cmake)
CONFIGURE := cmake -S . -G Ninja --log-level=WARNING -DCMAKE_COMPILE_WARNING_AS_ERROR=$(if $(CI),ON,OFF)
CXX_FILES = $(shell find $(wildcard app bench include python src tests) -name '*.cpp' -o -name '*.hpp')

.PHONY: all configure demo test test-engine test-command sanitize separate lint format clean
.NOTPARALLEL:

all: configure
	cmake --build build -j $(JOBS) --target synthwatch_command

configure:
	@$(INSTALL) g++ cmake ninja-build libgtest-dev libgmock-dev $(LIBRARIES)
	@$(CONFIGURE) -B build -DSYNTHWATCH_TESTS=ON

demo: all
	build/synthwatch demo --out build/demo

test: test-engine test-command

test-engine: configure
	cmake --build build -j $(JOBS) --target synthwatch_tests
	build/synthwatch_tests --gtest_brief=1

test-command: all $(VENV)/ready
	$(VENV)/bin/pytest -q -rs tests/command

sanitize: configure
	@$(CONFIGURE) -B build/sanitize -DSYNTHWATCH_TESTS=ON -DSYNTHWATCH_SANITIZE=ON \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-Og -g1 -D_GLIBCXX_ASSERTIONS'
	cmake --build build/sanitize -j $(JOBS) --target synthwatch_tests
	seq 0 $$(($(JOBS) - 1)) | xargs -P $(JOBS) -I {} \
		env GTEST_TOTAL_SHARDS=$(JOBS) GTEST_SHARD_INDEX={} build/sanitize/synthwatch_tests --gtest_brief=1

separate: configure
	@$(CONFIGURE) -B build/separate -DSYNTHWATCH_TESTS=ON -DSYNTHWATCH_UNITY=OFF -DCMAKE_BUILD_TYPE=None
	cmake --build build/separate -j $(JOBS)

lint: configure $(VENV)/ready
	@$(INSTALL) clang-format clang-tidy
	@clang-format --dry-run --Werror $(CXX_FILES)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	scripts/tidy $(JOBS)

format: $(VENV)/ready
	@clang-format -i $(CXX_FILES)
	$(VENV)/bin/ruff format .

$(VENV)/ready: $(wildcard requirements/test*.txt)
	@$(INSTALL) python3-venv python3-dev time
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install -q $(addprefix -r ,$^)
	@touch $@

clean:
	rm -rf build

-include $(wildcard make/*.mk)
