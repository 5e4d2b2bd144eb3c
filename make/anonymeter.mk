# Anonymeter pins an old NumPy, so it has an environment of its own.
ANONYMETER_VENV := build/venv-anonymeter

.PHONY: bench-peers compare-anonymeter

bench-peers: all $(ANONYMETER_VENV)/ready
	$(ANONYMETER_VENV)/bin/python bench/peers.py $(DATA)/releases/aids_avatar_0

compare-anonymeter: all $(ANONYMETER_VENV)/ready
	$(ANONYMETER_VENV)/bin/python bench/anonymeter_comparison.py build/synthwatch \
		$(DATA)/releases/aids_avatar_0 $(DATA)/releases/aids_synthpop_0

$(ANONYMETER_VENV)/ready: requirements/anonymeter.txt
	@$(INSTALL) python3-venv time
	python3 -m venv $(ANONYMETER_VENV)
	$(ANONYMETER_VENV)/bin/pip install -q -r $<
	@touch $@
