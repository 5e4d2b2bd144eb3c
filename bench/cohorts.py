"""Linked tables for the studies: a simulated hospital, the public ones, and ways to disguise them."""

from pathlib import Path

import numpy as np
import pandas as pd
from command import DATA, read_as_text

Linked = dict[str, pd.DataFrame]

KEY = "patient_id"
# By name: the folders that hold its persons, or its file, and the persons' column.
PUBLIC = {
    "california": (["linked/california/train", "linked/california/holdout"], "household_id"),
    "airlines": (["linked/airlines/train", "linked/airlines/holdout"], "loyalty_history_id"),
    "trial": (["linked/trial"], "USUBJID"),
    "pbcseq": (["clinical/pbcseq.csv"], "id"),
}


def read_public(name: str) -> tuple[Linked, str]:
    places, key = PUBLIC[name]
    parts: dict[str, list[pd.DataFrame]] = {}
    for place in (DATA / place for place in places):
        for path in sorted(place.iterdir()) if place.is_dir() else [place]:
            parts.setdefault(path.name.split(".")[0], []).append(read_as_text(path))
    return {table: pd.concat(frames, ignore_index=True) for table, frames in parts.items()}, key


def hospital(patients: int, random: np.random.Generator) -> Linked:
    """Patients, and about five rows of each in four more tables. Some have none."""
    keys = random.choice(10**9, patients, replace=False) + 10**9
    age = random.normal(60, 15, patients).clip(18, 95).round()
    frailty = random.normal(0, 1, patients) + (age - 60) / 30
    start = np.datetime64("2018-01-01") + random.integers(0, 1500, patients)

    def rows() -> tuple[np.ndarray, pd.DataFrame]:
        owner = np.repeat(np.arange(patients), random.poisson(5 * np.exp(0.3 * frailty - 0.055)))
        days = pd.Series(np.ceil(random.exponential(60, len(owner)))).groupby(owner).cumsum()
        return owner, pd.DataFrame({KEY: keys[owner], "date": start[owner] + np.array(days, np.int64)})

    def codes(prefix: str, levels: int, size: int) -> np.ndarray:
        weights = 1 / np.arange(1, levels + 1)
        return random.choice([f"{prefix}{i}" for i in range(levels)], size, p=weights / weights.sum())

    def measured(mean: float, spread: float, owner: np.ndarray, decimals: int) -> np.ndarray:
        scores = 0.6 * frailty[owner] + random.normal(0, 0.8, len(owner))
        return np.asarray(mean + spread * scores).round(decimals)

    everybody = np.arange(patients)
    tables = {
        "patients": pd.DataFrame(
            {
                KEY: keys,
                "age": age,
                "sex": random.choice(["f", "m"], patients),
                "region": codes("region ", 12, patients),
                "weight": measured(78, 14, everybody, 1),
            }
        )
    }
    owner, frame = rows()
    tables["visits"] = frame.assign(ward=codes("ward ", 8, len(owner)), systolic=measured(130, 16, owner, 0))
    owner, frame = rows()
    tables["labs"] = frame.assign(glucose=measured(6, 1.2, owner, 1), creatinine=measured(85, 18, owner, 0))
    owner, frame = rows()
    tables["drugs"] = frame.assign(
        drug=codes("drug ", 40, len(owner)), days=random.choice([7, 28, 84], len(owner))
    )
    owner, frame = rows()
    tables["diagnoses"] = frame.assign(code=codes("code ", 60, len(owner)))
    return tables


def persons_in(tables: Linked, key: str) -> np.ndarray:
    return np.asarray(pd.concat([frame[key] for frame in tables.values()]).unique())


def only(tables: Linked, key: str, persons: np.ndarray) -> Linked:
    return {name: frame[frame[key].isin(persons)] for name, frame in tables.items()}


def joined(first: Linked, second: Linked) -> Linked:
    return {name: pd.concat([frame, second[name]], ignore_index=True) for name, frame in first.items()}


def rekeyed(tables: Linked, key: str, random: np.random.Generator) -> Linked:
    """The persons numbered from 1 in a new order, and each table's own row numbers too."""
    persons = persons_in(tables, key)
    numbers = pd.Series(random.permutation(len(persons)) + 1, index=persons)
    made = {}
    for name, frame in tables.items():
        frame = frame.assign(**{key: frame[key].map(numbers)}).sort_values(key, kind="stable")
        own = [
            column for column in frame.columns if column != key and column.lower().endswith(("_id", "subjid"))
        ]
        made[name] = frame.assign(**dict.fromkeys(own, np.arange(1, len(frame) + 1)))
    return made


def shifted(tables: Linked, key: str, random: np.random.Generator) -> Linked:
    """Each person's full dates moved by up to a year, all by the same days."""
    persons = persons_in(tables, key)
    days = pd.Series(pd.to_timedelta(random.integers(-365, 366, len(persons)), "D"), index=persons)
    made = {name: frame.copy() for name, frame in tables.items()}
    for frame in made.values():
        for column in frame:
            cells = frame[column].astype(str)
            dates = pd.to_datetime(cells.str[:10], format="%Y-%m-%d", errors="coerce")
            if dates.notna().any():
                moved = (dates + frame[key].map(days)).dt.strftime("%Y-%m-%d") + cells.str[10:]
                frame[column] = moved.where(dates.notna(), cells)
    return made


def written(tables: Linked, path: Path) -> Path:
    """A folder or, for one table, a file."""
    if len(tables) == 1:
        path = path.with_suffix(".csv")
        next(iter(tables.values())).to_csv(path, index=False)
        return path
    path.mkdir()
    for name, frame in tables.items():
        frame.to_csv(path / f"{name}.csv", index=False)
    return path
