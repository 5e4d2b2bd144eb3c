import json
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
    right, judged = map(int, re.search(r"columns first in (\d+) of (\d+)", finished.stdout).groups())
    assert right >= 0.9 * judged > 0, finished.stdout


def test_the_values_that_synthpop_reuses_are_named(synthwatch, public_data, tmp_path):
    folder = public_data / "model_releases" / "rotterdam_synthpop"
    tables = [f"--{role}={folder / role}.csv.gz" for role in ("train", "holdout", "synthetic")]
    synthwatch("audit", *tables, "--out", tmp_path)
    largest = json.loads((tmp_path / "report.json").read_text())["findings"][0]
    assert largest["mechanism"] == "reused_values"
    assert set(largest["columns"]) == {"rtime", "dtime", "er", "pgr"}
