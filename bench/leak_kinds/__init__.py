"""The catalogue of leaks. To add a kind, write a function of a `Scene` here, under `@kind`."""

from leak_kinds import files, identifiers, models, persons, rows
from leak_kinds.scene import KINDS, Kind, Scene

__all__ = ["KINDS", "Kind", "Scene", "files", "identifiers", "models", "persons", "rows"]
