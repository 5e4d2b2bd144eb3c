"""Prints python/synthwatch/_keywords.py from the engine's table of options. `make stubs` runs it."""

from synthwatch import _engine

print('''"""The types of the keyword arguments. `make stubs` writes this file from src/options/table.hpp."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Literal, TypedDict


class RunOptions(TypedDict, total=False):
    progress: Callable[[str, float], object] | None''')

for command in _engine.Command:
    print(f"\n\nclass {command.name.title().replace('_', '')}Options(RunOptions, total=False):")
    for name, annotation, _ in _engine.keywords_of(command):
        print(f"    {name}: {annotation} | None")
