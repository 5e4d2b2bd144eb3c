"""Audits releases that cannot leak, and checks the verdict's error rate and the intervals' coverage.

Each release is a third sample of a real table, disjoint from the training table and the holdout.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cohorts import KEY, PUBLIC, hospital, only, persons_in, read_public, rekeyed, written
from command import DATA, audit, read_as_text
from people import personal_details
from scipy.stats import binom

STYLES = (
    "plain", "gaps", "sorted", "counters", "persons", "twins", "smote", "simulant", "avatar",
    "names", "notes", "wide", "coarse", "linked", "hospital",
)  # fmt: skip
WIDE_COLUMNS = 100
# Wide tables take the longest, so they are kept small.
MOST_WIDE_ROWS = 600
# Training rows, and how often each size is drawn. Small tables are where approximations fail.
SIZES = {200: 0.25, 350: 0.2, 600: 0.25, 1200: 0.2, 2500: 0.07, 5000: 0.03}
LINKED_PERSONS = (150, 250, 500)
HOLDOUT_RATIOS = (1, 1, 3 / 7, 1 / 9, 2)
# A study of a correct auditor fails each check this rarely.
FAILURE_CHANCE = 0.005


@dataclass
class Trial:
    table: str
    style: str
    smaller_side: int
    report: dict[str, Any]


def with_visits(persons: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Four rows a person, or one to four, which are numbered and share all but two other columns."""
    visits = persons.loc[persons.index.repeat(random.integers(random.choice([1, 4]), 5, len(persons)))]
    visits = visits.rename_axis("person").reset_index()
    visits["visit"] = visits.groupby("person").cumcount()
    for column in persons.columns[-2:]:
        visits[column] = random.permutation(visits[column].to_numpy())
    return visits


def without_identifiers(real: pd.DataFrame) -> pd.DataFrame:
    is_number = real.head(100).apply(pd.to_numeric, errors="coerce").notna().all()
    return real.drop(columns=real.columns[~is_number & (real.nunique() >= 50)])


