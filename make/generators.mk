.PHONY: bench-generate linkage

bench-generate: all $(VENV)/ready
	$(BENCH) bench/generate.py

linkage: all $(VENV)/ready
	$(VENV)/bin/python bench/linkage.py
