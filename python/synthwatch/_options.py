"""Keyword arguments on their way to the engine, whose table of options gives their types and ranges."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _engine

FilePath: TypeAlias = str | os.PathLike[str]
Attack: TypeAlias = Callable[[Any, Any, Any], ArrayLike]
Generator: TypeAlias = Callable[..., Any]


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return value


def engine_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """None means the default."""
    return {name: _plain(value) for name, value in given.items() if value is not None and name != "progress"}


def recorded_call(command: _engine.Command, options: Mapping[str, Any]) -> str:
    """For the report's record: the options that can change the result."""
    shown = sorted(
        name for name, _, has_effect in _engine.keywords_of(command) if has_effect and name in options
    )
    return f"synthwatch.{command.name}({', '.join(f'{name}={options[name]!r}' for name in shown)})"
