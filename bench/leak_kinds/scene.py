"""What a kind of leak is given, and what it changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

# Fewer distinct numbers than this are codes, which noise would not leave plausible.
FEWEST_MEASURED_VALUES = 20


@dataclass
class Scene:
    """Three disjoint samples of one table, with text cells. Until a leak is planted, the release is safe."""

    train: pd.DataFrame
    holdout: pd.DataFrame
    release: pd.DataFrame
    # The leak concerns the first `count` training rows, and takes the place of the release's first `count`.
    count: int
    random: np.random.Generator
    # For files that the kind writes itself.
    folder: Path
    options: list[object] = field(default_factory=list)
    # By role, a file or a folder to audit in place of the frame.
    paths: dict[str, Path] = field(default_factory=dict)
    keeps_order: bool = False
    # The columns that carry the leak, where only some do.
    carriers: list[str] = field(default_factory=list)

    @property
    def victims(self) -> pd.DataFrame:
        return self.train.head(self.count).copy()

    @property
    def measured(self) -> list[str]:
        """The columns of measurements, those with the most distinct values first."""
        distinct = self.train.apply(numbers).nunique().sort_values(ascending=False, kind="stable")
        return list(distinct.index[distinct >= FEWEST_MEASURED_VALUES])

    def plant(self, rows: pd.DataFrame) -> None:
        """Writes these rows, or these columns of them, over the start of the release."""
        if rows.shape[1] < self.release.shape[1]:
            self.carriers = list(rows.columns)
        self.release.loc[: len(rows) - 1, list(rows.columns)] = rows.to_numpy()

    def add_columns(self, make: Callable[[int], pd.DataFrame]) -> None:
        """Gives all three tables the columns that `make` draws for so many people."""
        tables = (self.train, self.holdout, self.release)
        columns = make(sum(map(len, tables)))
        for table in tables:
            table[list(columns.columns)] = columns.head(len(table)).astype(str).to_numpy()
            columns = columns.iloc[len(table) :]

    def blurred(self, rows: pd.DataFrame, noise: float) -> pd.DataFrame:
        """With noise of this many standard deviations on each measurement."""
        rows = rows.copy()
        for column in rows.columns.intersection(self.measured):
            spread = noise * numbers(self.train[column]).std()
            rows[column] = written_like(
                numbers(rows[column]) + self.random.normal(0, spread, len(rows)), self.train[column]
            )
        return rows

    def inputs(self) -> dict[str, pd.DataFrame | Path]:
        release = self.release if self.keeps_order else self.release.sample(frac=1, random_state=self.random)
        return {"train": self.train, "holdout": self.holdout, "synthetic": release, **self.paths}


def numbers(cells: "pd.Series[str]") -> "pd.Series[float]":
    return pd.to_numeric(cells, errors="coerce")


def written_like(values: "pd.Series[float]", model: "pd.Series[str]") -> "pd.Series[str]":
    """With as many decimals as the model's cells have."""
    decimals = max(len(cell.partition(".")[2]) for cell in model)
    return values.map(lambda value: "" if np.isnan(value) else f"{value:.{decimals}f}")


Plant = Callable[[Scene], None]


@dataclass(frozen=True)
class Kind:
    name: str
    description: str
    plant: Plant


KINDS: list[Kind] = []


def kind(plant: Plant) -> Plant:
    """Adds a function to the catalogue. Its docstring is its line in the manual."""
    KINDS.append(Kind(plant.__name__, (plant.__doc__ or "").rstrip("."), plant))
    return plant
