# dpmm pins an old NumPy and pandas, so it has an environment of its own.
DPMM_VENV := build/venv-dpmm

.PHONY: bench-private

bench-private: all $(DPMM_VENV)/ready
	$(DPMM_VENV)/bin/python bench/private_sizes.py
	$(DPMM_VENV)/bin/python bench/private_peers.py $(DATA)/tables/insurance.csv

$(DPMM_VENV)/ready: requirements/dpmm.txt
	@$(INSTALL) python3-venv time
	python3 -m venv $(DPMM_VENV)
	$(DPMM_VENV)/bin/pip install -q -r $<
	@touch $@
