"""NumPy arrays to the engine's columns, and back."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._engine import Column, Error, Notation, Table

Array: TypeAlias = NDArray[Any]
# What a column must come back as, where its cells cannot say: "12" may be text, and 12 may be seconds.
Family: TypeAlias = Literal["text", "duration", "any"]

# As in a file, longer whole numbers are labels, since a double would merge some of them.
LONG_INTEGER = 10**15
SECONDS_A_DAY = 86_400


# The engine's name for an index: no attack sees it, and its values are checked.
ROW_NAMES = "(row names)"


def leave_out(table: Table, values: Iterable[Any]) -> None:
    """Keeps what is in no column, for an audit to search."""
    texts = (each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in values)
    table.left_out = [*table.left_out, *filter(None, dict.fromkeys(texts))]


def lacks_row_names(table: Table) -> bool:
    return not any(name in ("", ROW_NAMES) or name.startswith("Unnamed: ") for name in table.names())


def unsupported(table: Table, name: str) -> Error:
    return Error(
        f"{table.source}: column {name!r} holds something other than numbers, text, dates or truth values, "
        "such as lists; convert it or drop it"
    )


def _text(cell: Any, table: Table, name: str) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, Iterable | complex):
        raise unsupported(table, name)
    text = str(cell)
    return "" if text in ("None", "nan", "NaT", "<NA>") else text


def add_labels(table: Table, name: str, codes: Array, labels: Iterable[Any]) -> None:
    """A negative code is a missing value. Labels are read as a file's cells are."""
    texts = [_text(label, table, name) for label in labels]
    table.add_labels(name, np.ascontiguousarray(codes, np.int32), texts)


def _add_dates(table: Table, name: str, values: Array) -> None:
    seconds = (values.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    days = seconds / SECONDS_A_DAY
    if (days > np.floor(days)).any():
        table.add_numbers(name, seconds, Notation.datetime)
    else:
        table.add_numbers(name, days, Notation.date)


def _are_long_integers(values: Array) -> bool:
    is_wide = values.dtype.kind in "iu" and values.itemsize == 8 and values.size > 0
    return is_wide and max(int(values.max()), -int(values.min())) >= LONG_INTEGER


def add_array(table: Table, name: str, values: Array, is_missing: Array | None = None) -> None:
    """`is_missing` marks the missing cells that the values cannot mark themselves."""

    def with_missing(cells: Array, filler: Any) -> Array:
        return np.ascontiguousarray(cells if is_missing is None else np.where(is_missing, filler, cells))

    kind = values.dtype.kind
    if values.ndim != 1 or kind in "cV":
        raise unsupported(table, name)
    if kind == "b":
        table.add_booleans(name, with_missing(values.astype(np.int8), np.int8(-1)))
    elif kind == "M":
        _add_dates(table, name, with_missing(values, np.datetime64("NaT", "s")))
    elif kind == "m":
        table.add_numbers(name, with_missing(values / np.timedelta64(1, "s"), np.nan), Notation.plain)
    elif kind == "f" and values.itemsize <= 4:
        table.add_floats(name, with_missing(values.astype(np.float32, copy=False), np.float32("nan")))
    elif kind in "iuf" and not _are_long_integers(values):
        table.add_numbers(name, with_missing(values.astype(np.float64, copy=False), np.nan), Notation.plain)
    elif kind in "iuUS":
        labels, codes = np.unique(values, return_inverse=True)
        add_labels(table, name, with_missing(codes, -1), labels.tolist())
    else:
        add_labels(table, name, with_missing(np.arange(len(values)), -1), values.tolist())


def _texts_of(column: Column, family: Family) -> Array:
    codes, labels = column.labels()
    if family == "any" and labels and set(labels) <= {"True", "False"}:
        truths = np.array([*(label == "True" for label in labels), None], object)[codes]
        return truths if (codes < 0).any() else truths.astype(bool)
    return np.array([*labels, None], object)[codes]


def to_array(column: Column, family: Family = "any") -> Array:
    """Text comes as objects with None where it is missing, and complete whole numbers as integers."""
    if family == "text" or column.holds_text() or column.notation == Notation.time:
        return _texts_of(column, family)
    numbers = column.numbers()
    if column.notation == Notation.date:
        return np.floor(numbers).astype("datetime64[D]")
    if column.notation == Notation.datetime:
        return np.rint(numbers * 1e6).astype("datetime64[us]")
    if family == "duration":
        return np.rint(numbers * 1e6).astype("timedelta64[us]")
    is_whole = ((numbers == np.rint(numbers)) & (np.abs(numbers) < LONG_INTEGER)).all()
    return numbers.astype(np.int64) if is_whole else numbers


def has_fractions(values: Array) -> bool:
    return values.dtype.kind == "f" and bool((values > np.floor(values)).any())
