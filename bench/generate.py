"""Times `synthwatch generate` against imbalanced-learn's SMOTE, each from a CSV file to a CSV file.

Both balance the classes with unscaled columns and k = 5. Python's start and imports are not counted.
Then times each generator on a simulated table and on ten times its rows.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from command import DATA, run
from imblearn.over_sampling import SMOTE, SMOTENC
from shapes import mixed


def peer_seconds(real: Path, out: Path) -> tuple[float, float]:
    """From file to file, and in `fit_resample` alone."""
    start = time.perf_counter()
    table = pd.read_csv(real)
    labels = table.pop("target")
    categories = list(table.select_dtypes(exclude="number"))
    fitting = time.perf_counter()
    rows, classes = (SMOTENC(categories) if categories else SMOTE()).fit_resample(table, labels)
    fitted = time.perf_counter()
    rows.assign(target=classes)[len(table) :].to_csv(out, index=False)
    return time.perf_counter() - start, fitted - fitting


def cases() -> dict[str, pd.DataFrame]:
    california = pd.read_csv(DATA / "tables" / "california.csv")
    adult = pd.read_csv(DATA / "tables" / "adult.csv").dropna()
    return {
        "mammography": pd.read_csv(DATA / "imbalanced" / "mammography.csv"),
        "california": california.assign(target=(california.pop("MedHouseVal") > 2.5).astype(int)),
        "adult": adult.rename(columns={"income": "target"}),
    }


def show_growth(real: Path, out: Path) -> None:
    table = mixed(1_000_000, np.random.default_rng(0))
    seconds: dict[str, list[float]] = {"smote": [], "simulant": [], "avatar": []}
    for rows in (100_000, 1_000_000):
        table[:rows].to_csv(real, index=False)
        for method, times in seconds.items():
            times.append(run("generate", "--real", real, "--out", out, "--method", method).seconds)
    print(f"\n{'method':12} {'100,000':>8} {'million':>8} {'ratio':>6}")
    for method, (small, large) in seconds.items():
        print(f"{method:12} {small:7.2f}s {large:7.2f}s {large / small:6.1f}")


def main() -> None:
    print(f"{'table':12} {'ours':>8} {'peer':>8} {'ratio':>6} {'fit_resample alone':>19}")
    with tempfile.TemporaryDirectory() as name:
        real, out = Path(name) / "real.csv", Path(name) / "out.csv"
        options = ["--method", "smote", "--target", "target", "--balance", "--unscaled", "--with-replacement"]
        for case, table in cases().items():
            table.to_csv(real, index=False)
            ours = min(run("generate", "--real", real, "--out", out, *options).seconds for _ in range(3))
            peer, fitting = min(peer_seconds(real, out) for _ in range(3))
            print(f"{case:12} {ours:7.3f}s {peer:7.3f}s {peer / ours:6.1f} {fitting:18.3f}s")
        show_growth(real, out)


if __name__ == "__main__":
    main()
