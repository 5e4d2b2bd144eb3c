import hashlib
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
import synthwatch

QUICK = {"only": ["checks", "membership", "utility"], "attacks": ["dcr"], "repeats": 2, "shadow_runs": 2}


@pytest.fixture(scope="module")
def cases(tables, as_files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    as_files(tables, folder / "trial_noise")
    as_files(tables | {"synthetic": synthwatch.simulate_trial(200, seed=2)}, folder / "trial_simulator")
    return folder


def test_assess_gives_the_commands_result(real, command, figures, tmp_path):
    real.to_csv(tmp_path / "real.csv", index=False)
    options = ["--only", "checks,membership,utility", "--attacks", "dcr", "--repeats", 2, "--shadow-runs", 2]
    grid = ["--method", "smote,avatar", "--k", "3,9"]
    command("assess", "--real", tmp_path / "real.csv", *grid, *options, "--out", tmp_path, check=True)
    ours = synthwatch.assess(real, method=["smote", "avatar"], k=[3, 9], **QUICK)
    assert len(ours.settings) == 4 and not ours.failures
    assert figures(ours) == figures(tmp_path / "assess.json")


def test_assess_takes_functions_and_never_clears_one_that_fails(real, tmp_path):
    def simulator(train, rows, seed):
        return synthwatch.simulate_trial(rows, seed=seed)

    def broken(train):
        raise RuntimeError("a value from a real row")

    generators = {"copy": lambda train: train, "simulator": simulator, "broken": broken}
    study = synthwatch.assess(real, generators, repeats=1, out=tmp_path)
    verdicts = {setting["name"]: setting["verdict"] for setting in study.settings}
    assert verdicts == {"copy": "leak_found", "simulator": "no_leak_found", "broken": "inconclusive"}
    assert study.recommended == "simulator"
    assert study.failures and "real row" not in "".join(study.failures)
    assert (tmp_path / "assess.json").read_text() == study.to_json()


def test_a_function_gives_a_checked_release_of_linked_tables(tmp_path):
    def clinic(seed, rows):
        draw = np.random.default_rng(seed)
        owners = np.repeat(np.arange(rows), draw.integers(1, 4, rows))
        return {
            "patients": {"id": np.arange(rows), "age": draw.normal(60, 9, rows)},
            "visits": {"id": owners, "pulse": draw.normal(70, 9, len(owners))},
        }

    asked = []

    def simulator(train, rows, seed):
        asked.append(rows)
        return clinic(len(asked), rows)

    folder = tmp_path / "release"
    study = synthwatch.assess(clinic(0, 300), simulator, by="id", repeats=1, release=folder)
    assert study.released, study
    assert asked == [150, 150, 300]
    hashes = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}
    assert hashes == study.release["file"]["tables"]
    assert synthwatch.Assessment.from_json(study.to_json()).to_html() == study.to_html()

    (folder / "notes.txt").write_text("unchecked")
    with pytest.raises(synthwatch.Error, match="would go out unchecked"):
        synthwatch.assess(clinic(0, 300), simulator, by="id", release=folder)
    assert len(asked) == 3


def test_jobs_that_call_a_function_resume_only_under_a_key(real, tmp_path):
    calls = []

    def copy(train):
        calls.append(1)
        return train

    def count_calls(**options):
        calls.clear()
        synthwatch.assess(real, copy, out=tmp_path, **QUICK, **options)
        return len(calls)

    assert count_calls() == count_calls() == count_calls(functions_key="1") > 0
    assert count_calls(functions_key="1") == 0


def test_benchmark_gives_the_commands_result(cases, command, figures, tmp_path):
    command("benchmark", cases, "--attacks", "dcr,domias", "--out", tmp_path, check=True)
    ours = synthwatch.benchmark(cases, attacks=["dcr", "domias"])
    assert not ours.failures
    assert figures(ours) == figures(tmp_path / "benchmark.json")


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_process_pool_gives_the_local_result_or_says_why_it_cannot(real, start):
    options = {"method": "smote", "k": 5, **QUICK}
    with ProcessPoolExecutor(2, multiprocessing.get_context(start)) as pool:
        pooled = synthwatch.assess(real, executor=pool, **options)
        with pytest.raises(Exception, match="local object"):
            synthwatch.assess(real, lambda train: train, executor=pool, **QUICK)
    assert pooled.to_json() == synthwatch.assess(real, **options).to_json()


def test_dask_gives_the_local_benchmark(cases, cluster):
    options = {"attacks": "dcr", "custom_attacks": {"age": lambda targets, *_: targets.age}}
    remote = synthwatch.benchmark(cases, executor=cluster.client.get_executor(), **options)
    assert not remote.failures and "age" in remote.to_dict()["overall"]["attacks"]
    assert remote.to_json() == synthwatch.benchmark(cases, **options).to_json()


def test_dask_gives_the_local_assessment_also_when_a_worker_is_killed(real, cluster, tmp_path):
    victim = cluster.workers[0]
    victim_id, caught = victim.pid, tmp_path / "caught"

    def resample(train, seed):
        if os.getpid() == victim_id:
            caught.touch()
            time.sleep(60)
        return train.sample(frac=1, replace=True, random_state=seed)

    executor = cluster.client.get_executor()
    grid = {"method": ["smote", "avatar"], "k": 5, **QUICK}
    assert (
        synthwatch.assess(real, executor=executor, **grid).to_json()
        == synthwatch.assess(real, **grid).to_json()
    )

    options = QUICK | {"repeats": 6}
    with ThreadPoolExecutor(1) as background:
        remote = background.submit(synthwatch.assess, real, resample, executor=executor, **options)
        while not (caught.exists() or remote.done()):
            time.sleep(0.01)
        victim.kill()
    assert caught.exists() and not remote.result().failures
    assert remote.result().to_json() == synthwatch.assess(real, resample, **options).to_json()
