import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from .._columns import (
    ROW_NAMES,
    Array,
    Family,
    add_array,
    add_labels,
    lacks_row_names,
    leave_out,
    unsupported,
)
from .._engine import Table


def _is_index(name: str) -> bool:
    """Whether this is the name under which pandas stores an unnamed index."""
    return re.fullmatch(r"__index_level_\d+__", name) is not None


def _is_text(dtype: Any) -> bool:
    return dtype in (pa.string(), pa.large_string(), pa.string_view())


def _add_encoded(table: Table, name: str, column: Any) -> None:
    if _is_text(column.type):
        column = column.cast(pa.large_string())
    encoded = column.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.unify_dictionaries().combine_chunks()
    codes = encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    add_labels(table, name, codes, encoded.dictionary.to_pylist())


def add_column(table: Table, name: str, column: Any) -> None:
    dtype, types = column.type, pa.types
    if types.is_nested(dtype):
        raise unsupported(table, name)
    if getattr(dtype, "extension_name", None) in ("arrow.uuid", "arrow.json"):
        add_array(table, name, np.array(column.to_pylist(), object))
    elif types.is_null(dtype):
        add_column(table, name, column.cast(pa.float64()))
    elif types.is_boolean(dtype) or types.is_integer(dtype):
        is_missing = column.is_null().to_numpy(zero_copy_only=False) if column.null_count else None
        filled = column.fill_null(False if types.is_boolean(dtype) else 0)
        add_array(table, name, filled.to_numpy(zero_copy_only=False), is_missing)
    elif types.is_floating(dtype) or (types.is_temporal(dtype) and not types.is_time(dtype)):
        add_array(table, name, column.to_numpy(zero_copy_only=False))
    else:
        try:
            _add_encoded(table, name, column)
        except pa.ArrowNotImplementedError:
            raise unsupported(table, name) from None


def _texts_in(value: Any) -> Iterator[str]:
    """The keys and values of a JSON document. A list of numbers stays one text, as it may be a row."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list) and any(isinstance(item, str | list | dict) for item in value):
        for item in value:
            yield from _texts_in(item)
    elif value:
        yield str(value)


def leave_out_metadata(table: Table, metadata: dict[bytes, bytes] | None) -> None:
    for key, value in (metadata or {}).items():
        if key == b"pandas":
            with contextlib.suppress(ValueError):
                leave_out(table, _texts_in(json.loads(value)))
                continue
        if key != b"ARROW:schema":  # The schema again, in base 64.
            leave_out(table, [key, *value.splitlines()])


def add_row_names(table: Table, frame: Any, is_stored: bool = False) -> None:
    """Adds the index that pandas left in the table, as that of a frame is added, and the metadata.

    Whole numbers are places in a frame, but in a stored file they go out with the release.
    """
    for name, column in zip(frame.column_names, frame.columns, strict=True):
        if not _is_index(name) or (pa.types.is_integer(column.type) and not is_stored):
            continue
        if lacks_row_names(table):
            add_column(table, ROW_NAMES, column)
        else:
            leave_out(table, column.drop_null().to_pylist())
    for owner in (frame.schema, *frame.schema):
        leave_out_metadata(table, owner.metadata)


def add_columns(table: Table, frame: Any) -> None:
    for name, column in zip(frame.column_names, frame.columns, strict=True):
        if not _is_index(name):
            add_column(table, name, column)


def _family(dtype: Any) -> Family:
    if _is_text(dtype.value_type if pa.types.is_dictionary(dtype) else dtype):
        return "text"
    return "duration" if pa.types.is_duration(dtype) else "any"


def column_types(frame: Any) -> dict[Any, tuple[Any, Family]]:
    return {field.name: (field.type, _family(field.type)) for field in frame.schema}


def _array(values: Array, dtype: Any) -> Any:
    array = pa.array(values, from_pandas=True)
    try:
        return array if dtype is None else array.cast(dtype)
    except pa.ArrowException:
        return array


def make_frame(columns: dict[Any, tuple[Array, Any]]) -> Any:
    return pa.table({name: _array(*column) for name, column in columns.items()})


def take_rows(frame: Any, rows: Array) -> Any:
    return frame.take(rows)
