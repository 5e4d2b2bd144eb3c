"""Times the audit of a simulated hospital's five linked tables, with releases of two sizes."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from cohorts import KEY, hospital, only, persons_in, rekeyed, written
from command import role_arguments, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--persons", type=int, default=100_000, help="in the real data, half of them held out"
    )
    parser.add_argument("--released", type=int, nargs="+", default=[50_000, 100_000])
    arguments = parser.parse_args()
    random = np.random.default_rng(0)
    real = hospital(arguments.persons, random)
    with tempfile.TemporaryDirectory() as name:
        sides = {
            role: only(real, KEY, persons_in(real, KEY)[i::2]) for i, role in enumerate(["train", "holdout"])
        }
        paths = {role: written(side, Path(name) / role) for role, side in sides.items()}
        print("| Persons in the release | Its rows | Seconds | MB |\n|---|---|---|---|")
        for persons in arguments.released:
            release = rekeyed(hospital(persons, random), KEY, random)
            paths["synthetic"] = written(release, Path(name) / str(persons))
            cost = run("audit", *role_arguments(paths), "--by", KEY)
            rows = sum(map(len, release.values()))
            print(f"| {persons:,} | {rows:,} | {cost.seconds:.0f} | {cost.megabytes:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
