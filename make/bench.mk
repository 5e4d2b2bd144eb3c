# Timings. BESIDE is an earlier build to compare with: its path, or a git revision. ONLY picks cases by words in
# their names. OpenBLAS must be free to pick its fastest kernels for the peers.
BENCH := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE PYTHONPATH=build/python $(VENV)/bin/python
CASES = $(ONLY) $(if $(BESIDE),--beside $(BESIDE))

.PHONY: bench bench-all bench-audits bench-calls bench-membership bench-shapes bench-frames bench-kernels

bench: bench-audits bench-calls bench-membership

bench-all: bench-shapes bench-calls bench-membership bench-frames bench-kernels bench-tables bench-generate \
	bench-peers bench-private

bench-audits: all $(VENV)/ready
	$(BENCH) bench/shapes.py $(CASES)

bench-shapes: all $(VENV)/ready
	$(BENCH) bench/shapes.py $(CASES) --all
	$(BENCH) bench/linked_scale.py

bench-calls: python
	$(BENCH) bench/calls.py $(CASES)

bench-frames: python
	$(BENCH) bench/python_speed.py

bench-membership: all $(VENV)/ready
	$(BENCH) bench/membership_speed.py
	$(BENCH) bench/refit.py

bench-kernels: configure $(VENV)/ready
	cmake --build build -j $(JOBS) --target tile_loop
	$(VENV)/bin/pip install -q -r requirements/bench-kernels.txt
	build/tile_loop rate
	$(BENCH) bench/neighbours.py
