.PHONY: python stubs test-python test-package

test: test-python test-package

# Builds the module against the libraries in build/. Import it with PYTHONPATH=build/python.
python: configure $(VENV)/ready
	@$(CONFIGURE) -B build -DSYNTHWATCH_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(VENV))/bin/python
	cmake --build build -j $(JOBS) --target synthwatch_python synthwatch_command

# The keywords' types, from the table of options. A test fails if they are out of date.
stubs: python
	PYTHONPATH=build/python $(VENV)/bin/python scripts/write_stubs.py > build/keywords.py
	$(VENV)/bin/ruff format -q - < build/keywords.py > python/synthwatch/_keywords.py

test-python: python
	$(PYTEST) tests/python

test-package: all $(VENV)/ready
	$(PYTEST) tests/package/test_cmake_package.py
