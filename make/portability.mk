# Builds and tests with other compilers, libraries and processors. A second run compiles only what has changed.
PORTS := build/portability
CLANG ?= clang-19

.PHONY: portability portability-clang portability-conda portability-aarch64 portability-debian13

portability: portability-aarch64 portability-clang portability-conda portability-debian13

# $(call test-port,FOLDER,ENVIRONMENT): the engine's and the command's tests.
define test-port
@$(2) $(CONFIGURE) -B $(1) -DSYNTHWATCH_TESTS=ON
@$(2) cmake --build $(1) -j $(JOBS) --target synthwatch_command synthwatch_tests -- -k 0
$(call engine-tests,$(1))
SYNTHWATCH_BUILD=$(abspath $(1)) $(PYTEST) tests/command
endef

portability-clang: configure browser $(VENV)/ready
	@$(INSTALL) $(CLANG)
	$(call test-port,$(PORTS)/clang,env CXX=$(subst clang,clang++,$(CLANG)))

portability-conda: build/conda/libraries/ready browser $(VENV)/ready
	$(call test-port,$(PORTS)/conda,$(IN_CONDA))

portability-aarch64: configure
	@$(INSTALL) g++-aarch64-linux-gnu qemu-user
	scripts/test-aarch64 $(PORTS)/aarch64 $(JOBS)

portability-debian13:
	@$(INSTALL) debootstrap git
	scripts/in-debian trixie $(PORTS)/debian13 make demo test
