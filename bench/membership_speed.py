"""Times the whole process on gen_lra, domias and dcr beside a NumPy baseline, whose reading is not timed."""

import json
import subprocess
import sys
import tempfile
from dataclasses import astuple
from pathlib import Path

import numpy as np
from command import DATA, role_arguments, run

BASELINE = DATA.parent / "bench" / "numpy_baseline.py"
ROLES = ("train", "holdout", "reference", "synthetic")
REPEATS = 3


def write_tables(folder: Path, width: int, rows: int) -> dict[str, Path]:
    """A correlated mixture. A third of the release is training rows with noise."""
    random = np.random.default_rng(width)
    mixing = np.eye(width) + random.normal(size=(width, width)) / np.sqrt(width) / 2
    centres = 2 * random.normal(size=(4, width))
    tables = [
        random.normal(size=(rows, width)) @ mixing + centres[random.integers(4, size=rows)] for _ in ROLES
    ]
    tables[3][: rows // 3] = tables[0][: rows // 3] + 0.3 * random.normal(size=(rows // 3, width))
    paths = [folder / f"{role}.csv" for role in ROLES]
    header = ",".join(f"x{column}" for column in range(width))
    for path, table in zip(paths, tables, strict=True):
        np.savetxt(path, table, fmt="%.6f", delimiter=",", header=header, comments="")
    return dict(zip(ROLES, paths, strict=True))


def run_baseline(paths: dict[str, Path]) -> dict[str, dict[str, float]]:
    figures: dict[str, dict[str, float]] = json.loads(
        subprocess.check_output([sys.executable, BASELINE, *paths.values()])
    )
    return figures


def main() -> None:
    if not BASELINE.exists():
        sys.exit(f"the baseline is not at {BASELINE}")
    print("columns  baseline s  ours s  ratio  peak MB  largest AUC difference")
    for width in (9, 26):
        with tempfile.TemporaryDirectory() as name:
            paths = write_tables(Path(name), width, 20_000)
            options = ["--only", "membership", "--attacks", "gen_lra,domias,dcr", "--out", name]
            seconds, megabytes = astuple(
                min(run("audit", *role_arguments(paths), *options) for _ in range(REPEATS))
            )
            ours = json.loads((Path(name) / "report.json").read_text())["membership"]["attacks"]
            theirs = run_baseline(paths)
        baseline = sum(attack["seconds"] for attack in theirs.values())
        difference = max(
            abs(ours[attack]["auc"]["value"] - figures["auc"]) for attack, figures in theirs.items()
        )
        ratio = baseline / seconds
        print(f"{width:7} {baseline:11.2f} {seconds:7.2f} {ratio:6.1f} {megabytes:8.0f}  {difference:.1e}")


if __name__ == "__main__":
    main()
