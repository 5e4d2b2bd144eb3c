# conda-forge's compiler and libraries, for the wheels and for `make portability`. They stay under build/conda.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
RUN_CONDA = $(or $(CONDA),$(error This needs micromamba, mamba or conda on the PATH))
CONDA_ENV := $(abspath build/conda/libraries)
# Build folders of the same depth share ccache's objects, so the engine is compiled once for all of them.
IN_CONDA := env -u CFLAGS -u CXXFLAGS -u LDFLAGS -u CC PATH=$(CONDA_ENV)/bin:"$$PATH" CXX=$(CONDA_ENV)/bin/g++ \
	CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$(abspath build/conda/ccache) CCACHE_BASEDIR=$(CURDIR)

build/conda/libraries/ready: environment.yml
	rm -rf $(@D)
	$(RUN_CONDA) env create --yes --quiet --file $< --prefix $(abspath $(@D))
	@touch $@

# An interpreter of one version. `python3` is the newest.
build/conda/python%/ready:
	rm -rf $(@D)
	$(RUN_CONDA) create --yes --quiet --override-channels -c conda-forge --prefix $(abspath $(@D)) python=$* pip
	@touch $@
