"""Results. The engine writes every form of them, and none holds a value from a real row."""

import datetime
import functools
import html
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar

from . import _engine
from ._frames import Form
from ._options import FilePath

EngineResult = TypeVar("EngineResult", bound="_engine._Result")
StudyResult = TypeVar("StudyResult", bound="_engine._StudyResult")
About: TypeAlias = Mapping[str, str | datetime.date] | FilePath


def output_path(path: FilePath) -> Path:
    if path == "":
        raise _engine.Error("the path is empty")
    return Path(path).expanduser()


def about_texts(about: About) -> list[tuple[str, str]]:
    """The texts for the page to sign, checked by the engine."""
    if isinstance(about, str | os.PathLike):
        return _engine.read_about(output_path(about))
    if not isinstance(about, Mapping):
        raise TypeError("about must be a dict of texts, or the path of a JSON file that holds one")
    texts = {str(key): text if isinstance(text, str) else None for key, text in about.items()}
    if isinstance(date := about.get("date"), datetime.date):
        texts["date"] = f"{date:%Y-%m-%d}"
    return _engine.about_from_json(json.dumps(texts))


class _Result(Generic[EngineResult]):
    _engine_class: ClassVar[Any]

    def __init__(self, result: EngineResult) -> None:
        self._result = result

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Reads what `to_json` or `save` wrote."""
        return cls(cls._engine_class.from_json(text))

    def to_json(self) -> str:
        """The JSON file that the command writes."""
        return self._result.to_json()

    def to_dict(self) -> dict[str, Any]:
        """That JSON, as plain Python values."""
        return dict(json.loads(self.to_json()))

    def to_html(self) -> str:
        """The page that the command writes: one file that opens offline."""
        return self._result.to_html()

    @functools.cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    def __repr__(self) -> str:
        return self._result.to_text().rstrip()

    def _repr_html_(self) -> str:
        # The frame keeps the page's style out of the notebook.
        style = "width: 100%; height: 42em; border: 0; resize: vertical; background: white"
        page = html.escape(self.to_html())
        return f'<iframe sandbox title="synthwatch" style="{style}" srcdoc="{page}"></iframe>'

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_json, (self.to_json(),)


class Report(_Result[_engine.AuditResult]):
    """The result of `audit`. It prints as the command's summary, and shows as its page in a notebook."""

    _engine_class = _engine.AuditResult

    def __init__(self, result: _engine.AuditResult, form: Form | None = None) -> None:
        super().__init__(result)
        self._form = form

    @property
    def verdict(self) -> Literal["leak_found", "no_leak_found", "inconclusive"]:
        """Only "no_leak_found" clears the release."""
        return self._fields["verdict"]  # type: ignore[no-any-return]

    @property
    def summary(self) -> str:
        """The verdict in a sentence or two."""
        return str(self._fields["summary"])

    @property
    def findings(self) -> list[dict[str, Any]]:
        """Largest first. Each has a `kind`, a `message`, a `cause` and the `columns` that carry it."""
        return list(self._fields["findings"])

    @property
    def advice(self) -> list[dict[str, str]]:
        """What to do next: at most three, each with its `step` and `how` to take it."""
        return list(self._fields["advice"])

    @property
    def records(self) -> Any:
        """Per-person data, which no other form of the report holds: do not pass it on.

        A frame with each target's `table`, its `row` (a position, counted from 1) and its scores.
        """
        return self._records_form().frame(self._result.records().columns)

    def save(self, folder: FilePath, *, records: FilePath | None = None) -> None:
        """Writes report.json and report.html into `folder`, and `records` as CSV for its owner only."""
        if records is not None:
            self._records_form()
        self._result.save(output_path(folder), None if records is None else output_path(records))

    def _records_form(self) -> Form:
        if self._form is None or not self._result.has_records():
            raise _engine.Error("this report has no records: it had no targets, or it was pickled or loaded")
        return self._form


class _Study(_Result[StudyResult]):
    @property
    def failures(self) -> list[str]:
        """A line for each job that failed."""
        return list(self._fields["failures"])

    def to_csv(self) -> str:
        """The main table of figures."""
        return self._result.to_csv()

    def save(self, folder: FilePath) -> None:
        """Writes the command's JSON, CSV and HTML files into `folder`."""
        self._result.save(output_path(folder))


class Assessment(_Study[_engine.AssessResult]):
    """The result of `assess`: risk against utility for each setting."""

    _engine_class = _engine.AssessResult

    @property
    def recommended(self) -> str | None:
        """The name of the most useful setting in which no leak was found, if there is one."""
        return self._fields.get("recommended")

    @property
    def released(self) -> bool:
        """Whether `release=` was written, because the setting and the file both passed."""
        return self.release is not None and bool(self.release["cleared"])

    @property
    def release(self) -> dict[str, Any] | None:
        """With `release=`: its `summary`, `findings`, `limits`, and the `file`'s hash. It holds no rows."""
        return self._fields.get("release")

    @property
    def settings(self) -> list[dict[str, Any]]:
        """Each has a `name`, a `verdict`, a `risk` and a `utility`."""
        return list(self._fields["settings"])


class Benchmark(_Study[_engine.BenchmarkResult]):
    """The result of `benchmark`: each attack's figures in each case, and their rankings."""

    _engine_class = _engine.BenchmarkResult


def report(
    stored: FilePath, *, about: About | None = None, out: FilePath | None = None
) -> Report | Assessment | Benchmark:
    """Draws a result that any release stored again. No table is read and no figure changes.

    Args:
        stored: A report.json, assess.json or benchmark.json.
        about: As for `audit`. These texts replace the stored ones.
        out: A folder for the files. `stored` is never replaced.
    """
    result = _engine.draw_again(
        output_path(stored),
        None if about is None else about_texts(about),
        None if out is None else output_path(out),
    )
    if isinstance(result, _engine.AuditResult):
        return Report(result)
    return Assessment(result) if isinstance(result, _engine.AssessResult) else Benchmark(result)
