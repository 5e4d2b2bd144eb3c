"""What the benchmarks of the private generator share: a domain, one run, and the error of its marginals."""

import itertools
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from command import Cost, run

Domain = dict[str, dict[str, Any]]


def drafted_domain(real: Path) -> Domain:
    """The draft of `inspect`, taken as public. That will do for a benchmark, and not for a release."""
    with tempfile.TemporaryDirectory() as name:
        draft = Path(name) / "draft.json"
        run("inspect", real, "--domain", "--out", draft)
        domain: Domain = json.loads(draft.read_text())["columns"]
    for entry in domain.values():
        entry.pop("from_data", None)
    return domain


def run_aim(real: Path, domain: Domain, epsilon: float, *options: object) -> tuple[pd.DataFrame, Cost]:
    with tempfile.TemporaryDirectory() as name:
        schema, out = Path(name) / "schema.json", Path(name) / "release.csv"
        schema.write_text(json.dumps({"columns": domain}))
        settings = ("--method", "aim", "--epsilon", epsilon, "--schema", schema)
        cost = run("generate", "--real", real, "--out", out, *settings, *options)
        return pd.read_csv(out), cost


def marginal_error(real: pd.DataFrame, release: pd.DataFrame, domain: Domain, deciles: bool = False) -> float:
    """The mean total variation distance over the sets of three columns, or over 500 of them.

    Numbers are cut into 20 equal bins between their bounds, or else at the real table's deciles.
    """
    both = pd.concat([real, release], ignore_index=True)
    codes = []
    for name, entry in domain.items():
        cells = both[name]
        if "min" in entry:
            equal = np.linspace(entry["min"], entry["max"], 21)[1:-1]
            edges = real[name].quantile(np.arange(1, 10) / 10) if deciles else equal
            cells = pd.Series(np.searchsorted(edges, cells)).mask(cells.isna())
        if "min" in entry or "levels" in entry:
            codes.append(pd.factorize(cells, use_na_sentinel=False)[0])
    weights = np.r_[np.full(len(real), 1 / len(real)), np.full(len(release), -1 / len(release))]
    triples = np.random.default_rng(0).permutation(list(itertools.combinations(range(len(codes)), 3)))[:500]
    errors = []
    for triple in triples:
        columns = [codes[column] for column in triple]
        cell = np.ravel_multi_index(columns, [column.max() + 1 for column in columns])
        errors.append(np.abs(np.bincount(cell, weights)).sum() / 2)
    return float(np.mean(errors))
