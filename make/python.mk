WHEEL_VENV := build/venv-wheel

.PHONY: python stubs test-python test-package wheel test-install bench bench-python

test: test-python test-package
bench: bench-python

# Builds the module against the libraries in build/. Import it with PYTHONPATH=build/python.
python: configure $(VENV)/ready
	@$(CONFIGURE) -B build -DSYNTHWATCH_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(VENV))/bin/python
	cmake --build build -j $(JOBS) --target synthwatch_python synthwatch_command

# The keywords' types, from the table of options. A test fails if they are out of date.
stubs: python
	PYTHONPATH=build/python $(VENV)/bin/python scripts/write_stubs.py > build/keywords.py
	$(VENV)/bin/ruff format -q - < build/keywords.py > python/synthwatch/_keywords.py

test-python: python
	$(VENV)/bin/pytest -q -rs tests/python

test-package: all $(VENV)/ready
	$(VENV)/bin/pytest -q -rs tests/package/test_cmake_package.py

# auditwheel copies the shared libraries into the wheel, under names that no other package loads.
wheel: $(WHEEL_VENV)/ready
	@$(INSTALL) g++ cmake ninja-build $(LIBRARIES)
	rm -rf build/wheel/*.whl dist/synthwatch-*.whl
	$(WHEEL_VENV)/bin/python -m build --wheel --no-isolation --outdir build/wheel \
		-C build-dir=build/wheel/cmake -C cmake.define.SYNTHWATCH_BUNDLE_LICENCES=ON
	PATH=$(abspath $(WHEEL_VENV))/bin:$$PATH auditwheel repair --wheel-dir dist build/wheel/*.whl

# Installs the wheel, and then the last commit from source, each into a new environment.
test-install: wheel $(VENV)/ready
	$(VENV)/bin/pytest -q -rs tests/package/test_pip_install.py

bench-python: python
	@$(INSTALL) time
	PYTHONPATH=build/python $(VENV)/bin/python bench/python_speed.py
	PYTHONPATH=build/python $(VENV)/bin/python bench/calls.py

$(WHEEL_VENV)/ready: requirements/wheel.txt
	@$(INSTALL) python3-venv python3-dev
	python3 -m venv $(WHEEL_VENV)
	$(WHEEL_VENV)/bin/pip install -q -r $<
	@touch $@
