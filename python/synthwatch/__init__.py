"""Tells the holder of a sensitive table whether a synthetic copy of it gives its people away.

    train, holdout = synthwatch.split(real)
    release = my_generator(train)
    report = synthwatch.audit(train=train, holdout=holdout, synthetic=release)
    report.verdict

A table is a pandas or polars frame, an Arrow table, a NumPy array, a dict of columns or a path.
Linked tables are a dict of those by name, or a folder.
"""

from . import _engine
from ._audit import attack_names, audit, membership_scores
from ._engine import Error
from ._functions import knows
from ._reports import Assessment, Benchmark, Report, report
from ._studies import assess, benchmark
from ._tables import generate, simulate_clinic, simulate_trial, split

__version__: str = _engine.version

__all__ = [
    "Assessment",
    "Benchmark",
    "Error",
    "Report",
    "assess",
    "attack_names",
    "audit",
    "benchmark",
    "generate",
    "knows",
    "membership_scores",
    "report",
    "simulate_clinic",
    "simulate_trial",
    "split",
]
