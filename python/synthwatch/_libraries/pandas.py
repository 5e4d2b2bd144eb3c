from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from .._columns import (
    ROW_NAMES,
    Array,
    Family,
    add_array,
    add_labels,
    has_fractions,
    lacks_row_names,
    leave_out,
    unsupported,
)
from .._engine import Table


def _add_series(table: Table, name: str, series: Any) -> None:
    dtype = series.dtype
    if isinstance(dtype, pd.ArrowDtype):
        from .pyarrow import add_column

        add_column(table, name, series.array.__arrow_array__())
    elif isinstance(dtype, pd.CategoricalDtype):
        add_labels(table, name, series.array.codes, dtype.categories.tolist())
    elif isinstance(dtype, pd.DatetimeTZDtype):
        add_array(table, name, series.dt.tz_convert(None).to_numpy())
    elif dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        add_array(table, name, series.to_numpy(dtype.numpy_dtype, na_value=0), series.isna().to_numpy())
    elif dtype.kind != "O":
        add_array(table, name, series.to_numpy())
    else:
        try:
            codes, labels = series.array.factorize()
        except TypeError:
            raise unsupported(table, name) from None
        labels = labels.tolist()
        if labels and all(type(label) is date for label in labels):
            add_array(table, name, np.array(labels, "datetime64[D]")[codes], codes < 0)
        else:
            add_labels(table, name, codes, labels)


def add_columns(table: Table, frame: pd.DataFrame) -> None:
    for label, series in frame.items():
        _add_series(table, str(label), series)
    for name in frame.index.names:
        if name is not None and name not in frame.columns:
            note = (
                f"{table.source}: the index {str(name)!r} is not attacked. reset_index() makes it a column."
            )
            table.notes = [*table.notes, note]


def add_row_names(table: Table, frame: pd.DataFrame) -> None:
    """An index of labels, or a named one, may identify people, and to_csv() would publish it.

    Its first level joins the table as row names, and the others are searched for real values.
    """
    for level in range(frame.index.nlevels):
        index = frame.index.get_level_values(level)
        holds_places = isinstance(index, pd.RangeIndex) or (index.name is None and index.dtype.kind in "iu")
        if holds_places or index.name in frame.columns:
            continue
        if lacks_row_names(table):
            _add_series(table, ROW_NAMES, index.to_series())
        else:
            leave_out(table, index.dropna().unique())


def _family(series: Any) -> Family:
    if isinstance(series.dtype, pd.CategoricalDtype):
        return "any" if series.dtype.categories.dtype.kind in "biufM" else "text"
    if series.dtype.kind == "m":
        return "duration"
    return "text" if pd.api.types.infer_dtype(series) == "string" else "any"


def column_types(frame: pd.DataFrame) -> dict[Any, tuple[Any, Family]]:
    return {label: (series.dtype, _family(series)) for label, series in frame.items()}


def _categorical(values: Array, dtype: pd.CategoricalDtype) -> Any:
    """A category that is no number, such as an interval, is found again by its text."""
    categories = dtype.categories
    if categories.dtype.kind in "biufM":
        cells = _series(values, categories.dtype)
    else:
        cells, categories = pd.Series(values), pd.Index([str(category) for category in categories])
    if not (categories.is_unique and cells.dropna().isin(categories).all()):
        return cells
    return pd.Series(pd.Categorical.from_codes(categories.get_indexer(cells), dtype=dtype))


def _series(values: Array, dtype: Any) -> Any:
    series: Any = pd.Series(values, copy=False)
    if dtype is None or (dtype.kind in "biu" and has_fractions(values)):
        return series
    if isinstance(dtype, pd.CategoricalDtype):
        return _categorical(values, dtype)
    if dtype == np.dtype(object) and values.dtype.kind == "M":
        return pd.Series(values.astype(object), dtype=object)
    try:
        if isinstance(dtype, pd.DatetimeTZDtype):
            return series.dt.tz_localize("UTC").astype(dtype)
        typed = series.astype(dtype)
        if dtype.kind in "biu" and not np.array_equal(typed.astype(float), series.astype(float), True):
            return series
    except (ValueError, TypeError, AttributeError, OverflowError, NotImplementedError):
        return series
    return typed if typed.isna().equals(series.isna()) else series


def make_frame(columns: dict[Any, tuple[Array, Any]]) -> pd.DataFrame:
    return pd.DataFrame({label: _series(*column) for label, column in columns.items()})


def take_rows(frame: pd.DataFrame, rows: Array) -> pd.DataFrame:
    return frame.take(rows)
