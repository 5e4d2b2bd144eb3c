import csv
import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

QUICK = ("--only", "membership", "--attacks", "dcr", "--repeats", 1)

GENERATOR = """
import random, sys
kind, train, out, rows, seed = sys.argv[1:]
random.seed(seed)
lines = open(train).read().splitlines()
if kind != "copy":
    shift = 0 if kind == "good" else 2
    lines[1:] = [",".join(f"{random.gauss(shift, 1):.4f}" for _ in "abc") for _ in range(int(rows))]
open(out, "w").write("\\n".join(lines))
"""


def write_sample(path, seed, rows=300):
    draw = random.Random(seed)
    lines = [",".join(f"{draw.gauss(0, 1):.4f}" for _ in "abc") for _ in range(rows)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["a,b,c", *lines]) + "\n")
    return path


@pytest.fixture
def real(tmp_path):
    return write_sample(tmp_path / "real.csv", "real")


def shell_script(folder, body):
    (folder / "make it.sh").write_text(body)
    return f"sh '{folder}/make it.sh' {{train}} {{out}}"


def result_in(folder, name="assess"):
    return json.loads((folder / f"{name}.json").read_text())


def test_assess_recommends_the_most_useful_setting_without_a_leak(synthwatch, real, tmp_path):
    (tmp_path / "make.py").write_text(GENERATOR)
    commands = []
    for kind in ("copy", "poor", "good"):
        slots = "{train} {out} {rows} {seed}"
        commands += ["--command", f"{sys.executable} -S {tmp_path}/make.py {kind} {slots}"]
    run = synthwatch("assess", "--real", real, *commands, "--out", tmp_path)
    assert run.returncode == 0, run.stderr
    result = result_in(tmp_path)
    copy, poor, good = result["settings"]
    assert copy["verdict"] == "leak_found"
    assert poor["utility"] < good["utility"] < copy["utility"]
    assert result["recommended"] == good["name"]
    assert good["confirmation"]["verdict"] == "no_leak_found"
    assert good["confirmation"] not in good["repeats"]
    assert "<svg" in (tmp_path / "assess.html").read_text()


@pytest.mark.parametrize(
    ("on_half", "on_all", "code"),
    [
        ("cp $3 $2", "cp $3 $2", 0),
        ("cp $3 $2", "cp $1 $2", 1),
        ("cp $1 $2", "", 1),
        ("cp $3 $2", "exit 7", 2),
    ],
)
def test_the_release_is_written_only_if_the_setting_and_the_file_pass(
    synthwatch, real, tmp_path, on_half, on_all, code
):
    fresh = write_sample(tmp_path / "fresh.csv", "fresh")
    script = shell_script(tmp_path, f"if [ $4 = 300 ]; then {on_all or ':'}; else {on_half}; fi")
    release, out = tmp_path / "synthetic.csv", tmp_path / "out"
    options = ["--name", "mine", "--repeats", 1, "--release", release, "--out", out]
    run = synthwatch("assess", "--real", real, "--command", f"{script} {fresh} {{rows}}", *options)
    assert run.returncode == code, run.stdout + run.stderr
    result = result_in(out)
    assert result["settings"][0]["name"] == "mine"
    assert release.exists() == result["release"]["cleared"] == (code == 0)
    if code == 0:
        sha256 = hashlib.sha256(release.read_bytes()).hexdigest()
        assert sha256 == result["release"]["file"]["sha256"]
        assert sha256 in run.stdout and sha256 in (out / "assess.html").read_text()
        row = release.read_text().splitlines()[1]
        assert not [path for path in out.rglob("*.*") if row in path.read_text()]


def test_a_narrowed_assessment_releases_nothing_and_the_real_table_is_never_replaced(
    synthwatch, real, tmp_path
):
    command = [
        "--command",
        f"{shell_script(tmp_path, 'cp $3 $2')} {write_sample(tmp_path / 'new.csv', 'new')}",
    ]
    run = synthwatch("assess", "--real", real, *command, *QUICK, "--release", tmp_path / "synthetic.csv")
    assert run.returncode == 3
    assert not (tmp_path / "synthetic.csv").exists()
    assert "would replace" in synthwatch("assess", "--real", real, *command, "--release", real).stderr


def test_shuffled_columns_score_far_below_a_real_generator(synthwatch, public_data, tmp_path):
    def utility(folder):
        files = [(f"--{role}", next(folder.glob(f"{role}.*"))) for role in ("train", "holdout", "synthetic")]
        synthwatch("audit", *sum(files, ()), "--only", "utility", "--out", tmp_path)
        return result_in(tmp_path, "report")["utility"]

    shuffled = utility(public_data / "wrong_verdicts" / "utility_shuffle")
    assert shuffled["structure"] < 0.1
    assert "rtime <= dtime" in [broken["rule"] for broken in shuffled["rules"]["broken"]]
    assert shuffled["score"] < utility(public_data / "model_releases" / "rotterdam_synthpop")["score"] - 0.4


