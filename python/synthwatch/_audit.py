from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._frames import Form, require, to_table, to_tables
from ._functions import Functions, by_name
from ._keywords import AuditOptions, MembershipScoresOptions
from ._options import Attack, Generator, engine_options, recorded_call
from ._reports import About, Report, about_texts
from ._run import Run


def audit(
    *,
    train: Any,
    synthetic: Any,
    holdout: Any = None,
    reference: Any = None,
    links: Any = None,
    custom_attacks: Attack | Iterable[Attack] | Mapping[str, Attack] | None = None,
    generator: Generator | None = None,
    about: About | None = None,
    **options: Unpack[AuditOptions],
) -> Report:
    """Attacks a release and says whether it leaks.

    A table is a pandas or polars frame, an Arrow table, a NumPy array, a dict of columns or a path. Linked
    tables are a dict of those by name, or a folder. Tables are named,
    since swapping two of them could clear a leaking release.

    Args:
        train: The real rows that the generator saw.
        synthetic: The release.
        holdout: Real rows that the generator never saw. No release is cleared without them.
        reference: More such rows, for the attacker. By default they come from the holdout.
        links: The seed of each release row, as `generate` returns them, or "row-order".
        custom_attacks: Functions `attack(targets, synthetic, reference)` that return a score for each target,
            higher for "member". They get frames like `train`, and join the built-in attacks. `knows`
            marks one whose attacker holds more or less than the reference.
        generator: The function that made the release, as `assess` takes it. It supplies shadow runs.
        about: Texts for the page to sign, as a dict or a JSON file: any of `title`, `author`, `date`,
            `recipient`, `purpose` and `generator`. `date` may be a `datetime.date`.
        **options: The options of `synthwatch audit`, with underscores and lists: `only`, `attacks`,
            `targets`, `tolerate`, `known`, `secret`, `target`, `method`, `k`, `claimed_epsilon`, `by`,
            `categorical`, `numeric`, `ignore`, `schema`, `encoding`, `seed`, `threads`, `quiet` and the rest.
            `progress(stage, share)` replaces the progress bar.

    Raises:
        Error: The input is bad. The message names the cause and the remedy.
    """
    require(train=train, synthetic=synthetic)
    settings = engine_options(options)
    tools: dict[str, Any] = {"call": recorded_call(_engine.Command.audit, settings)}
    if about is not None:
        tools["about"] = about_texts(about)
    run = Run(options)
    tables = to_tables(
        {"train": train, "synthetic": synthetic, "holdout": holdout, "reference": reference}, run
    )
    if isinstance(links, str) and links == "row-order":
        tools["links_in_row_order"] = True
    elif links is not None:
        tables["links"] = to_table(links, "links", run, ["synthetic_row", "train_row"])
    if custom_attacks is not None or generator is not None:
        tools |= Functions(Form.of(train), by_name(custom_attacks), by_name(generator)).for_engine(run)
    inputs = [tables.get(role) for role in ("train", "synthetic", "holdout", "reference", "links")]
    return Report(run.call(_engine.audit, *inputs, settings, tools), Form.for_results(train))


def membership_scores(
    attack: str,
    *,
    targets: Any,
    synthetic: Any,
    reference: Any = None,
    **options: Unpack[MembershipScoresOptions],
) -> NDArray[np.float64]:
    """Runs one membership attack, and returns a score for each target in order: higher for "member".

    Args:
        attack: One of `attack_names()`, but for "combined" and "shadow_ensemble", which only `audit` runs.
        targets: The rows to score.
        synthetic: The release.
        reference: Real rows that the generator never saw and that are not targets. Most attacks need them.
        **options: The attacks' parameters and the options on columns, as for `audit`.
    """
    require(targets=targets, synthetic=synthetic)
    settings = engine_options(options)
    run = Run(options)
    sources = {"targets": targets, "synthetic": synthetic, "reference": reference}
    tables = to_tables(sources, run)
    return run.call(_engine.membership_scores, attack, *map(tables.get, sources), settings)


def attack_names() -> list[str]:
    """The built-in membership attacks."""
    return _engine.attack_names()
