"""Prints AUC / TPR at FPR 0.1 / TPR at FPR 0.01 on releases of public tables, as means over splits."""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from cohorts import PUBLIC
from command import DATA, audit, audit_folder

PUBLISHED = [
    "gen_lra",
    "domias",
    "density",
    "dcr",
    "dcr_diff",
    "dpi",
    "monte_carlo",
    "local_neighborhood",
    "classifier",
]
COPIED_COLUMNS = ["few_columns_jittered", "geomasked_latlong", "wide_5_numeric", "wide_5_categorical"]


def release_sets() -> dict[str, dict[str, list[Path]]]:
    """For each set of releases, the folders that each line of its table averages."""
    splits = defaultdict(list)
    for folder in sorted((DATA / "releases").iterdir()):
        splits[re.sub(r"_\d+$", "", folder.name)].append(folder)
    return {
        "public": splits,
        "models": {folder.name: [folder] for folder in sorted((DATA / "model_releases").iterdir())},
        "linked": {
            f"{data}/{generator}": [DATA / "linked" / data / generator]
            for data in ("california", "airlines")
            for generator in ("clavaddpm", "reldiff", "realtabformer")
        },
        "columns": {name: [DATA / "wrong_verdicts" / name] for name in COPIED_COLUMNS},
    }


def report_on(folder: Path) -> dict[str, Any]:
    """A linked release lies beside the folders of its real tables."""
    real = folder.parent
    if not (real / "train").is_dir():
        return audit_folder(folder)
    return audit(
        ["--by", PUBLIC[real.name][1]], train=real / "train", holdout=real / "holdout", synthetic=folder
    )


def table_line(name: str, folders: list[Path]) -> str:
    reports = [report_on(folder) for folder in folders]
    figures = defaultdict(list)
    for report in reports:
        for attack, result in report["membership"]["attacks"].items():
            if "auc" in result:
                rates = result["tpr_at_fpr"]
                figures[attack].append(
                    [result["auc"]["value"], rates["0.1"]["value"], rates["0.01"]["value"]]
                )
    means = {attack: np.mean(values, axis=0) for attack, values in figures.items()}
    without_labels = [attack for attack in means if attack != "combined"]
    cells = [
        "{:.2f} / {:.2f} / {:.3f}".format(*np.max([means[attack] for attack in group], axis=0))
        for group in (PUBLISHED, without_labels, ["combined"])
    ]
    verdicts = ", ".join(sorted({report["verdict"].replace("_", " ") for report in reports}))
    is_accused = all(report["verdict"] == "leak_found" for report in reports)
    best = f"`{max(without_labels, key=lambda attack: means[attack][0])}`" if is_accused else ""
    return f"| {name} | {verdicts} | {' | '.join(cells)} | {best} |"


def main() -> None:
    sets = release_sets()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets)
    for chosen in parser.parse_args().sets:
        print("| Release | Verdict | Best published | Best without labels | `combined` | Strongest |")
        print("|---|---|---|---|---|---|")
        for name, folders in sets[chosen].items():
            print(table_line(name, folders), flush=True)
        print()


if __name__ == "__main__":
    main()
