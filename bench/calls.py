"""Times each feature on small and large tables, through the command on files and through Python on frames."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import synthwatch
from builds import EARLIER_HEADINGS, HEADINGS, best_cost, cells, earlier_cells, timing_parser
from cohorts import KEY, hospital, rekeyed, written
from command import role_arguments
from people import personal_details
from private_tables import drafted_domain
from python_speed import seconds
from shapes import ROLES, mixed

SECTIONS = ("checks", "membership", "singling_out", "linkability", "inference", "distances", "utility")
MODEL_ATTACKS = ["marginal_tree", "marginal_network", "marginal_pairs", "copula"]
# The simulated hospital has about 20 rows a person, so that its tables have as many cells as the flat ones.
ROWS_FOR_A_PERSON = 5


@dataclass
class Call:
    label: str
    arguments: list[object]
    in_python: Callable[[], object] | None = None


def flags(options: Mapping[str, Any]) -> list[object]:
    """The command's spelling of Python's keywords."""
    spelled = {name: ",".join(value) if isinstance(value, list) else value for name, value in options.items()}
    return [word for name, value in spelled.items() for word in (f"--{name}", value)]


@dataclass
class Tables:
    """By role, as frames and as the files that hold them."""

    frames: Mapping[str, Any]
    paths: dict[str, Path]

    @classmethod
    def saved(cls, frames: Mapping[str, Any], folder: Path) -> "Tables":
        folder.mkdir(parents=True)
        linked = {role: one if isinstance(one, dict) else {role: one} for role, one in frames.items()}
        return cls(frames, {role: written(tables, folder / role) for role, tables in linked.items()})

    def audit(self, label: str, **options: Any) -> Call:
        return Call(
            label,
            ["audit", *role_arguments(self.paths), *flags(options)],
            partial(synthwatch.audit, **self.frames, **options, quiet=True),
        )

    def on_train(self, label: str, command: str, **options: Any) -> Call:
        """A command that takes one real table. Python returns what the command writes to `out`."""
        keywords = {name: value for name, value in options.items() if name != "out"}
        return Call(
            label,
            [command, "--real", self.paths["train"], *flags(options)],
            partial(getattr(synthwatch, command), self.frames["train"], **keywords),
        )


def audits(plain: Tables, folder: Path) -> Iterator[Call]:
    train = plain.frames["train"]
    random = np.random.default_rng(0)
    yield plain.audit("audit")
    blurred = train.select_dtypes("number").iloc[:, :4] * random.lognormal(0, 0.01, (len(train), 4))
    leaking = plain.frames["synthetic"].assign(**blurred.round(1)).sample(frac=1, random_state=0)
    yield Tables.saved({**plain.frames, "synthetic": leaking}, folder / "leak").audit(
        "audit, a leak to explain"
    )
    with_text = {
        role: pd.concat([personal_details(len(frame), random), frame], axis=1)
        for role, frame in plain.frames.items()
    }
    yield Tables.saved(with_text, folder / "text").audit("audit, names and notes")
    linked = {role: hospital(len(train) // ROWS_FOR_A_PERSON, random) for role in ROLES}
    linked["synthetic"] = rekeyed(linked["synthetic"], KEY, random)
    yield Tables.saved(linked, folder / "linked").audit("audit, five linked tables", by=KEY)
    for method in ("smote", "simulant", "avatar"):
        release = synthwatch.generate(train, method=method, seed=0)
        made = Tables.saved({**plain.frames, "synthetic": release}, folder / method)
        yield made.audit(f"audit --method {method}", method=method)
    for section in SECTIONS:
        yield plain.audit(f"section {section}", only=section)
    yield plain.audit("search of column subsets", only="membership", attacks=["column_subsets"])
    yield plain.audit("search of models", only="membership", attacks=MODEL_ATTACKS)


def other_commands(plain: Tables, folder: Path) -> Iterator[Call]:
    out = folder / "made.csv"
    schema = folder / "domain.json"
    schema.write_text(json.dumps({"columns": drafted_domain(plain.paths["train"])}))
    private = {"method": "aim", "epsilon": 1, "schema": schema}
    for method in ("smote", "simulant", "avatar"):
        yield plain.on_train(f"generate --method {method}", "generate", method=method, seed=0, out=out)
    yield plain.on_train("generate --method aim", "generate", **private, out=out)
    yield plain.on_train("split", "split", out=folder / "parts")
    yield plain.on_train("assess, one setting and split", "assess", method="smote", k=5, repeats=1)
    yield plain.on_train("assess --release, aim", "assess", **private, repeats=1, release=out)
    cases = plain.paths["train"].parents[1]
    yield Call("benchmark, one case", ["benchmark", cases], partial(synthwatch.benchmark, cases, quiet=True))
    yield Call("inspect", ["inspect", plain.paths["train"]])


def calls_on(rows: int, folder: Path) -> Iterator[Call]:
    frames = {role: mixed(rows, np.random.default_rng(seed)) for seed, role in enumerate(ROLES)}
    plain = Tables.saved(frames, folder / "cases" / "simulated_independent")
    yield from audits(plain, folder)
    yield from other_commands(plain, folder)


def main() -> None:
    parser = timing_parser(__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[500, 5000], help="of each table")
    options = parser.parse_args()
    for rows in options.rows:
        title = f"{rows:,} rows, 20 mixed columns"
        print(f"{title:34}{HEADINGS}{'Python s':>10}{EARLIER_HEADINGS if options.beside else ''}")
        with tempfile.TemporaryDirectory() as name:
            for call in calls_on(rows, Path(name)):
                if not any(word in call.label for word in options.words or [""]):
                    continue
                cost = best_cost(*call.arguments)
                in_python = f"{seconds(call.in_python):10.2f}" if call.in_python else " " * 10
                earlier = earlier_cells(call.arguments, options.beside, cost)
                print(f"{call.label:34}{cells(cost)}{in_python}{earlier}", flush=True)


if __name__ == "__main__":
    main()