def test_assess_says_when_every_setting_leaks_and_holds_no_real_value(synthwatch, real, tmp_path):
    out = tmp_path / "out"
    run = synthwatch(
        "assess", "--real", real, "--method", "smote", "--k", "2,5", "--repeats", 1, "--out", out
    )
    result = result_in(out)
    assert result["recommended"] is None
    assert [(s["k"], s["verdict"]) for s in result["settings"]] == [(2, "leak_found"), (5, "leak_found")]
    written = run.stdout + "".join(path.read_text() for path in out.rglob("*.*"))
    assert "row_order" not in written
    negatives = [cell for cell in real.read_text().replace("\n", ",").split(",") if cell.startswith("-")]
    assert not [cell for cell in negatives if cell in written]


def test_a_failed_run_names_its_private_log_and_a_rerun_does_only_that_run(synthwatch, real, tmp_path):
    body = f"cd {tmp_path}; echo >> runs; mkdir failed && echo a real value && exit 7; cp $1 $2"
    arguments = [
        "assess",
        "--real",
        real,
        "--command",
        shell_script(tmp_path, body),
        *QUICK[:4],
        "--out",
        tmp_path,
    ]
    run = synthwatch(*arguments, "--quiet")
    assert run.returncode == 0
    assert "exited with code 7" in run.stderr
    log = Path(run.stderr.split("its log is ")[1].strip())
    assert "a real value" in log.read_text()
    assert log.stat().st_mode & 0o077 == 0
    assert "a real value" not in run.stderr + (tmp_path / "assess.json").read_text()
    assert synthwatch(*arguments).stderr == ""
    assert (tmp_path / "runs").read_text() == "\n" * 4

    shell_script(tmp_path, body + "\n# edited")
    synthwatch(*arguments)
    assert (tmp_path / "runs").read_text() == "\n" * 7


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("interrupt", [False, True])
def test_a_hung_generator_leaves_no_process_and_no_real_rows(binary, real, tmp_path, interrupt):
    (scratch := tmp_path / "scratch").mkdir()
    command = shell_script(tmp_path, f"cd {tmp_path}; sleep 60 & echo $! > id; mv id child; wait")
    arguments = ["assess", "--real", real, "--command", command, *QUICK, "--out", tmp_path]
    arguments += ["--timeout", 60 if interrupt else 0.5]
    with subprocess.Popen(
        [binary, *map(str, arguments)],
        env={**os.environ, "TMPDIR": scratch},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        wait_until((tmp_path / "child").exists)
        if interrupt:
            process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert process.returncode == (-signal.SIGINT if interrupt else 2)
    assert ("interrupted" if interrupt else "--timeout") in errors
    wait_until(lambda: not is_running(int((tmp_path / "child").read_text())))
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--command", "no-such-program {train} {out}"], "no program"),
        (["--command", "cp real.csv {out}"], "lacks {train}"),
        (["--command", ""], "lacks {train}"),
        (["--command", "cp {train} {out}", "--name", "a", "--name", "b"], "one --name for each"),
        (["--release", ""], "--release"),
        (["--method", "smot"], "smot"),
        (["--k", "0"], "at least 1"),
        (["--target", "nothing"], "nothing"),
    ],
)
def test_assess_refuses_bad_usage_in_one_line(synthwatch, real, arguments, cause):
    run = synthwatch("assess", "--real", real, *arguments)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert cause in run.stderr


def test_assess_refutes_a_false_claim(synthwatch, real, tmp_path):
    claim = ("--claimed-epsilon", 1, "--game-runs", 600)
    synthwatch("assess", "--real", real, "--method", "simulant", "--k", 5, *claim, *QUICK, "--out", tmp_path)
    (setting,) = result_in(tmp_path)["settings"]
    assert setting["epsilon"]["refuted"]
    assert setting["verdict"] == "leak_found"


def test_benchmark_ranks_by_generator_past_bad_cases_and_resumes(synthwatch, tmp_path):
    cases, out = tmp_path / "cases", tmp_path / "out"
    for name in ("x_copy_0", "x_copy_1", "x_new_rows", "x_empty", "x_partial"):
        for role in ("train", "holdout", "synthetic"):
            seed = "train" if "copy" in name and role == "synthetic" else role
            write_sample(cases / name / f"{role}.csv", name + seed, rows=120)
    (cases / "x_empty" / "train.csv").write_text("")
    (cases / "x_partial" / "holdout.csv").unlink()
    (cases / "notes").mkdir()

    run = synthwatch("benchmark", cases, "--out", out)
    assert run.returncode == 0
    assert "x_partial: it has no holdout file" in run.stderr
    result = result_in(out, "benchmark")
    assert len(result["failures"]) == 2
    assert {name: group["cases"] for name, group in result["by_generator"].items()} == {
        "copy": 2,
        "new_rows": 1,
    }
    assert result["by_generator"]["copy"]["attacks"]["dcr"]["auc"]["mean"] == 1
    attacks = result["overall"]["attacks"]
    assert "logan" in attacks
    assert sum(attack["auc"]["first_share"] for attack in attacks.values()) == pytest.approx(1)
    assert len(list(csv.DictReader((out / "benchmark.csv").read_text().splitlines()))) == 3 * len(attacks) + 2

    kept = {path: path.stat().st_ino for path in (out / "cells").iterdir()}
    write_sample(cases / "x_copy_1" / "synthetic.csv", "other", rows=120)
    synthwatch("benchmark", cases, "--out", out)
    assert kept == {path: path.stat().st_ino for path in kept}
    assert result_in(out, "benchmark")["cases"]["x_copy_1"]["attacks"]["dcr"]["auc"]["value"] < 0.7
