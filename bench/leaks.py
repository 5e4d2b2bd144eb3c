"""Plants every kind of leak in the catalogue at several sizes, and prints how often the audit stops it.

A leak is caught if the release does not pass: the audit accuses it, is inconclusive, or refuses it.
Where only some columns carry a leak that was found, the largest finding should name just those first.
"""

import argparse
import os
import sys
import tempfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from command import DATA, Refused, audit, read_as_text
from leak_kinds import KINDS, Kind, Scene
from people import clinic

ROWS = 500
# How many of the training rows a leak concerns.
SIZES = {"3 people": 3, "1%": ROWS // 100, "5%": ROWS // 20, "20%": ROWS // 5, "all": ROWS}
# No leak of this many people should pass.
GOAL = SIZES["5%"]
TABLES = ("adult", "aids", "king_county")
SIMULATED = "clinic"


@dataclass(frozen=True)
class Trial:
    kind: Kind
    size: str
    table: str
    seed: int


@dataclass(frozen=True)
class Outcome:
    verdict: str
    # Empty unless the leak lies in some columns and was found.
    planted: tuple[str, ...] = ()
    named: tuple[str, ...] = ()

    @property
    def is_explained(self) -> bool:
        return set(self.named[: len(self.planted)]) == set(self.planted)


@cache
def load(table: str) -> pd.DataFrame:
    if table == SIMULATED:
        return clinic(3 * ROWS, np.random.default_rng(0))
    return read_as_text(DATA / "tables" / f"{table}.csv")


def outcome_of(trial: Trial) -> Outcome:
    random = np.random.default_rng(
        [trial.seed, zlib.crc32(f"{trial.kind.name} {trial.size} {trial.table}".encode())]
    )
    sample = load(trial.table).sample(3 * ROWS, random_state=random)
    train, holdout, release = (sample.iloc[part::3].reset_index(drop=True) for part in range(3))
    with tempfile.TemporaryDirectory() as folder:
        scene = Scene(train, holdout, release, SIZES[trial.size], random, Path(folder))
        trial.kind.plant(scene)
        try:
            report = audit([*scene.options, "--threads", 1], **scene.inputs())
        except Refused as error:
            print(f"refused: {trial.kind.name}, {trial.size}, {trial.table}: {error}", file=sys.stderr)
            return Outcome("refused")
    if report["verdict"] != "leak_found":
        return Outcome(report["verdict"])
    return Outcome("leak_found", tuple(scene.carriers), tuple(report["findings"][0]["columns"]))


def print_naming(outcomes: dict[Trial, Outcome]) -> None:
    judged = {trial: outcome for trial, outcome in outcomes.items() if outcome.planted}
    right = sum(outcome.is_explained for outcome in judged.values())
    print(f"named the planted columns first in {right} of {len(judged)} leaks found in some columns")
    for trial, outcome in judged.items():
        if not outcome.is_explained:
            print(f"misnamed: {trial.kind.name}, {trial.size}, {trial.table}: {', '.join(outcome.named)}")


def print_table(verdicts: dict[Trial, str], sizes: list[str]) -> None:
    print("| Leak |", " | ".join(sizes), "| Smallest always caught |")
    print("|---" * (len(sizes) + 2) + "|")
    for kind in dict.fromkeys(trial.kind for trial in verdicts):
        cells, smallest = [], "none"
        for size in sizes:
            found = [
                verdict for trial, verdict in verdicts.items() if (trial.kind, trial.size) == (kind, size)
            ]
            caught, accused = len(found) - found.count("no_leak_found"), found.count("leak_found")
            cells.append(f"{caught}/{len(found)}" + (f" ({accused})" if accused < caught else ""))
            if caught < len(found):
                smallest = "none"
            elif smallest == "none":
                smallest = size
        print(f"| {kind.description} |", " | ".join(cells), f"| {smallest} |")
    print("\nIn brackets: how many were `leak_found`, where others were inconclusive or refused.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=[kind.name for kind in KINDS], metavar="KIND")
    parser.add_argument("--sizes", nargs="+", choices=list(SIZES), default=list(SIZES), metavar="SIZE")
    parser.add_argument("--tables", nargs="+", choices=[*TABLES, SIMULATED], default=TABLES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--strict", action="store_true", help="exit with 1 if any leak passes")
    arguments = parser.parse_args()
    if set(arguments.tables) != {SIMULATED} and not (DATA / "tables").is_dir():
        sys.exit(f"no tables in {DATA / 'tables'}; set DATA to the folder of the public data")
    kinds = [kind for kind in KINDS if not arguments.kinds or kind.name in arguments.kinds]
    trials = [
        Trial(kind, size, table, arguments.seed)
        for kind in kinds
        for size in arguments.sizes
        for table in arguments.tables
    ]
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        outcomes = dict(zip(trials, pool.map(outcome_of, trials), strict=True))
    verdicts = {trial: outcome.verdict for trial, outcome in outcomes.items()}
    print_table(verdicts, arguments.sizes)
    passed = [trial for trial, verdict in verdicts.items() if verdict == "no_leak_found"]
    for size in arguments.sizes:
        count = len(kinds) * len(arguments.tables)
        caught = count - sum(trial.size == size for trial in passed)
        print(f"{size}: {caught} of {count} caught, {caught / count:.0%}")
    for trial in passed:
        if SIZES[trial.size] >= GOAL:
            print(f"passed: {trial.kind.name}, {trial.size}, {trial.table}")
    print_naming(outcomes)
    sys.exit(1 if arguments.strict and passed else 0)


if __name__ == "__main__":
    main()
