# The wheel built on 3.12 uses the stable ABI, and so serves every later Python.
WHEEL_PYTHONS := 3.11 3.12
# One version for both wheels, so that they give the same figures. It is the last that installs on 3.11.
WHEEL_XGBOOST := 3.2.0

.PHONY: wheel test-install

wheel: build/conda/libraries/ready $(WHEEL_PYTHONS:%=build/conda/python%/ready) $(WHEEL_PYTHONS:%=build/conda/python%/tools)
	@$(INSTALL) libcsv-dev libhwy-dev libkainjow-mustache-dev librandom123-dev
	rm -f dist/synthwatch-*.whl
	@$(foreach version,$(WHEEL_PYTHONS),$(IN_CONDA) build/conda/python$(version)/bin/python scripts/build_wheel.py $(CONDA_ENV) &&) true

build/conda/python%/tools: build/conda/python%/ready requirements/wheel.txt
	$(@D)/bin/python -m pip install -q -r requirements/wheel.txt
	$(@D)/bin/python -m pip install -q --no-deps xgboost-cpu==$(WHEEL_XGBOOST)
	@touch $@

# The C++ runtime of Red Hat Enterprise Linux 8, which the tests put beside the glibc of the same age.
build/conda/gcc8/ready:
	rm -rf $(@D)
	$(RUN_CONDA) create --yes --quiet --override-channels -c conda-forge --prefix $(abspath $(@D)) --no-deps \
		libstdcxx-ng=8 libgcc-ng=8
	@touch $@

# Installs the wheels, and then the last commit from source, each into a new environment.
test-install: wheel build/conda/python3/ready build/conda/gcc8/ready $(VENV)/ready
	@$(INSTALL) git g++ $(LIBRARIES)
	$(PYTEST) tests/package/test_pip_install.py
