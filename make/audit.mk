# OpenBLAS must be free to pick its fastest kernels for the peers.
BENCH := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(VENV)/bin/python

.PHONY: bench bench-membership bench-kernels bench-shapes calibration leaks strength

bench: bench-membership bench-kernels bench-shapes

bench-membership: all $(VENV)/ready
	$(BENCH) bench/membership_speed.py
	$(BENCH) bench/refit.py

bench-kernels: configure $(VENV)/ready
	cmake --build build -j $(JOBS) --target tile_loop
	$(VENV)/bin/pip install -q -r requirements/bench-kernels.txt
	build/tile_loop rate
	$(BENCH) bench/neighbours.py

bench-shapes: all $(VENV)/ready
	$(BENCH) bench/shapes.py
	$(BENCH) bench/linked_scale.py

calibration: all $(VENV)/ready
	cmake --build build -j $(JOBS) --target synthwatch_tests
	$(VENV)/bin/python bench/calibration.py
	build/synthwatch_tests --gtest_also_run_disabled_tests --gtest_filter='DirectGame.DISABLED_*'

leaks: all $(VENV)/ready
	$(VENV)/bin/python bench/leaks.py

strength: all $(VENV)/ready
	$(VENV)/bin/python bench/strength.py
	$(VENV)/bin/python bench/release_size.py
