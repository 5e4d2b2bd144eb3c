"""Times Gen-LRA as a whole process on 2,000 rows a file, beside a gaussian_kde refitted for each target."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from command import role_arguments, run
from membership_speed import write_tables
from scipy.spatial import KDTree
from scipy.stats import gaussian_kde, spearmanr

# SciPy refits for one target in so many. Each costs the same, so its time is scaled up.
STEP = 10


def scipy_scores(paths: dict[str, Path]) -> tuple[float, list[float]]:
    tables = [np.loadtxt(path, delimiter=",", skiprows=1) for path in paths.values()]
    train, holdout, reference, release = ((table - tables[3].mean(0)) / tables[3].std(0) for table in tables)
    targets = np.vstack([train, holdout])
    start = time.perf_counter()
    without = np.log(gaussian_kde(reference.T, "silverman")(release.T) + 1e-20)
    nearest = KDTree(release).query(targets, 10)[1]
    refitting = time.perf_counter()
    scores = []
    for target, near in zip(targets[::STEP], nearest[::STEP], strict=True):
        refitted = gaussian_kde(np.vstack([reference, target]).T, "silverman")
        scores.append((np.log(refitted(release[near].T) + 1e-20) - without[near]).sum())
    return refitting - start + STEP * (time.perf_counter() - refitting), scores


def main() -> None:
    print("columns  attack          SciPy s  ours s  ratio  rank correlation")
    for width in (9, 26):
        with tempfile.TemporaryDirectory() as name:
            paths = write_tables(Path(name), width, 2000)
            theirs, expected = scipy_scores(paths)
            for attack in ("gen_lra_refit", "gen_lra"):
                records = Path(name, "records.csv")
                options = ["--only", "membership", "--attacks", attack, "--records", records]
                ours = min(run("audit", *role_arguments(paths), *options).seconds for _ in range(3))
                scores = pd.read_csv(records).sort_values(["table", "row"], ascending=[False, True])[attack]
                agreement = spearmanr(scores.to_numpy()[::STEP], expected).statistic
                print(
                    f"{width:7}  {attack:14} {theirs:8.2f} {ours:7.3f} {theirs / ours:6.0f}  {agreement:.4f}"
                )


if __name__ == "__main__":
    main()
