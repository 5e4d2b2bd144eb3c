"""`synthwatch report`, and the texts of --about."""

import json
import random
import shutil
from pathlib import Path

import pytest

FIRST_RELEASE = Path(__file__).parents[1] / "report" / "format_1.json"
ABOUT = {"title": "Étude 12", "recipient": "The registry"}
TABLES = ["--train", "case/train.csv", "--holdout", "case/holdout.csv", "--synthetic", "case/synthetic.csv"]


@pytest.fixture(scope="module")
def stored(synthwatch, tmp_path_factory):
    """A folder with a result of each kind in `out`."""
    folder = tmp_path_factory.mktemp("stored")
    (folder / "case").mkdir()
    for name in "train", "holdout", "synthetic":
        generator = random.Random(name)
        rows = [f"{generator.random():.4f},{generator.random():.4f}\n" for _ in range(120)]
        (folder / "case" / f"{name}.csv").write_text("a,b\n" + "".join(rows))
    (folder / "about.json").write_text(json.dumps(ABOUT))
    for command in (
        ["audit", *TABLES, "--about", "about.json"],
        ["assess", "--real", "case/train.csv", "--method", "smote", "--k", 5, "--repeats", 1],
        ["benchmark", "."],
    ):
        run = synthwatch(*command, "--attacks", "dcr", "--out", f"../{folder.name}-out", cwd=folder)
        assert run.returncode != 2, run.stderr
    shutil.move(f"{folder}-out", folder / "out")
    return folder


@pytest.mark.parametrize("name", ["report", "assess", "benchmark"])
def test_a_stored_result_is_drawn_again_byte_for_byte(synthwatch, stored, tmp_path, name):
    run = synthwatch("report", stored / "out" / f"{name}.json", "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    for file in f"{name}.json", f"{name}.html":
        assert (tmp_path / file).read_bytes() == (stored / "out" / file).read_bytes()


def test_an_audit_stores_its_texts(stored):
    assert json.loads((stored / "out" / "report.json").read_text())["record"]["about"] == ABOUT


def test_the_first_releases_report_takes_new_texts(synthwatch, stored, tmp_path):
    run = synthwatch("report", FIRST_RELEASE, "--about", stored / "about.json", "--out", tmp_path)
    assert (run.returncode, run.stdout[:10]) == (0, "Leak found")
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["record"]["about"] == ABOUT
    assert 1 <= len(report["advice"]) <= 3
    assert "Étude 12" in (tmp_path / "report.html").read_text()


def test_the_texts_may_open_with_a_byte_order_mark(synthwatch, tmp_path):
    (tmp_path / "about.json").write_text(json.dumps(ABOUT, ensure_ascii=False), encoding="utf-8-sig")
    synthwatch("report", FIRST_RELEASE, "--about", "about.json", "--out", "out", cwd=tmp_path)
    assert json.loads((tmp_path / "out" / "report.json").read_text())["record"]["about"] == ABOUT


def test_no_input_is_replaced(synthwatch, stored, tmp_path):
    (tmp_path / "link").symlink_to(stored / "out")
    before = [(stored / name).read_bytes() for name in ("out/report.json", "about.json")]
    for command in (
        ["report", "out/report.json", "--out", "out"],
        ["report", "out/report.json", "--out", tmp_path / "link"],
        ["audit", *TABLES, "--about", "about.json", "--records", "about.json"],
    ):
        run = synthwatch(*command, cwd=stored)
        assert (run.returncode, "would replace the input" in run.stderr) == (2, True)
    assert [(stored / name).read_bytes() for name in ("out/report.json", "about.json")] == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'"Jansen",1970\n', "line 1, column 9"),
        (b'"Jansen,1970\n', "must be JSON, saved as UTF-8"),
        ('{"title": "x"}'.encode("utf-16"), "line 1, column 1"),
        ('{"title": "Étude"}'.encode("cp1252"), "ill-formed UTF-8"),
        ('{\n"title": \u201cx\u201d}'.encode(), "line 2, column 10"),
        (b'{"title": "x",}', "unexpected '}'"),
        (b'{"title": "Jansen,\n"}', "must be escaped"),
        (rb'{"title": "C:\data"}', "after backslash"),
        (b'{"date": 1e999}', "a text in quotes"),
        (b'["title"]', "is not a JSON object"),
        (b'{"titel": "x"}', "unknown key 'titel'; choose from title, author"),
        (b'{"date": 2027}', "'date' must be a text"),
    ],
)
def test_bad_texts_are_refused_before_the_audit(synthwatch, stored, tmp_path, text, message):
    (tmp_path / "bad.json").write_bytes(text)
    run = synthwatch(
        "audit", *TABLES, "--about", tmp_path / "bad.json", "--out", tmp_path / "out", cwd=stored
    )
    assert (run.returncode, (tmp_path / "out").exists()) == (2, False)
    assert message in run.stderr
    assert "Jansen," not in run.stderr


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:500], "not a whole report.json"),
        (lambda text: '{"format": 1, "verdict": "no_leak_found"}', "no record of its tables"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer format"),
        (
            lambda text: text.replace('"headline": "dcr"', '"headline": "gone"'),
            "a part of this result is missing",
        ),
    ],
)
def test_a_broken_result_is_refused(synthwatch, stored, tmp_path, spoil, message):
    (tmp_path / "bad.json").write_text(spoil((stored / "out" / "report.json").read_text()))
    run = synthwatch("report", tmp_path / "bad.json", "--out", tmp_path / "out")
    assert (run.returncode, (tmp_path / "out").exists()) == (2, False)
    assert message in run.stderr


def test_a_benchmark_takes_no_texts(synthwatch, stored, tmp_path):
    run = synthwatch("report", "out/benchmark.json", "--about", "about.json", "--out", tmp_path, cwd=stored)
    assert (run.returncode, "leave out --about" in run.stderr) == (2, True)
