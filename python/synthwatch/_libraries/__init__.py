"""One module for each kind of table. A library is imported only once one of its tables is met."""

import importlib
import importlib.util
import sys
from collections.abc import Mapping
from typing import Any, Protocol, cast

import numpy as np

from .._columns import Array, Family
from .._engine import Table


class Library(Protocol):
    def add_columns(self, table: Table, frame: Any) -> None: ...

    def column_types(self, frame: Any) -> dict[Any, tuple[Any, Family]]:
        """By the column's label: the library's own type, and what `make_frame` needs its values as."""

    def make_frame(self, columns: dict[Any, tuple[Array, Any]]) -> Any:
        """Each column gets the type beside it, unless that is None or would change a value."""

    def take_rows(self, frame: Any, rows: Array) -> Any: ...


class IndexedLibrary(Library, Protocol):
    def add_row_names(self, table: Table, frame: Any) -> None:
        """Adds what a frame holds beside its columns, and would take into a file."""


_FRAME_CLASSES = {"pandas": ["DataFrame"], "polars": ["DataFrame"], "pyarrow": ["Table", "RecordBatch"]}


def kind_of(frame: Any, role: str) -> str:
    """The name of the module that handles the frame."""
    for name, classes in _FRAME_CLASSES.items():
        module = sys.modules.get(name)
        if module and any(isinstance(frame, getattr(module, each)) for each in classes):
            return name
    if isinstance(frame, np.ndarray):
        return "records" if frame.dtype.names else "matrix"
    if isinstance(frame, Mapping):
        return "mapping"
    raise TypeError(
        f"{role} must be a pandas or polars DataFrame, an Arrow table, a NumPy array, a dict of columns or a "
        f"path, not {type(frame).__name__}"
    )


def is_frame(value: Any) -> bool:
    """Whether it is a whole table, and not a column."""
    try:
        return kind_of(value, "") != "matrix"
    except TypeError:
        return False


def default_kind() -> str:
    """For a table that did not come as a frame."""
    return "pandas" if importlib.util.find_spec("pandas") else "mapping"


def library(kind: str) -> Library:
    return cast(Library, importlib.import_module(f"{__name__}.{kind}"))
