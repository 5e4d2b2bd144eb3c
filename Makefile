# Each target installs what it lacks. Studies, benchmarks and packaging are in make/*.mk.
DATA ?= ../shared/data
export SYNTHWATCH_DATA := $(abspath $(DATA))

JOBS ?= $(shell nproc)
INSTALL := scripts/install-packages
VENV := build/venv
PYTEST := $(VENV)/bin/pytest -q -rs
LIBRARIES := $(shell sed -n 's/^need.\([^ ]*\) .*/\1/p' cmake/dependencies.cmake)
CONFIGURE := cmake -S . -G Ninja --log-level=WARNING -DCMAKE_COMPILE_WARNING_AS_ERROR=$(if $(CI),ON,OFF)
CXX_FILES = $(shell find $(wildcard app bench include python src tests) -name '*.cpp' -o -name '*.hpp')

# $(call engine-tests,FOLDER): runs the tests built there, a share on each core.
engine-tests = seq 0 $$(($(JOBS) - 1)) | xargs -P $(JOBS) -I {} \
	env GTEST_TOTAL_SHARDS=$(JOBS) GTEST_SHARD_INDEX={} $(1)/synthwatch_tests --gtest_brief=1

.PHONY: all configure prepare demo test test-engine test-command sanitize separate lint format clean
.NOTPARALLEL:

all: configure
	cmake --build build -j $(JOBS) --target synthwatch_command

configure:
	@$(INSTALL) g++ cmake ninja-build libgtest-dev libgmock-dev $(LIBRARIES)
	@$(CONFIGURE) -B build -DSYNTHWATCH_TESTS=ON

demo: all
	build/synthwatch demo --out build/demo

# Installs and compiles all that `test` and `lint` need, after which the two can run side by side.
prepare: python browser
	@$(INSTALL) clang-format clang-tidy
	cmake --build build -j $(JOBS) --target synthwatch_tests

test: test-engine test-command

test-engine: configure
	cmake --build build -j $(JOBS) --target synthwatch_tests
	$(call engine-tests,build)

test-command: all $(VENV)/ready
	$(PYTEST) tests/command

sanitize: configure
	@$(CONFIGURE) -B build/sanitize -DSYNTHWATCH_TESTS=ON -DSYNTHWATCH_SANITIZE=ON \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-Og -g1 -D_GLIBCXX_ASSERTIONS'
	cmake --build build/sanitize -j $(JOBS) --target synthwatch_tests
	$(call engine-tests,build/sanitize)

separate: configure
	@$(CONFIGURE) -B build/separate -DSYNTHWATCH_TESTS=ON -DSYNTHWATCH_UNITY=OFF -DCMAKE_BUILD_TYPE=None
	cmake --build build/separate -j $(JOBS) -- -k 0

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
