"""Times a whole audit of frames in Python beside the command on the same tables as CSV files."""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import synthwatch
from command import run
from shapes import ROLES

KINDS: dict[str, Callable[[Any], Any]] = {
    "pandas": lambda frame: frame,
    "polars": pl.from_pandas,
    "Arrow": pa.table,
}
# Rows of each table, repeats, and the sections. With one cheap section, handing over the tables counts most.
CASES = [(200, 15, None), (2_000, 5, None), (20_000, 1, None), (1_000_000, 1, "utility")]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def audit_frames(frames: dict[str, Any], only: str | None, out: Path) -> None:
    synthwatch.audit(**frames, only=only, quiet=True).save(out)


def time_case(rows: int, repeats: int, only: str | None, folder: Path) -> list[float]:
    """The best time of the command, and then of each kind of frame. They take turns."""
    frames = {role: synthwatch.simulate_trial(rows, seed=seed) for seed, role in enumerate(ROLES)}
    arguments: list[object] = ["--only", only] if only else []
    for role, frame in frames.items():
        pl.from_pandas(frame).write_csv(folder / f"{role}.csv")
        arguments += [f"--{role}", folder / f"{role}.csv"]
    routes: list[Callable[[], object]] = [partial(run, "audit", *arguments, "--out", folder)]
    for convert in KINDS.values():
        routes.append(partial(audit_frames, {role: convert(frames[role]) for role in ROLES}, only, folder))
    rounds = [[seconds(route) for route in routes] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", help="run only the cases of these sizes")
    sizes = parser.parse_args().rows
    print(f"{'rows':>9} {'sections':9}{'command s':>10}" + "".join(f"{kind + ' s':>10}" for kind in KINDS))
    for rows, repeats, only in CASES:
        if not sizes or rows in sizes:
            with tempfile.TemporaryDirectory() as name:
                times = time_case(rows, repeats, only, Path(name))
            print(f"{rows:9,} {only or 'all':9}" + "".join(f"{each:10.3f}" for each in times), flush=True)


if __name__ == "__main__":
    main()