def widened(sample: pd.DataFrame, real: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Beside each row, others drawn at random. Their identifiers stay out, since those would be a leak."""
    repeating = without_identifiers(real.sample(min(len(real), 5000), random_state=random))
    blocks = [
        repeating.sample(len(sample), replace=True, random_state=random)
        .set_axis(sample.index)
        .add_suffix(f"_{block}")
        for block in range(WIDE_COLUMNS // repeating.shape[1])
    ]
    return pd.concat([sample, *blocks], axis=1).iloc[:, :WIDE_COLUMNS]


def coarsened(cells: "pd.Series[str]") -> "pd.Series[str]":
    """A column with more than five values, cut into five labelled groups."""
    if cells.nunique() <= 5:
        return cells
    return "group " + (sort_key(cells).rank(pct=True) * 4.999).astype(int).astype(str)


def with_details(sample: pd.DataFrame, style: str, random: np.random.Generator) -> pd.DataFrame:
    """The release's names come from the same pools as the real ones, and its notes from the same template."""
    details = personal_details(len(sample), random).set_axis(sample.index)
    if style == "notes":
        details["note"] += " Call " + details["full_name"] + " on " + details["phone"] + "."
        return sample.join(details[["full_name", "note"]])
    return sample.join(details.drop(columns="note"))


def styled(real: pd.DataFrame, style: str, random: np.random.Generator) -> pd.DataFrame:
    if style == "gaps":
        return real.mask(random.random(real.shape) < 0.15, "")
    if style == "twins":
        return real[real.nunique().loc[lambda counts: counts > 1].nsmallest(6).index]
    return without_identifiers(real).apply(coarsened) if style == "coarse" else real


def sort_key(cells: "pd.Series[str]") -> "pd.Series[float]":
    return pd.to_numeric(cells, errors="coerce").fillna(cells.rank())


def arranged(part: pd.DataFrame, style: str, column: str) -> pd.DataFrame:
    if style == "sorted":
        return part.sort_values(column, key=sort_key)
    if style == "counters":
        return part.assign(id=np.arange(1, len(part) + 1))
    return part


def linked_trial(number: int, style: str, random: np.random.Generator) -> Trial:
    """Three samples of persons, the release's with new keys."""
    name = str(random.choice(sorted(PUBLIC))) if style == "linked" else style
    real, key = read_public(name) if style == "linked" else (hospital(1500, random), KEY)
    if style == "hospital":
        real = {
            table: real[table] for table in random.choice(sorted(real), random.integers(1, 4), replace=False)
        }
    persons = random.permutation(persons_in(real, key))[: 3 * random.choice(LINKED_PERSONS)]
    train, holdout, release = (only(real, key, persons[part::3]) for part in range(3))
    roles = {"train": train, "holdout": holdout, "synthetic": rekeyed(release, key, random)}
    with tempfile.TemporaryDirectory() as folder:
        paths = {role: written(part, Path(folder) / role) for role, part in roles.items()}
        report = audit(["--by", key, "--seed", number, "--threads", 1], **paths)
    return Trial(name, style, len(persons) // 3, report)


def run_trial(number: int, tables: dict[str, pd.DataFrame], styles: Sequence[str], seed: int) -> Trial:
    random = np.random.default_rng([seed, number])
    name = str(random.choice(sorted(tables)))
    style = styles[number % len(styles)]
    if style in ("linked", "hospital"):
        return linked_trial(number, style, random)
    real = styled(tables[name], style, random)
    ratio = random.choice(HOLDOUT_RATIOS)
    rows = min(random.choice(list(SIZES), p=list(SIZES.values())), int(len(real) / (2 + ratio)))
    if style == "wide":
        rows = min(rows, MOST_WIDE_ROWS)
    held = int(rows * ratio)
    sample = real.iloc[random.permutation(len(real))[: 2 * rows + held]]
    part_of = pd.Series(np.repeat([0, 1, 2], [rows, held, rows]), index=sample.index)
    options: list[object] = ["--seed", number]
    if style in ("names", "notes"):
        sample = with_details(sample, style, random)
    if style == "wide":
        sample = widened(sample, real, random)
    if style == "persons":
        sample = with_visits(sample, random)
        part_of = sample["person"].map(part_of)
        options += ["--by", "person"]
    if style in ("smote", "simulant", "avatar"):
        options += ["--method", style, "--k", random.choice([2, 5, 10]), "--links", "row-order"]
    column = str(random.choice(real.columns))
    train, holdout, release = (arranged(sample[part_of == part], style, column) for part in range(3))
    report = audit([*options, "--threads", 1], train=train, holdout=holdout, synthetic=release)
    return Trial(name, style, min(rows, held), report)


def covered(trial: Trial) -> Iterator[tuple[str, bool]]:
    """Whether each interval holds its value under no leak. Tied scores can only lower a TPR."""
    for name, attack in trial.report["membership"]["attacks"].items():
        if "auc" not in attack:
            continue
        group = name if name == "combined" else "other attacks"
        yield f"{group}: AUC", attack["auc"]["low"] <= 0.5 <= attack["auc"]["high"]
        yield f"{group}: epsilon", attack["epsilon"]["low"] == 0
        for rate in ("0.01", "0.1"):
            tpr = attack["tpr_at_fpr"][rate]
            is_high_enough = name != "combined" or float(rate) <= tpr["high"]
            yield f"{group}: TPR at {rate}", tpr["low"] <= float(rate) and is_high_enough
    exposure = trial.report["membership"]["exposure"]
    for group in ("outliers", "worst_subgroup"):
        if exposure.get(group):
            yield f"{group}: AUC", exposure[group]["auc"]["low"] <= 0.5 <= exposure[group]["auc"]["high"]


def check(label: str, misses: Sequence[bool], allowed: float, trials: int | None = None) -> bool:
    """`trials` is the number of independent audits behind the misses, if there are fewer."""
    count = trials or len(misses)
    share = sum(misses) / max(len(misses), 1)
    passed = bool(share * count <= binom.isf(FAILURE_CHANCE, count, allowed))
    outcome = "ok" if passed else "FAILED"
    print(f"{label:48} {sum(misses):5} of {len(misses):5} {share:6.1%}  allowed {allowed:.0%}  {outcome}")
    return passed


def judge(trials: list[Trial]) -> bool:
    large = [trial for trial in trials if trial.smaller_side >= 500]
    for number, trial in enumerate(trials):
        if trial.report["findings"] or (trial.smaller_side >= 500 and trial.report["limits"]):
            kinds = [finding["kind"] for finding in trial.report["findings"]]
            print(
                "audit", number, trial.table, trial.style, trial.smaller_side, trial.report["verdict"], kinds
            )
    print(dict(Counter(trial.report["verdict"] for trial in trials)))
    passed = [
        check("accused", [trial.report["verdict"] == "leak_found" for trial in trials], 0.05),
        check(
            "not cleared, of those with 500 a side",
            [trial.report["verdict"] != "no_leak_found" for trial in large],
            0.1,
        ),
    ]
    misses: dict[str, list[bool]] = {}
    for trial in trials:
        for label, holds in covered(trial):
            misses.setdefault(label, []).append(not holds)
    passed += [
        check(f"interval missed, {label}", missed, 0.05, min(len(missed), len(trials)))
        for label, missed in misses.items()
    ]
    return all(passed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audits", type=int, default=325)
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    tables = {path.stem: read_as_text(path) for path in (DATA / "tables").glob("*.csv")}
    if not tables:
        sys.exit(f"no tables in {DATA / 'tables'}; set DATA to the folder of the public data")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        trials = list(
            pool.map(
                lambda number: run_trial(number, tables, arguments.styles, arguments.seed),
                range(arguments.audits),
            )
        )
    sys.exit(0 if judge(trials) else 1)


if __name__ == "__main__":
    main()
