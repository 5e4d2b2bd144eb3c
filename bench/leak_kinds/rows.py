"""Real rows, or parts of them, among fresh ones."""

import numpy as np
import pandas as pd
from people import LAST_NAMES

from leak_kinds.scene import Scene, kind, numbers


@kind
def copies(scene: Scene) -> None:
    """Exact copies."""
    scene.plant(scene.victims)


@kind
def near_copies(scene: Scene) -> None:
    """Copies with noise of 1% of a standard deviation."""
    scene.plant(scene.blurred(scene.victims, 0.01))


@kind
def noisy_copies(scene: Scene) -> None:
    """Copies with noise of 5%."""
    scene.plant(scene.blurred(scene.victims, 0.05))


@kind
def outliers(scene: Scene) -> None:
    """The most extreme rows, with noise of 1%."""
    values = scene.train[scene.measured].apply(numbers)
    extremity = (((values - values.mean()) / values.std()) ** 2).sum(axis=1)
    scene.plant(scene.blurred(scene.train.loc[extremity.nlargest(scene.count).index], 0.01))


@kind
def rescaled_copies(scene: Scene) -> None:
    """Copies in a release of z-scores."""
    scene.plant(scene.victims)
    for column in scene.measured:
        values = numbers(scene.release[column])
        scene.release[column] = ((values - values.mean()) / values.std()).round(6)


@kind
def partial_copies(scene: Scene) -> None:
    """Copies with a fifth of the cells replaced."""
    rows = scene.victims
    is_replaced = scene.random.random(rows.shape).argsort(axis=1) < max(1, rows.shape[1] // 5)
    scene.plant(rows.mask(is_replaced, scene.release.head(scene.count)))


@kind
def column_subset(scene: Scene) -> None:
    """Three measurements with noise of 0.3%, and the other columns fresh."""
    scene.plant(scene.blurred(scene.victims[scene.measured[:3]], 0.003))


@kind
def coarse_subset(scene: Scene) -> None:
    """Six columns of 12 labels each, and the other columns fresh."""
    columns = [f"item_{i}" for i in range(6)]
    scene.add_columns(
        lambda rows: pd.DataFrame(scene.random.choice(list("abcdefghijkl"), (rows, 6)), columns=columns)
    )
    scene.plant(scene.victims[columns])


@kind
def geomasked_homes(scene: Scene) -> None:
    """Coordinates moved by about 20 m, in fresh rows."""
    columns = ["home_lat", "home_lon"]
    scene.add_columns(
        lambda rows: pd.DataFrame(scene.random.normal((52, 5), 0.1, (rows, 2)).round(5), columns=columns)
    )
    scene.plant(
        (scene.victims[columns].astype(float) + scene.random.normal(0, 0.0002, (scene.count, 2)))
        .round(5)
        .astype(str)
    )


@kind
def rare_labels(scene: Scene) -> None:
    """Labels that one member each holds, in fresh rows."""
    scene.add_columns(lambda rows: pd.DataFrame({"diagnosis": scene.random.choice(LAST_NAMES[:8], rows)}))
    for table, first in ((scene.train, 8), (scene.holdout, 8 + scene.count)):
        table.loc[: scene.count - 1, "diagnosis"] = LAST_NAMES[first : first + scene.count]
    scene.plant(scene.victims[["diagnosis"]])


def birth_dates(rows: int, random: np.random.Generator) -> "pd.Series[str]":
    return pd.Series(np.datetime64("1935-01-01") + random.integers(25_000, size=rows)).astype(str)


@kind
def known_combinations(scene: Scene) -> None:
    """Birth date, postcode and gender, declared in `--known`, in fresh rows."""
    random = scene.random
    scene.add_columns(
        lambda rows: pd.DataFrame(
            {
                "born": birth_dates(rows, random),
                "district": [f"D{number}" for number in random.integers(150, size=rows)],
                "registered_as": random.choice(["f", "m"], rows),
            }
        )
    )
    scene.plant(scene.victims[["born", "district", "registered_as"]])
    scene.options += ["--known", "born,district,registered_as"]


@kind
def row_order(scene: Scene) -> None:
    """Rows in their real place, with half of the cells replaced and noise of 20%."""
    rows = scene.blurred(scene.victims, 0.2)
    scene.plant(rows.mask(scene.random.random(rows.shape) < 0.5, scene.release.head(scene.count)))
    scene.keeps_order = True


@kind
def column_order(scene: Scene) -> None:
    """One column of five labels in its real place, and the others fresh."""
    scene.add_columns(lambda rows: pd.DataFrame({"diagnosis": scene.random.choice(LAST_NAMES[:5], rows)}))
    scene.plant(scene.victims[["diagnosis"]])
    scene.keeps_order = True


@kind
def compact_dates(scene: Scene) -> None:
    """Copies, where the real files write dates as 19470312 and the release as 1947-03-12."""
    scene.add_columns(lambda rows: birth_dates(rows, scene.random).to_frame("born"))
    scene.plant(scene.victims)
    for table in (scene.train, scene.holdout):
        table["born"] = table["born"].str.replace("-", "")


@kind
def completed_dates(scene: Scene) -> None:
    """Copies, where the release completes dates such as 1947-03."""
    scene.add_columns(lambda rows: birth_dates(rows, scene.random).str[:7].to_frame("born"))
    scene.plant(scene.victims)
    scene.release["born"] += "-01"
