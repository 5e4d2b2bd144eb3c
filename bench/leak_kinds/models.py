"""Generators that overfit. Each is fitted to the people concerned, and makes as many rows."""

from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from leak_kinds.scene import Scene, kind, numbers, written_like


def ranks(table: pd.DataFrame) -> np.ndarray:
    """Each cell's rank in its column: by number where it is one, and else by text."""
    return table.apply(
        lambda cells: numbers(cells).rank(method="dense").fillna(-cells.rank(method="dense"))
    ).to_numpy()


def tree_synthesis(real: pd.DataFrame, rows: int, random: np.random.Generator) -> pd.DataFrame:
    """Each cell comes from a real row in the same leaf of a tree on the earlier columns, as in synthpop."""
    known = ranks(real)
    donors = np.empty((rows, real.shape[1]), dtype=int)
    donors[:, 0] = random.integers(len(real), size=rows)
    for column in range(1, real.shape[1]):
        tree = DecisionTreeRegressor(min_samples_leaf=5, random_state=0).fit(
            known[:, :column], known[:, column]
        )
        made = np.take_along_axis(known[:, :column], donors[:, :column], axis=0)
        donors[:, column] = draw_alike(tree.apply(known[:, :column]), tree.apply(made), random)
    return pd.DataFrame(np.take_along_axis(real.to_numpy(), donors, axis=0), columns=real.columns)


def draw_alike(groups: np.ndarray, wanted: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each wanted group, a random row of that group."""
    order = np.argsort(groups, kind="stable")
    first, last = (np.searchsorted(groups[order], wanted, side) for side in ("left", "right"))
    return np.asarray(order[random.integers(first, last)])


def blends(scene: Scene, real: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Points between a row and one of its five nearest neighbours, as in SMOTE."""
    values = real[scene.measured].apply(numbers)
    points = ((values - values.mean()) / values.std()).fillna(0).to_numpy()
    seeds = scene.random.permutation(len(real))[:rows]
    nearest = ((points[seeds, None] - points) ** 2).sum(axis=2).argsort(axis=1)[:, 1:6]
    partners = nearest[np.arange(rows), scene.random.integers(nearest.shape[1], size=rows)]
    share = scene.random.random(rows)
    made = real.iloc[seeds].copy()
    for column in scene.measured:
        cells = values[column].to_numpy()
        blend = pd.Series((1 - share) * cells[seeds] + share * cells[partners], index=made.index)
        made[column] = written_like(blend, scene.train[column])
    return made


def with_holdout(scene: Scene) -> pd.DataFrame:
    return pd.concat([scene.victims, scene.holdout.head(scene.count)], ignore_index=True)


@kind
def trees(scene: Scene) -> None:
    """A tree synthesizer that reuses real values."""
    scene.plant(tree_synthesis(scene.victims, scene.count, scene.random))


@kind
def shuffled_columns(scene: Scene) -> None:
    """Each column shuffled on its own."""
    scene.plant(scene.victims.apply(lambda cells: scene.random.permutation(cells.to_numpy())))


@kind
def marginals(scene: Scene) -> None:
    """A chain of two-way marginals over 20 bins, without noise."""
    real = scene.victims
    edges = {
        column: np.histogram_bin_edges(numbers(scene.train[column]).dropna(), 20) for column in scene.measured
    }
    for column, bounds in edges.items():
        values = numbers(real[column])
        middles = (bounds[:-1] + bounds[1:])[np.digitize(values, bounds[1:-1])] / 2
        real[column] = written_like(values * 0 + middles, scene.train[column])
    made = real.sample(scene.count, replace=True, random_state=scene.random)
    for parent, child in pairwise(real.columns):
        donors = draw_alike(real[parent].to_numpy(dtype=str), made[parent].to_numpy(dtype=str), scene.random)
        made[child] = real[child].to_numpy()[donors]
    for column, bounds in edges.items():
        offsets = (bounds[1] - bounds[0]) * scene.random.uniform(-0.5, 0.5, scene.count)
        made[column] = written_like(numbers(made[column]) + offsets, scene.train[column])
    scene.plant(made)


@kind
def smote(scene: Scene) -> None:
    """Blends of neighbouring rows, not declared."""
    scene.plant(blends(scene, scene.victims, scene.count))


@kind
def holdout_seen_by_noise(scene: Scene) -> None:
    """Copies with noise of 1%, of the holdout too."""
    scene.plant(scene.blurred(with_holdout(scene).sample(scene.count, random_state=scene.random), 0.01))


@kind
def holdout_seen_by_trees(scene: Scene) -> None:
    """A tree synthesizer that saw the holdout too."""
    scene.plant(tree_synthesis(with_holdout(scene), scene.count, scene.random))


@kind
def holdout_seen_by_smote(scene: Scene) -> None:
    """Blends of rows, the holdout's too."""
    scene.plant(blends(scene, with_holdout(scene), scene.count))
