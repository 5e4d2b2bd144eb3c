"""Parquet and Excel files, through the readers that the extras install."""

import csv
import hashlib
import html
import importlib.util
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import _engine
from ._columns import leave_out
from ._engine import Error, Table

# Text between tags, but for a cell's stored value and an OpenDocument cell, and the items of a pivot cache.
_XML_TEXT = re.compile(rb'(?<!<v)(?<!<text:p)>([^<]+)<|<[snd] v="([^"]+)"')


def _read_parquet(path: Path, source: str) -> Table:
    import pyarrow.parquet

    from ._libraries.pyarrow import add_columns, add_row_names, leave_out_metadata

    try:
        with pyarrow.OSFile(os.fsencode(path)) as file:
            parquet = pyarrow.parquet.ParquetFile(file)
            frame = parquet.read()
    except (pyarrow.ArrowException, OSError):
        raise Error(f"{source} cannot be read as Parquet; copy or export it again") from None
    table = Table(source)
    add_columns(table, frame)
    add_row_names(table, frame, is_stored=True)
    leave_out_metadata(table, parquet.metadata.metadata)
    return table


def _as_typed(cell: Any) -> Any:
    """Excel stores 3 as 3.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _as_csv(rows: list[list[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_typed, row) for row in rows)
    return text.getvalue()


def _texts_beside_cells(path: Path, source: str) -> Iterator[str]:
    """The text of a zipped workbook's comments, text boxes, page headers, formulas, caches and properties."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for part in archive.infolist():
            if "embeddings/" in part.filename:
                raise Error(f"{source} has another document embedded in it; remove that, or save it as CSV")
            if part.filename.endswith((".xml", ".vml")) and "theme/" not in part.filename:
                for match in _XML_TEXT.finditer(archive.read(part)):
                    yield html.unescape((match[1] or match[2]).decode(errors="replace")).strip()


def _read_excel(path: Path, source: str) -> Table:
    """The engine reads the sheet as CSV, so titles, totals and cells count as in an exported sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    shown: list[list[list[Any]]] = []
    hidden: list[list[Any]] = []
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = book.sheet_names
            for sheet in book.sheets_metadata:
                if sheet.typ != SheetTypeEnum.WorkSheet:
                    continue
                rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                if sheet.visible != SheetVisibleEnum.Visible:
                    hidden += rows
                elif rows:
                    shown.append(rows)
        beside = dict.fromkeys(_texts_beside_cells(path, source))
    except (CalamineError, zipfile.BadZipFile, zlib.error):
        raise Error(
            f"{source} cannot be read as a workbook; remove any password, or save it as CSV"
        ) from None
    if len(shown) > 1:
        raise Error(
            f"{source} has {len(shown)} sheets with data; save the table's sheet as a file of its own"
        )
    rows = shown[0] if shown else []
    table = _engine.read_delimited(_as_csv(rows), source)
    cells = {cell.strip() for row in rows + hidden for cell in row if isinstance(cell, str)}
    leave_out(table, [*names, *_as_csv(hidden).splitlines(), *(text for text in beside if text not in cells)])
    if hidden:
        table.notes = [*table.notes, f"{source}: the hidden sheets are left out."]
    return table


def read_with_extras(path: Path) -> Table | None:
    """None leaves the file to the engine, which reads it or names the reader that would."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None  # A pipe can be read only once.
    with path.open("rb") as file:
        start = file.read(4)
        file.seek(-len(start), os.SEEK_END)
        is_parquet = start == file.read() == b"PAR1"
        is_workbook = start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") and path.suffix.lower() != ".zip"
        if is_parquet and importlib.util.find_spec("pyarrow"):
            read = _read_parquet
        elif is_workbook and importlib.util.find_spec("python_calamine"):
            read = _read_excel
        else:
            return None
        table = read(path, os.fsencode(path).decode(errors="replace"))
        if table.rows() == 0:
            raise Error(f"{table.source} has no rows; export the table again")
        file.seek(0)
        table.sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return table


def read_file(path: str | os.PathLike[str], encoding: str, monitor: _engine.Monitor) -> Table:
    path = Path(path).expanduser()
    if path.is_dir():
        return _engine.read_folder(path, lambda file: read_file(file, encoding, monitor))
    return read_with_extras(path) or _engine.read_table(path, encoding, monitor)
