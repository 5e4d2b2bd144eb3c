"""Times the default audit on ACTG 175, and on simulated tables of many sizes and awkward shapes."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from builds import EARLIER_HEADINGS, HEADINGS, best_cost, cells, earlier_cells, timing_parser
from command import DATA, role_arguments

Maker = Callable[[int, np.random.Generator], pd.DataFrame]


def numbers(width: int) -> Maker:
    """Skewed columns that share four hidden factors."""

    def make(rows: int, random: np.random.Generator) -> pd.DataFrame:
        loadings = np.random.default_rng(width).normal(size=(4, width))
        hidden = random.normal(size=(rows, 4)) @ loadings + random.normal(size=(rows, width))
        return pd.DataFrame(np.round(100 * np.exp(hidden / 4), 1)).add_prefix("x")

    return make


def categories(width: int, levels: int) -> Maker:
    def make(rows: int, random: np.random.Generator) -> pd.DataFrame:
        shares = numbers(width)(rows, random).rank(pct=True) ** 2
        labels = np.array([f"level{i}" for i in range(levels + 1)])
        return pd.DataFrame(
            {
                f"c{levels}{name}": labels[(share * levels * 0.999).astype(int)]
                for name, share in shares.items()
            }
        )

    return make


def joined(*makers: Maker) -> Maker:
    return lambda rows, random: pd.concat([make(rows, random) for make in makers], axis=1)


def mostly_gaps(rows: int, random: np.random.Generator) -> pd.DataFrame:
    return mixed(rows, random).mask(random.random((rows, 20)) < 0.7)


def mixed_columns(width: int) -> Maker:
    return joined(numbers(width * 3 // 5), categories(width * 2 // 5, 5))


mixed = mixed_columns(20)

ROLES = ("train", "holdout", "synthetic")
TRIAL = "ACTG 175"
# Rows of each real table, rows of the release, and the columns.
Shape = tuple[int, int, Maker]
USUAL_SHAPES: dict[str, Shape] = {
    "20,000 a side": (20_000, 20_000, mixed),
    "a million-row release": (20_000, 1_000_000, mixed),
    "600 rows, 200 columns": (600, 600, mixed_columns(200)),
    "600 rows, 2,000 columns": (600, 600, mixed_columns(2000)),
}
SHAPES = USUAL_SHAPES | {
    "500 rows": (500, 500, mixed),
    "10,000 rows, 3 numbers": (10_000, 10_000, numbers(3)),
    "10,000 rows, 20 categories": (10_000, 10_000, categories(20, 5)),
    "10,000 rows, a column of 10,000 levels": (10_000, 10_000, joined(mixed, categories(1, 10_000))),
    "10,000 rows, mostly twins": (10_000, 10_000, categories(5, 3)),
    "10,000 rows, 70% gaps": (10_000, 10_000, mostly_gaps),
    "2,000 rows, 500 numbers": (2000, 2000, numbers(500)),
    "600 rows, 5,000 columns": (600, 600, mixed_columns(5000)),
    "a release of 100,000": (20_000, 100_000, mixed),
    "1,000,000 rows in each table": (1_000_000, 1_000_000, mixed),
}


def tables_of(label: str, folder: Path) -> dict[str, Path]:
    """The files by role. Simulated ones are written to the folder."""
    if label == TRIAL:
        return {role: DATA / "releases" / "aids_avatar_0" / f"{role}.csv" for role in ROLES}
    real_rows, release_rows, make = SHAPES[label]
    random = np.random.default_rng(0)
    for role, rows in zip(ROLES, (real_rows, real_rows, release_rows), strict=True):
        pl.from_pandas(make(rows, random)).write_csv(folder / f"{role}.csv")
    return {role: folder / f"{role}.csv" for role in ROLES}


def main() -> None:
    parser = timing_parser(__doc__)
    parser.add_argument("--all", action="store_true", help="the awkward shapes too")
    parser.add_argument("--threads", type=int, help="in place of every core")
    options = parser.parse_args()
    labels = [TRIAL] if DATA.is_dir() else []
    labels += SHAPES if options.all else USUAL_SHAPES
    print(f"{'default audit':40}{HEADINGS}{EARLIER_HEADINGS if options.beside else ''}")
    for label in labels:
        if not any(word in label for word in options.words or [""]):
            continue
        with tempfile.TemporaryDirectory() as name:
            arguments = ["audit", *role_arguments(tables_of(label, Path(name))), "--out", name]
            arguments += ["--threads", options.threads] if options.threads else []
            cost = best_cost(*arguments)
            print(f"{label:40}{cells(cost)}{earlier_cells(arguments, options.beside, cost)}", flush=True)


if __name__ == "__main__":
    main()
