import csv
import hashlib
import json
import os
import pty
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve


@pytest.fixture(scope="module")
def demo(synthwatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    finished = synthwatch("demo", "--out", folder)
    assert finished.returncode == 0, finished.stderr
    return folder


def files(folder, release="leaking"):
    return [
        "--train",
        folder / "train.csv",
        "--holdout",
        folder / "holdout.csv",
        "--synthetic",
        folder / f"{release}.csv",
    ]


def report(folder):
    return json.loads((folder / "report.json").read_text())


def test_the_demo_has_one_release_that_leaks_and_one_that_does_not(demo):
    assert report(demo / "leaking")["verdict"] == "leak_found"
    assert report(demo / "independent")["verdict"] == "no_leak_found"


def test_the_demo_ends_with_a_private_file_that_may_go_out(demo):
    result = json.loads((demo / "private" / "assess.json").read_text())
    assert result["recommended"].startswith("aim")
    assert "outside the guarantee" in result["summary"]
    assert (
        result["release"]["file"]["sha256"]
        == hashlib.sha256((demo / "synthetic.csv").read_bytes()).hexdigest()
    )


def test_the_demo_does_not_overwrite_a_users_tables(synthwatch, tmp_path):
    (tmp_path / "train.csv").write_text("mine")
    assert synthwatch("demo", "--out", tmp_path).returncode == 2
    assert (tmp_path / "train.csv").read_text() == "mine"


def test_the_exit_code_is_the_verdict(synthwatch, demo):
    leaking = synthwatch("audit", *files(demo))
    assert (leaking.returncode, leaking.stderr) == (1, "")
    assert leaking.stdout.startswith("Leak found")
    assert synthwatch("audit", *files(demo, "independent")).returncode == 0
    narrowed = synthwatch("audit", *files(demo, "independent"), "--only", "checks", "--quiet")
    assert (narrowed.returncode, narrowed.stdout) == (3, "")


def test_the_records_are_private_and_give_the_reports_figures(synthwatch, demo, tmp_path):
    records = tmp_path / "records.csv"
    synthwatch("audit", *files(demo), "--only", "membership", "--out", tmp_path, "--records", records)
    assert stat.S_IMODE(records.stat().st_mode) == 0o600
    rows = list(csv.DictReader(records.read_text().splitlines()))
    assert sorted(int(row["row"]) for row in rows if row["table"] == "holdout") == list(range(1, 1501))
    is_member = [row["table"] == "train" for row in rows]
    attacks = {
        name: attack for name, attack in report(tmp_path)["membership"]["attacks"].items() if "auc" in attack
    }
    assert list(rows[0]) == ["table", "row", *attacks]
    for name, attack in attacks.items():
        scores = [float(row[name]) for row in rows]
        false_alarms, found, _ = roc_curve(is_member, scores, drop_intermediate=False)
        assert attack["auc"]["value"] == pytest.approx(roc_auc_score(is_member, scores))
        assert attack["tpr_at_fpr"]["0.01"]["value"] == pytest.approx(found[false_alarms <= 0.01].max())


def test_the_thread_count_changes_no_byte(synthwatch, demo, tmp_path):
    for threads in "13":
        synthwatch("audit", *files(demo), "--threads", threads, "--out", tmp_path / threads)
    for name in ("report.json", "report.html"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "3" / name).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--attacks", "dcrr"], "dcr_diff"),
        (["--only", "members"], "membership"),
        (["--targets", "-5"], "whole number"),
        (["--tolerate", "5"], "below 1"),
        (["--tolerate", "1"], "0.01 for 1%"),
        (["--tolerate", "nan"], "below 1"),
        (["--threads", "0"], "at least 1"),
        (["--reference", "missing.csv"], "missing.csv"),
        (["--reference", ""], "--reference"),
        (["--secret", "shoe size"], "shoe size"),
        (["--holdot", "x"], "--holdot"),
    ],
)
def test_bad_usage_gets_one_line_and_writes_nothing(synthwatch, demo, tmp_path, arguments, cause):
    finished = synthwatch("audit", *files(demo), "--out", tmp_path / "out", *arguments)
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (2, "", 1)
    assert cause in finished.stderr
    assert not list(tmp_path.glob("out/*"))


def test_every_command_has_help_with_an_example(synthwatch):
    for command in ([], ["audit"], ["split"], ["demo"]):
        finished = synthwatch(*command, "--help")
        assert finished.returncode == 0
        assert "Example" in finished.stdout


def test_a_terminal_shows_progress_and_an_interrupt_leaves_no_report(binary, demo, tmp_path):
    ours, theirs = pty.openpty()
    slow = ["--attacks", "logan", "--epochs", "10000"]
    with subprocess.Popen(
        [binary, "audit", *files(demo), *slow, "--out", tmp_path], stderr=theirs
    ) as process:
        os.close(theirs)
        shown = b""
        while b"attacking" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == -signal.SIGINT
    os.close(ours)
    assert not list(tmp_path.iterdir())


def test_split_makes_a_holdout_that_the_audit_finds_fit(synthwatch, demo, tmp_path):
    assert (
        synthwatch(
            "split", "--real", demo / "train.csv", "--holdout-share", 0.3, "--out", tmp_path
        ).returncode
        == 0
    )
    parts = [(tmp_path / name).read_text().splitlines()[1:] for name in ("train.csv", "holdout.csv")]
    assert [len(part) for part in parts] == [1050, 450]
    assert sorted(parts[0] + parts[1]) == sorted((demo / "train.csv").read_text().splitlines()[1:])
    synthwatch("audit", *files(tmp_path)[:5], demo / "independent.csv", "--only", "checks", "--out", tmp_path)
    assert report(tmp_path)["checks"]["holdout"]["is_fit"]


def test_every_public_release_runs_without_preparation(synthwatch, public_data):
    folders = sorted((public_data / "releases").iterdir())
    assert folders
    for folder in folders:
        finished = synthwatch("audit", *files(folder, "synthetic"), "--targets", 300)
        assert finished.returncode in (0, 1, 3), (folder.name, finished.stderr)


@pytest.mark.parametrize(
    ("family", "least", "kind"), [("avatar", 0.30, "row_order"), ("synthpop", 0.45, "membership")]
)
def test_the_public_trial_releases_are_seen_to_leak(synthwatch, public_data, tmp_path, family, least, kind):
    found = []
    for split in range(3):
        folder = public_data / "releases" / f"aids_{family}_{split}"
        assert synthwatch("audit", *files(folder, "synthetic"), "--out", tmp_path).returncode == 1
        assert kind in [finding["kind"] for finding in report(tmp_path)["findings"]]
        found.append(report(tmp_path)["membership"]["attacks"]["combined"]["tpr_at_fpr"]["0.01"]["value"])
    assert np.mean(found) >= least


def test_a_slice_of_the_calibration_study_passes(public_data):
    study = Path(__file__).parents[2] / "bench" / "calibration.py"
    finished = subprocess.run([sys.executable, study, "--audits", "36"], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_two_dozen_blurred_homes_among_five_hundred_fresh_rows_are_a_leak(synthwatch, tmp_path):
    random = np.random.default_rng(0)
    tables = {role: random.normal(0, 1, (500, 6)) for role in ("train", "holdout", "synthetic")}
    tables["synthetic"][:24, :2] = tables["train"][100:124, :2] + random.normal(0, 0.001, (24, 2))
    for role, rows in tables.items():
        np.savetxt(tmp_path / f"{role}.csv", rows, "%.5f", ",", header="lat,lon,a,b,c,d", comments="")
    assert synthwatch("audit", *files(tmp_path, "synthetic")).returncode == 1
