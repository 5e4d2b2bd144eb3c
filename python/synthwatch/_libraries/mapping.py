"""A dict from names to columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._columns import Array, Family, add_array
from .._engine import Table


def add_columns(table: Table, frame: Mapping[Any, Any]) -> None:
    for name, values in frame.items():
        is_missing = np.ma.getmaskarray(values) if isinstance(values, np.ma.MaskedArray) else None
        add_array(table, str(name), np.asarray(values), is_missing)


def column_types(frame: Mapping[Any, Any]) -> dict[Any, tuple[Any, Family]]:
    families: dict[str, Family] = {"U": "text", "T": "text", "m": "duration"}
    dtypes = {name: np.asarray(values).dtype for name, values in frame.items()}
    return {name: (dtype, families.get(dtype.kind, "any")) for name, dtype in dtypes.items()}


def make_frame(columns: dict[Any, tuple[Array, Any]]) -> dict[Any, Array]:
    def typed(values: Array, dtype: Any) -> Array:
        is_float = dtype is not None and dtype.kind == "f" and values.dtype.kind in "if"
        return values.astype(dtype) if is_float else values

    return {name: typed(*column) for name, column in columns.items()}


def take_rows(frame: Mapping[Any, Any], rows: Array) -> dict[Any, Array]:
    return {name: np.asanyarray(values)[rows] for name, values in frame.items()}
