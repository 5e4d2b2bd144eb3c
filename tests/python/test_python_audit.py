import ast
import html
import inspect
import pickle
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import synthwatch
from sklearn.metrics import roc_auc_score
from synthwatch import _keywords

QUICK = {"only": "membership", "attacks": "dcr"}


@pytest.fixture(scope="module")
def report(tables):
    return synthwatch.audit(**tables)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"seed": 3, "targets": 150, "tolerate": 0.1, "ignore": ["site"], "categorical": ["age"]},
        {"only": ["inference", "utility"], "known": ["age", "sex"], "secret": ["site"], "target": "event"},
        {"only": ["membership"], "attacks": ["gen_lra", "dpi"], "gen_lra_k": 3, "dpi_k": 7, "bandwidth": 2},
        {
            "method": "avatar",
            "k": 4,
            "components": 3,
            "shadow_runs": 4,
            "claimed_epsilon": 1,
            "targets": "all",
        },
    ],
)
def test_frames_give_the_commands_result(tables, options, command, as_files, figures, tmp_path):
    arguments = []
    for name, value in (as_files(tables, tmp_path) | options).items():
        arguments += ["--" + name.replace("_", "-"), ",".join(value) if isinstance(value, list) else value]
    finished = command("audit", *arguments, "--out", tmp_path)
    assert finished.returncode != 2, finished.stderr
    assert figures(synthwatch.audit(**tables, **options)) == figures(tmp_path / "report.json")


def test_a_leak_is_found_and_an_independent_sample_is_cleared(report, tables):
    assert report.verdict == "leak_found"
    assert "membership" in [finding["kind"] for finding in report.findings]
    independent = tables | {"synthetic": synthwatch.simulate_trial(200, seed=2)}
    assert synthwatch.audit(**independent).verdict == "no_leak_found"


def test_save_writes_the_report_and_no_records_unless_asked(report, tmp_path):
    report.save(tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["report.html", "report.json"]
    assert (tmp_path / "out/report.json").read_text() == report.to_json()
    assert html.escape((tmp_path / "out/report.html").read_text()) in report._repr_html_()
    report.save(tmp_path / "out", records=tmp_path / "records.csv")
    assert (tmp_path / "records.csv").stat().st_mode & 0o077 == 0


def test_save_does_not_overwrite_an_input(tables, as_files, tmp_path):
    files = as_files(tables, tmp_path)
    with pytest.raises(synthwatch.Error):
        synthwatch.audit(**files, **QUICK).save(tmp_path, records=files["train"])
    assert len(pd.read_csv(files["train"]).columns) == len(tables["train"].columns)


def test_records_are_behind_the_figures_and_in_no_other_form(report):
    records = report.records
    auc = report.to_dict()["membership"]["attacks"]["dcr"]["auc"]["value"]
    assert roc_auc_score(records.table == "train", records.dcr) == pytest.approx(auc)
    score = f"{records.gen_lra[0]:.10f}"[:-2]
    for form in (report.to_json(), report._repr_html_(), repr(report), str(pickle.dumps(report))):
        assert score not in form
    copy = pickle.loads(pickle.dumps(report))
    assert copy.to_dict() == report.to_dict()
    with pytest.raises(synthwatch.Error, match="no records"):
        _ = copy.records


def test_each_attack_alone_scores_targets_in_their_order(tables):
    targets = pd.concat([tables["train"][:100], tables["holdout"][:100]])
    given = {"synthetic": tables["synthetic"], "reference": tables["holdout"][100:]}
    for attack in set(synthwatch.attack_names()) - {"combined", "shadow_ensemble"}:
        scores = synthwatch.membership_scores(attack, targets=targets, **given)
        assert scores.shape == (200,) and np.isfinite(scores).all(), attack
    scores = synthwatch.membership_scores("dcr", targets=targets, **given)
    assert scores[:100].min() > scores[100:].max()


def test_a_custom_attack_is_measured_with_the_rest_on_the_calling_thread(tables):
    threads = set()

    def same_values(targets, synthetic, reference):
        threads.add(threading.current_thread())
        assert targets.dtypes.to_dict() == tables["train"].dtypes.to_dict()
        keys = ["age", "height_cm", "cholesterol"]
        return pd.MultiIndex.from_frame(targets[keys]).isin(pd.MultiIndex.from_frame(synthetic[keys]))

    def blind(targets, synthetic, reference):
        return targets.age

    report = synthwatch.audit(**tables, **QUICK, custom_attacks=[same_values, blind])
    attacks = report.to_dict()["membership"]["attacks"]
    assert attacks["same_values"]["auc"]["value"] > 0.99
    assert attacks["blind"]["auc"]["low"] < 0.5 < attacks["blind"]["auc"]["high"]
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize(
    ("attack", "error"),
    [
        (lambda *_: 1 / 0, ZeroDivisionError),
        (lambda *_: [1.0], synthwatch.Error),
        (lambda *_: None, synthwatch.Error),
        (lambda targets, *_: np.full(len(targets), np.nan), synthwatch.Error),
    ],
)
def test_a_broken_custom_attack_raises(tables, attack, error):
    with pytest.raises(error):
        synthwatch.audit(**tables, **QUICK, custom_attacks={"mine": attack})


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"train": "no such file.csv"}, synthwatch.Error, "no such file.csv"),
        ({"train": None}, TypeError, "train must be a table"),
        ({"holdout": [1, 2]}, TypeError, "holdout must be a pandas"),
        ({"synthetic": pd.DataFrame({"age": []})}, synthwatch.Error, "synthetic has no rows"),
        ({"synthetic": pd.DataFrame({"age": [[1], [2]]})}, synthwatch.Error, "column 'age' holds something"),
        ({"synthetic": {"age": [1, 2], "sex": [1]}}, synthwatch.Error, "differ in length"),
        ({"synthetic": np.ones((5, 2))}, synthwatch.Error, "2 unnamed columns"),
        ({"sede": 1}, TypeError, "sede"),
        ({"seed": -1}, TypeError, "seed must be a whole number"),
        ({"threads": 0}, synthwatch.Error, "threads"),
        ({"tolerate": 2}, ValueError, "`tolerate=` must be .* 0.01 for 1%"),
        ({"k": 5}, synthwatch.Error, "without `method=`"),
        ({"claimed_epsilon": -1}, synthwatch.Error, "epsilon"),
        ({"density": "gan"}, synthwatch.Error, "flow"),
        ({"method": "gan"}, synthwatch.Error, "smote"),
        ({"ignore": "agee"}, synthwatch.Error, "agee"),
    ],
)
def test_bad_input_raises_an_ordinary_exception(tables, change, error, message):
    with pytest.raises(error, match=message):
        synthwatch.audit(**tables | change)


