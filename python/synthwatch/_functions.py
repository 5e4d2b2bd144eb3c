"""The user's attacks and generators, as functions of the engine's tables."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ._engine import Error, Knowledge, Monitor, Table
from ._files import read_file
from ._frames import Form, frame_to_table, names_of
from ._options import Attack, Generator
from ._run import Run

Function = Callable[..., Any]


@dataclass(frozen=True)
class _InformedAttack:
    attack: Attack
    knowledge: Knowledge

    def __call__(self, targets: Any, synthetic: Any, reference: Any) -> Any:
        return self.attack(targets, synthetic, reference)


def knows(what: Literal["release", "reference", "candidates", "generator"], attack: Attack) -> Attack:
    """Your attack, with what the report should say that its attacker holds.

    Args:
        what: The release alone; a "reference" sample too, which an unmarked attack is taken to use; a list of
            "candidates" that includes the members; or a reference and the "generator".
        attack: As for `audit`.
    """
    if what not in Knowledge.__members__:
        raise Error(f"an attacker knows one of {', '.join(Knowledge.__members__)}, not {what!r}")
    return _InformedAttack(attack, Knowledge[what])


def by_name(functions: Function | Iterable[Function] | Mapping[str, Function] | None) -> dict[str, Function]:
    """Functions that come without names go by their own."""
    if functions is None:
        return {}
    if isinstance(functions, Mapping):
        named = {str(name): function for name, function in functions.items()}
    else:
        listed = (
            list(functions) if isinstance(functions, Iterable) and not callable(functions) else [functions]
        )
        named = {_name_of(function): function for function in listed}
        if len(named) < len(listed):
            raise Error("two functions have the same name; give them as a dict from names to functions")
    for function in named.values():
        if not callable(function):
            raise TypeError(f"an attack or generator must be a function, not {type(function).__name__}")
    return named


def _name_of(function: Function) -> str:
    if isinstance(function, _InformedAttack):
        return _name_of(function.attack)
    inner = function.func if isinstance(function, functools.partial) else function
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def _wanted(function: Function, **offered: int) -> dict[str, int]:
    """Those of the offered arguments that the function names, unless the user has bound them."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[1:]
    except ValueError:  # Some compiled functions have no signature.
        return {}
    bound = function.keywords if isinstance(function, functools.partial) else {}
    return {
        each.name: offered[each.name] for each in parameters if each.name in offered.keys() - bound.keys()
    }


@dataclass(frozen=True)
class Functions:
    """What a job needs beside its text. An executor pickles it."""

    form: Form
    attacks: dict[str, Attack] = field(default_factory=dict)
    generators: dict[str, Generator] = field(default_factory=dict)
    reads_files: bool = False

    def for_engine(self, run: Run) -> dict[str, Any]:
        def bound(method: Function, function: Function) -> Function:
            return run.on_calling_thread(functools.partial(method, function))

        def knowledge(attack: Attack) -> Knowledge:
            return attack.knowledge if isinstance(attack, _InformedAttack) else Knowledge.reference

        def read(path: Path) -> Table:
            return read_file(path, run.encoding, Monitor(1))

        tools = {
            "attacks": [
                (name, (bound(self._attack, each), knowledge(each))) for name, each in self.attacks.items()
            ],
            "generators": [(name, bound(self._generate, each)) for name, each in self.generators.items()],
        }
        return {name: each for name, each in tools.items() if each} | (
            {"read": read} if self.reads_files else {}
        )

    def _attack(self, attack: Attack, targets: Table, release: Table, reference: Table) -> list[float]:
        scores = np.asarray(attack(*(self.form.table(table) for table in (targets, release, reference))))
        if scores.dtype.kind not in "biuf" or scores.shape not in ((scores.size,), (scores.size, 1)):
            raise Error("a custom attack must return one number for each target")
        return [float(score) for score in scores.ravel().tolist()]

    def _generate(self, generator: Generator, train: Table, rows: int, seed: int) -> Table:
        release = generator(self.form.table(train), **_wanted(generator, rows=rows, seed=seed))
        try:
            return frame_to_table(release, "the generator's output", names_of(train))
        except TypeError as error:
            raise Error(str(error)) from None
