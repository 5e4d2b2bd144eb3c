"""The functions that return tables."""

import warnings
from typing import Any, Unpack

import numpy as np

from . import _engine
from ._frames import Form, is_path, to_table
from ._keywords import GenerateOptions
from ._libraries import kind_of, library
from ._options import engine_options
from ._run import Run


def split(
    real: Any, *, holdout_share: float = 0.5, by: str | None = None, seed: int = 0, encoding: str = "UTF-8"
) -> tuple[Any, Any]:
    """Divides a real table at random into `(train, holdout)`. Generate from the first only.

    The parts are the frame's own rows in their order, with their types and index.

    Args:
        real: A frame, array or path.
        holdout_share: The share of the persons to hold out.
        by: The column that names the person, whose rows stay together.
        seed: The same seed gives the same parts as `synthwatch split`.
        encoding: Of a text file.
    """
    run = Run({"encoding": encoding})
    settings = engine_options({"by": by, "seed": seed, "holdout_share": holdout_share})
    table = to_table(real, "real", run)

    def rows_of(part: _engine.Table) -> Any:
        *columns, places = part.columns
        if is_path(real):
            return Form().frame(columns)
        return library(kind_of(real, "real")).take_rows(real, places.numbers().astype(np.int64))

    train, holdout = run.call(lambda _: _engine.split(table, settings))
    return rows_of(train), rows_of(holdout)


def generate(real: Any, method: str, *, links: bool = False, **options: Unpack[GenerateOptions]) -> Any:
    """Makes a release in order to audit it. The output is not anonymous.

    Args:
        real: A frame, array or path. The release is of the same kind, with the same types of column.
        method: "smote", "simulant" or "avatar".
        links: Return `(release, links)`. The links name the real row behind each row: keep them private.
        **options: The options of `synthwatch generate`, such as `k`, `components`, `rows` and `seed`. Without
            a seed, one is drawn from the operating system, since whoever knows it can undo the noise.

    Warns:
        UserWarning: Something was done that you might not expect, such as renumbering an identifier.
    """
    settings = engine_options(options) | {"method": method}
    run = Run(options)
    made = run.call(_engine.generate, to_table(real, "real", run), settings)
    for note in made.notes:
        warnings.warn(note, stacklevel=2)
    release = Form.of(real).frame(made.table.columns)
    return (release, Form.for_results(real).frame(made.links.columns)) if links else release


def simulate_trial(patients: int = 1000, *, seed: int = 0) -> Any:
    """Patients of the demo's invented trial: a pandas frame or, without pandas, a dict of arrays."""
    if patients < 1 or seed < 0:
        raise _engine.Error("give at least 1 patient, and a seed that is not negative")
    return Form().frame(_engine.simulate_trial(patients, seed).columns)
