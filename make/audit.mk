.PHONY: calibration leaks strength

calibration: all $(VENV)/ready
	cmake --build build -j $(JOBS) --target synthwatch_tests
	$(VENV)/bin/python bench/calibration.py
	build/synthwatch_tests --gtest_also_run_disabled_tests --gtest_filter='DirectGame.DISABLED_*'

leaks: all $(VENV)/ready
	$(VENV)/bin/python bench/leaks.py

strength: all $(VENV)/ready
	$(VENV)/bin/python bench/strength.py
	$(VENV)/bin/python bench/release_size.py
