"""Real persons among fresh ones, in the linked tables of a simulated hospital."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from cohorts import KEY, Linked, hospital, joined, only, persons_in, rekeyed, shifted, written

from leak_kinds.scene import Scene, kind

# From the victims' tables and as many fresh persons', under the same keys, what the release says of them.
Disguise = Callable[[Linked, Linked], Linked]
LABORATORY_COLUMNS = ["labs.date", "labs.glucose", "labs.creatinine"]


def plant(scene: Scene, disguise: Disguise, names: tuple[str, ...], by: bool = True) -> None:
    tables = hospital(3 * len(scene.train), scene.random)
    tables = {name: tables[name] for name in names}
    members, others, fresh = (persons_in(tables, KEY)[part::3] for part in range(3))
    victims = members[: scene.count]
    stand_ins = only(tables, KEY, fresh[: scene.count])
    keys = dict(zip(fresh, victims, strict=False))
    stand_ins = {name: frame.assign(**{KEY: frame[KEY].map(keys)}) for name, frame in stand_ins.items()}
    release = joined(disguise(only(tables, KEY, victims), stand_ins), only(tables, KEY, fresh[scene.count :]))
    roles = {
        "train": only(tables, KEY, members),
        "holdout": only(tables, KEY, others),
        "synthetic": rekeyed(release, KEY, scene.random),
    }
    scene.paths = {role: written(part, scene.folder / role) for role, part in roles.items()}
    scene.options += ["--by", KEY] if by else []


def redrawn(frame: pd.DataFrame, columns: list[str], random: np.random.Generator) -> pd.DataFrame:
    return frame.assign(**{column: random.permutation(frame[column].to_numpy()) for column in columns})


@kind
def shifted_persons(scene: Scene) -> None:
    """Whole persons in linked tables, with new keys and shifted dates."""
    plant(scene, lambda real, _: shifted(real, KEY, scene.random), ("patients", "visits", "drugs"))


@kind
def visit_intervals(scene: Scene) -> None:
    """The intervals and wards of a person's visits, with shifted dates and other measurements."""

    def disguise(real: Linked, _: Linked) -> Linked:
        return {"visits": redrawn(shifted(real, KEY, scene.random)["visits"], ["systolic"], scene.random)}

    plant(scene, disguise, ("visits",))
    scene.carriers = ["date", "ward"]


@kind
def one_linked_table(scene: Scene) -> None:
    """A person's laboratory rows, with shifted dates, under a fresh patient with fresh visits."""

    def disguise(real: Linked, fresh: Linked) -> Linked:
        return fresh | {"labs": shifted(real, KEY, scene.random)["labs"]}

    plant(scene, disguise, ("patients", "visits", "labs"))
    scene.carriers = LABORATORY_COLUMNS


@kind
def scattered_rows(scene: Scene) -> None:
    """A person's laboratory rows, each given to somebody else."""

    def disguise(real: Linked, fresh: Linked) -> Linked:
        owners = scene.random.choice(fresh["patients"][KEY], len(real["labs"]))
        return fresh | {"labs": real["labs"].assign(**{KEY: owners})}

    plant(scene, disguise, ("patients", "labs"))
    scene.carriers = LABORATORY_COLUMNS


@kind
def forgotten_person_column(scene: Scene) -> None:
    """Shifted visits, audited without `--by`."""
    plant(scene, lambda real, _: shifted(real, KEY, scene.random), ("visits",), by=False)
