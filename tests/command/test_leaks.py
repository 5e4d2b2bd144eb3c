import re
import subprocess
import sys
from pathlib import Path


def test_no_leak_of_the_catalogue_passes_when_it_concerns_everybody():
    study = Path(__file__).parents[2] / "bench" / "leaks.py"
    command = [sys.executable, study, "--tables", "clinic", "--sizes", "all", "--strict"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    # Only a file with stray lines may be stopped by its reader. Any other refusal is a fault of ours.
    refused = set(re.findall(r"refused: (\w+)", finished.stderr))
    assert refused <= {"rows_in_the_footer", "numbers_in_comments"}, finished.stderr