def test_generate_and_split_give_the_commands_rows(real, command, tmp_path):
    real.to_csv(tmp_path / "real.csv", index=False)
    common = ["--real", tmp_path / "real.csv", "--seed", 5]
    command("generate", *common, "--method", "avatar", "--k", 7, "--out", tmp_path / "made.csv", check=True)
    release, links = synthwatch.generate(real, "avatar", k=7, seed=5, links=True)
    pd.testing.assert_frame_equal(release, pd.read_csv(tmp_path / "made.csv"))
    assert sorted(links.train_row) == list(range(1, len(real) + 1))
    command("split", *common, "--holdout-share", 0.3, "--out", tmp_path, check=True)
    for source in (real, tmp_path / "real.csv"):
        holdout = synthwatch.split(source, holdout_share=0.3, seed=5)[1]
        pd.testing.assert_frame_equal(holdout.reset_index(drop=True), pd.read_csv(tmp_path / "holdout.csv"))


def test_links_and_a_generator_function_reach_the_attacks_that_use_them(tables):
    release, links = synthwatch.generate(tables["train"], "avatar", k=3, seed=1, links=True)
    report = synthwatch.audit(
        **tables | {"synthetic": release},
        links=links,
        generator=lambda train, seed: synthwatch.generate(train, "avatar", k=3, seed=seed),
        shadow_runs=4,
    ).to_dict()
    assert report["membership"]["attacks"]["shadow_ensemble"]["auc"]["low"] > 0.5
    assert "linkage" in [finding["kind"] for finding in report["findings"]]


def test_generate_without_a_seed_does_not_repeat(real):
    assert not synthwatch.generate(real, "smote").equals(synthwatch.generate(real, "smote"))


def test_split_keeps_a_persons_rows_together(real):
    train, holdout = synthwatch.split(real.assign(patient=real.index // 4), by="patient")
    assert set(train.patient).isdisjoint(holdout.patient)
    assert sorted([*train.index, *holdout.index]) == list(real.index)


def test_the_package_runs_the_same_command(command):
    for arguments in (["--version"], ["audit", "--help"], ["audit", "--bad"]):
        ours = subprocess.run(
            [sys.executable, "-m", "synthwatch", *arguments], capture_output=True, text=True
        )
        native = command(*arguments)
        assert (ours.returncode, ours.stdout, ours.stderr) == (
            native.returncode,
            native.stdout,
            native.stderr,
        )


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("audit", _keywords.AuditOptions),
        ("generate", _keywords.GenerateOptions),
        ("assess", _keywords.AssessOptions),
        ("benchmark", _keywords.BenchmarkOptions),
    ],
)
def test_each_option_of_the_command_is_a_keyword(name, keywords, command):
    options = re.findall(r"^ +--([a-z-]+)", command(name, "--help").stdout, re.MULTILINE)
    offered = {*keywords.__optional_keys__, *inspect.signature(getattr(synthwatch, name)).parameters}
    done_otherwise = {"out", "records", "command", "name", "timeout", "group"}
    assert "seed" in options
    assert {option.replace("-", "_") for option in options} - offered - done_otherwise == set()


def test_the_stub_names_all_of_the_module():
    stub = ast.parse(Path(synthwatch.__file__).with_name("_engine.pyi").read_text())
    declared = {node.target.id for node in stub.body if isinstance(node, ast.AnnAssign)}
    declared |= {node.name for node in stub.body if isinstance(node, ast.ClassDef | ast.FunctionDef)}
    assert {name for name in declared ^ set(dir(synthwatch._engine)) if not name.startswith("_")} == set()
