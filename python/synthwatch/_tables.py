"""The functions that return tables."""

import warnings
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from . import _engine
from ._frames import Form, is_linked, is_path, to_table
from ._keywords import GenerateOptions, SplitOptions
from ._libraries import kind_of, library
from ._options import engine_options
from ._run import Run


def _rows_of(source: Any, part: _engine.Table) -> Any:
    """The user's own rows, whose places are the part's last column."""
    if tables := {table.name: table for table in part.linked}:
        sources = source if is_linked(source) else dict.fromkeys(tables, source)
        return {name: _rows_of(own, tables[str(name)]) for name, own in sources.items()}
    *columns, places = part.columns
    if is_path(source):
        return Form().frame(columns)
    return library(kind_of(source, "real")).take_rows(source, places.numbers().astype(np.int64))


def split(real: Any, **options: Unpack[SplitOptions]) -> tuple[Any, Any]:
    """Divides real data at random into `(train, holdout)`. Generate from the first only.

    The parts are the frame's own rows in their order, with their types and index.

    Args:
        real: A frame, array or path, or linked tables: a dict of frames or a folder.
        **options: The options of `synthwatch split`, such as `holdout_share`, `seed` and `by`: the column
            that names the person, whose rows stay together. The same seed gives the command's parts.

    Warns:
        UserWarning: The split could clear no release: a side is too small, or `by` seems to be forgotten.
    """
    settings = engine_options(options)
    run = Run(options)
    table = to_table(real, "real", run)
    parts = run.call(lambda _: _engine.split(table, settings))
    for warning in parts.warnings:
        warnings.warn(warning, stacklevel=2)
    return _rows_of(real, parts.train), _rows_of(real, parts.holdout)


def generate(real: Any, method: str, *, links: bool = False, **options: Unpack[GenerateOptions]) -> Any:
    """Makes a differentially private release with "aim", or one that is only for auditing with the others.

    Args:
        real: A frame, array or path. The release is of the same kind, with the same types of column. Those
            of "aim" follow from the schema alone.
        method: "smote", "simulant" or "avatar", whose output is not anonymous, or "aim", which needs
            `epsilon` and a `schema` with each column's public bounds or levels.
        links: Return `(release, links)`. The links name the real row behind each row: keep them private.
        **options: The options of `synthwatch generate`, such as `k`, `components`, `rows` and `seed`. Without
            a seed, one is drawn from the operating system, since whoever knows it can undo the noise.
            A seed voids the guarantee of "aim".

    Warns:
        UserWarning: Something was done that you might not expect, such as renumbering an identifier.
    """
    if links and method == "aim":
        raise _engine.Error("`links=True` is not for aim, whose rows come from no one real row")
    settings = engine_options(options) | {"method": method}
    run = Run(options)
    made = run.call(_engine.generate, to_table(real, "real", run), settings)
    for note in made.notes:
        warnings.warn(note, stacklevel=2)
    form = Form.of(real).untyped() if method == "aim" else Form.of(real)
    release = form.frame(made.table.columns)
    return (release, Form.for_results(real).frame(made.links.columns)) if links else release


def simulate_trial(patients: int = 1000, *, seed: int = 0) -> Any:
    """Patients of the demo's invented trial: a pandas frame or, without pandas, a dict of arrays."""
    return _simulated(_engine.simulate_trial, patients, seed)


def simulate_clinic(patients: int = 1000, *, seed: int = 0) -> Any:
    """The linked tables "patients" and "visits" of the demo's invented clinic, by `patient_id`."""
    return _simulated(_engine.simulate_clinic, patients, seed)


def _simulated(simulate: Callable[[int, int], _engine.Table], patients: int, seed: int) -> Any:
    if patients < 1 or seed < 0:
        raise _engine.Error("give at least 1 patient, and a seed that is not negative")
    return Form().table(simulate(patients, seed))
