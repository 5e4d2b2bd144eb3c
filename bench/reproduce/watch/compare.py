"""Prints the tables of docs/reproduction.md and its watch.md from the reports, and draws its plots."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from cases import METHODS, TABLES
from claims import component_effect, judge, runners_up
from display import panels, save, show, spread
from figures import read_runs, select
from published import PAPER, TRAINED_ON_REAL

Cell = Callable[[pd.DataFrame], str]

NAMES = {"avatar": "Avatar", "simulant": "Simulant", "smote": "SMOTE"}
MEASURES = {
    "membership": ["shadow_ensemble", "combined", "columns_inferred"],
    "linkage": ["likelihood", "restricted", "hidden_rate"],
    "utility": ["trained_on_release"],
}


def figure_of(measure: str, runs: pd.DataFrame) -> str:
    return spread(runs[measure])


def near_hits(attack: str, runs: pd.DataFrame) -> str:
    if not runs[f"{attack}_guesses"].any():
        return "no guess"
    hits, precision = runs[f"{attack}_near_hits"], runs[f"{attack}_near_precision"]
    return f"{hits.mean():,.0f} ± {hits.std():.0f} at {precision.mean():.0%}"


def cells(runs: pd.DataFrame, by: list[str], cell: Cell) -> pd.Series:
    return pd.Series({key: cell(group) for key, group in runs.groupby(by, sort=False)}).rename_axis(by)


def show_by_k(runs: pd.DataFrame, measure: str, cell: Cell) -> None:
    rows = pd.MultiIndex.from_product([sorted(runs.method.unique()), TABLES], names=["Generator", "Table"])
    table = cells(runs, ["method", "table", "k"], cell).unstack().reindex(rows).add_prefix("k = ")
    if measure in PAPER:
        table["Paper"] = [PAPER[measure][method][TABLES.index(name)] for method, name in rows]
    show(measure, table.rename(index=NAMES))


def show_figures(title: str, runs: pd.DataFrame, by: list[str], measures: list[str]) -> None:
    table = pd.DataFrame({name: cells(runs, by, partial(figure_of, name)) for name in measures})
    show(title, table.sort_index().rename(index=NAMES))


def show_reconstruction(runs: pd.DataFrame) -> None:
    whole = select(runs, "reconstruction")
    for attack in ("recon_segments", "recon_smote", "release_rows"):
        show_by_k(whole, attack, partial(near_hits, attack))
    rounded = select(runs, "reconstruction", "rounded")
    print(f"\nwbcd, Avatar, k = 2, rounded: {near_hits('recon_segments', rounded)}")
    show_figures(
        "Near recall, beside the control",
        select(runs, "control"),
        ["table", "k"],
        ["recon_segments_members", "recon_segments_non_members"],
    )


def show_claims(runs: pd.DataFrame) -> None:
    show("Claims", judge(runs))
    show("The best published single attack", runners_up(runs).to_frame("Settings"))
    effect = component_effect(runs).groupby("table").agg(spread)
    show("The ensemble's TPR by Avatar's components", effect)
    show_figures("The bound on epsilon", select(runs, "membership", k=5), ["method", "table"], ["epsilon"])


def plot(runs: pd.DataFrame, measures: dict[str, str], label: str, path: Path) -> None:
    """A panel for each table and a colour for each generator. `measures` gives each one's line style."""
    figure, all_axes = panels(len(TABLES))
    for axes, table in zip(all_axes, TABLES, strict=True):
        for colour, method in enumerate(METHODS):
            by_k = runs[(runs.table == table) & (runs.method == method)].groupby("k")
            for measure, style in measures.items():
                mean, deviation = by_k[measure].mean(), by_k[measure].std()
                name = NAMES[method] if style == "-" else None
                axes.plot(mean.index, mean, style, color=f"C{colour}", label=name)
                axes.fill_between(
                    mean.index, mean - deviation, mean + deviation, color=f"C{colour}", alpha=0.15
                )
        axes.set(title=table, xlabel="k", ylabel=label, xscale="log", ylim=(0, 1.02))
        axes.minorticks_off()
        axes.set_xticks(runs.k.unique(), map(str, runs.k.unique()))
    save(figure, path)


def main() -> None:
    folder = Path(sys.argv[1])
    runs = read_runs(folder / "reports")
    for study, measures in MEASURES.items():
        for measure in measures:
            show_by_k(select(runs, study), measure, partial(figure_of, measure))
        variants = runs[(runs.study == study) & (runs.variant != "main")]
        show_figures(f"Variants: {study}", variants, ["variant", "table", "method", "k"], measures)
    real = select(runs, "utility", method="smote", k=2).groupby("table").trained_on_real.agg(spread)
    show("trained_on_real", pd.DataFrame({"Ours": real, "Paper": TRAINED_ON_REAL}).rename_axis("Table"))
    attacks = ["nearest", "nearest_latent", "assignment"]
    attacks += [f"restricted{kind}_confident" for kind in ("", "_nearest", "_nearest_latent")]
    show_figures(
        "Other linkage attacks at k = 10", select(runs, "linkage", k=10), ["method", "table"], attacks
    )
    show_reconstruction(runs)
    show_claims(runs)
    seconds = runs.seconds
    print(
        f"\n{len(runs)} cases took {seconds.sum():.0f} s of one core, and the longest {seconds.max():.0f} s."
    )
    membership, linkage = select(runs, "membership"), select(runs, "linkage")
    plot(
        membership,
        {"shadow_ensemble": "-", "combined": "--"},
        "TPR at FPR 0.1",
        folder / "watch-membership.svg",
    )
    plot(
        linkage, {"likelihood": "-", "assignment": "--"}, "Share of right links", folder / "watch-linkage.svg"
    )


if __name__ == "__main__":
    main()
