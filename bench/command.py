"""Runs the synthwatch command for the studies in this folder."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

ROOT = Path(__file__).parents[1]
BINARY = Path(os.environ.get("SYNTHWATCH_BINARY", ROOT / "build" / "synthwatch"))
DATA = Path(os.environ.get("SYNTHWATCH_DATA", ROOT.parent / "shared" / "data"))


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


class Refused(RuntimeError):
    """The command took its input for bad."""


def run(*arguments: object, binary: Path | None = None) -> Cost:
    """Any verdict is a success. Bad input is not. GNU time keeps our own memory out of the peak."""
    command = ["time", "-q", "-f", "%M", str(binary or BINARY), *map(str, arguments), "--quiet"]
    start = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode == 2:
        raise Refused(finished.stderr.splitlines()[0])
    if finished.returncode not in (0, 1, 3):
        raise RuntimeError(f"exit code {finished.returncode}: {finished.stderr}")
    return Cost(time.perf_counter() - start, int(finished.stderr.split()[-1]) / 1024)


def role_arguments(paths: Mapping[str, Path]) -> list[object]:
    return [word for role, path in paths.items() for word in (f"--{role}", path)]


def audit(options: Sequence[object] = (), **tables: pd.DataFrame | Path) -> dict[str, Any]:
    """The report for tables named by their roles: train, holdout, synthetic and so on."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments = list(options)
        for role, table in tables.items():
            path = table if isinstance(table, Path) else folder / f"{role}.csv"
            if isinstance(table, pd.DataFrame):
                table.to_csv(path, index=False)
            arguments += [f"--{role}", path]
        run("audit", *arguments, "--out", folder)
        report: dict[str, Any] = json.loads((folder / "report.json").read_text())
        return report


def audit_folder(folder: Path, options: Sequence[object] = ()) -> dict[str, Any]:
    """The folder's tables may be gzipped."""
    roles = ("train", "holdout", "synthetic")
    return audit(options, **{role: min(folder.glob(f"{role}.csv*")) for role in roles})


def read_as_text(path: Path) -> pd.DataFrame:
    """Cells stay as they were written, so saving the frame changes none."""
    return pd.read_csv(path, dtype=str, keep_default_na=False)
