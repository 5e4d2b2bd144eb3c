"""Any table of the user's to the engine's, and back in the form in which it came."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from . import _engine
from ._columns import Family, to_array
from ._engine import Table
from ._files import read_file
from ._libraries import IndexedLibrary, default_kind, is_frame, kind_of, library, matrix
from ._run import Run


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def is_linked(source: Any) -> bool:
    """A dict of tables stands for a folder, where a dict of columns is one table."""
    parts = source.values() if isinstance(source, Mapping) else ()
    return any(is_frame(part) or is_path(part) for part in parts)


def _link(sources: Mapping[Any, Any], role: str, convert: Callable[[Any, str], Table]) -> Table:
    whole = Table(role)
    for name, source in sources.items():
        table = convert(source, f"{role}[{name!r}]")
        if table.linked:
            raise _engine.Error(f"{role}[{name!r}] holds tables itself; give one table for each name")
        table.name = str(name)
        whole.link(table)
    return whole


def _with_row_names(table: Table, source: Any) -> Table:
    if not is_path(source) and (kind := kind_of(source, table.source)) in ("pandas", "pyarrow"):
        cast(IndexedLibrary, library(kind)).add_row_names(table, source)
    return table


def names_of(table: Table) -> list[str]:
    return table.names()


def frame_to_table(frame: Any, role: str, names: Sequence[str] = ()) -> Table:
    """An array without names takes `names`, if there are any."""
    if is_linked(frame):
        return _link(frame, role, frame_to_table)
    kind = kind_of(frame, role)
    if kind == "matrix":
        kind, frame = "mapping", matrix.named_columns(frame, role, names)
    table = Table(role)
    library(kind).add_columns(table, frame)
    if table.rows() == 0:
        raise _engine.Error(f"{role} has no rows, or no columns")
    if kind == "mapping" and any(len(values) != table.rows() for values in frame.values()):
        raise _engine.Error(f"{role}: the columns differ in length; give each one cell for every row")
    return table


def to_table(source: Any, role: str, run: Run, names: Sequence[str] = ()) -> Table:
    if is_path(source):
        return run.call(read_file, source, run.encoding)
    if is_linked(source):
        return _link(source, role, lambda part, name: to_table(part, name, run))
    return frame_to_table(source, role, names)


def to_tables(sources: Mapping[str, Any], run: Run) -> dict[str, Table]:
    """By role, without those that are None. Unnamed arrays take the names of the first table with some."""

    def is_unnamed(role: str) -> bool:
        return not is_path(sources[role]) and kind_of(sources[role], role) == "matrix"

    tables: dict[str, Table] = {}
    names: list[str] = []
    for role in sorted((role for role in sources if sources[role] is not None), key=is_unnamed):
        if is_linked(sources[role]):
            tables[role] = _link(
                sources[role], role, lambda part, name: _with_row_names(to_table(part, name, run), part)
            )
            continue
        tables[role] = to_table(sources[role], role, run, names)
        names = names or names_of(tables[role])
        _with_row_names(tables[role], sources[role])
    return tables


def require(**sources: Any) -> None:
    for role, source in sources.items():
        if source is None:
            raise TypeError(f"{role} must be a table, not None")


@dataclass(frozen=True)
class Form:
    """The kind of a user's table and the types of its columns. It can be sent to a worker."""

    kind: str = field(default_factory=default_kind)
    types: Mapping[Any, tuple[Any, Family]] = field(default_factory=dict)
    linked: Mapping[str, "Form"] = field(default_factory=dict)

    @classmethod
    def of(cls, source: Any) -> "Form":
        if is_path(source):
            return cls()
        if is_linked(source):
            return cls(linked={str(name): cls.of(part) for name, part in source.items()})
        kind = kind_of(source, "the table")
        return cls(kind, library(kind).column_types(source))

    @classmethod
    def for_results(cls, source: Any) -> "Form":
        """For other columns than the user's. A plain array could not name them."""
        if is_linked(source):
            return cls.for_results(next(iter(source.values())))
        if is_path(source) or (kind := kind_of(source, "the table")) == "matrix":
            return cls()
        return cls(kind)

    def untyped(self) -> "Form":
        """With the columns' labels alone. Their types, such as their categories, tell of the real rows."""
        return Form(self.kind, dict.fromkeys(self.types, (None, "any")))

    def table(self, table: Table) -> Any:
        """A frame or, of linked tables, a dict of them."""
        if parts := table.linked:
            return {part.name: self.linked.get(part.name, self).frame(part.columns) for part in parts}
        return self.frame(table.columns)

    def frame(self, columns: Iterable[_engine.Column]) -> Any:
        labels = {str(label).strip(): label for label in self.types}  # The engine trims names.
        arrays = {}
        for column in columns:
            label = labels.get(column.name.strip(), column.name)
            dtype, family = self.types.get(label, (None, "any"))
            arrays[label] = (to_array(column, family), dtype)
        return library(self.kind).make_frame(arrays)
