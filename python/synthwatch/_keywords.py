"""The types of the keyword arguments. `make stubs` writes this file from src/options/table.hpp."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Literal, TypedDict


class RunOptions(TypedDict, total=False):
    progress: Callable[[str, float], object] | None


class AuditOptions(RunOptions, total=False):
    only: str | Sequence[str] | None
    attacks: str | Sequence[str] | None
    targets: int | Literal["all"] | None
    tolerate: float | None
    known: str | Sequence[str] | None
    secret: str | Sequence[str] | None
    population: int | None
    target: str | None
    claimed_epsilon: float | None
    claimed_delta: float | None
    claimed_unit: Literal["person", "row"] | None
    method: Literal["smote", "simulant", "avatar", "aim"] | None
    k: int | None
    components: int | None
    within: str | None
    with_replacement: bool | None
    unscaled: bool | None
    round_integers: bool | None
    noise: float | None
    correlation: float | None
    groups: str | Sequence[str] | Sequence[str | Sequence[str]] | None
    drop_outliers: bool | None
    epsilon: float | None
    delta: float | None
    shadow_runs: int | None
    gen_lra_k: int | None
    bandwidth: float | None
    dpi_k: int | None
    monte_carlo_quantile: float | None
    radius: float | None
    trees: int | None
    epochs: int | None
    density: Literal["kde", "flow"] | None
    by: str | None
    encoding: str | None
    categorical: str | Sequence[str] | None
    numeric: str | Sequence[str] | None
    ignore: str | Sequence[str] | None
    schema: str | PathLike[str] | None
    date_order: Literal["dmy", "mdy"] | None
    seed: int | None
    threads: int | None
    quiet: bool | None


class AssessOptions(RunOptions, total=False):
    method: (
        Literal["smote", "simulant", "avatar", "aim"]
        | Sequence[Literal["smote", "simulant", "avatar", "aim"]]
        | None
    )
    k: int | Sequence[int] | None
    components: int | None
    epsilon: float | Sequence[float] | None
    delta: float | None
    shadow: bool | None
    repeats: int | None
    holdout_share: float | None
    only: str | Sequence[str] | None
    attacks: str | Sequence[str] | None
    targets: int | Literal["all"] | None
    tolerate: float | None
    known: str | Sequence[str] | None
    secret: str | Sequence[str] | None
    population: int | None
    target: str | None
    claimed_epsilon: float | None
    claimed_delta: float | None
    claimed_unit: Literal["person", "row"] | None
    game_runs: int | None
    shadow_runs: int | None
    gen_lra_k: int | None
    bandwidth: float | None
    dpi_k: int | None
    monte_carlo_quantile: float | None
    radius: float | None
    trees: int | None
    epochs: int | None
    density: Literal["kde", "flow"] | None
    by: str | None
    encoding: str | None
    categorical: str | Sequence[str] | None
    numeric: str | Sequence[str] | None
    ignore: str | Sequence[str] | None
    schema: str | PathLike[str] | None
    date_order: Literal["dmy", "mdy"] | None
    seed: int | None
    threads: int | None
    quiet: bool | None


class BenchmarkOptions(RunOptions, total=False):
    attacks: str | Sequence[str] | None
    targets: int | Literal["all"] | None
    gen_lra_k: int | None
    bandwidth: float | None
    dpi_k: int | None
    monte_carlo_quantile: float | None
    radius: float | None
    trees: int | None
    epochs: int | None
    density: Literal["kde", "flow"] | None
    by: str | None
    encoding: str | None
    categorical: str | Sequence[str] | None
    numeric: str | Sequence[str] | None
    ignore: str | Sequence[str] | None
    schema: str | PathLike[str] | None
    date_order: Literal["dmy", "mdy"] | None
    seed: int | None
    threads: int | None
    quiet: bool | None


class GenerateOptions(RunOptions, total=False):
    rows: int | None
    balance: bool | None
    k: int | None
    components: int | None
    target: str | None
    with_replacement: bool | None
    unscaled: bool | None
    round_integers: bool | None
    noise: float | None
    correlation: float | None
    groups: str | Sequence[str] | Sequence[str | Sequence[str]] | None
    drop_outliers: bool | None
    epsilon: float | None
    delta: float | None
    by: str | None
    encoding: str | None
    categorical: str | Sequence[str] | None
    numeric: str | Sequence[str] | None
    ignore: str | Sequence[str] | None
    schema: str | PathLike[str] | None
    date_order: Literal["dmy", "mdy"] | None
    seed: int | None
    threads: int | None
    quiet: bool | None


class SplitOptions(RunOptions, total=False):
    holdout_share: float | None
    by: str | None
    encoding: str | None
    ignore: str | Sequence[str] | None
    schema: str | PathLike[str] | None
    seed: int | None
    threads: int | None
    quiet: bool | None


class MembershipScoresOptions(RunOptions, total=False):
    gen_lra_k: int | None
    bandwidth: float | None
    dpi_k: int | None
    monte_carlo_quantile: float | None
    radius: float | None
    trees: int | None
    epochs: int | None
    density: Literal["kde", "flow"] | None
    by: str | None
    encoding: str | None
    categorical: str | Sequence[str] | None
    numeric: str | Sequence[str] | None
    ignore: str | Sequence[str] | None
    schema: str | PathLike[str] | None
    date_order: Literal["dmy", "mdy"] | None
    seed: int | None
    threads: int | None
    quiet: bool | None
