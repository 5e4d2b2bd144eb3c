import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import synthwatch

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session", autouse=True)
def _children_import_the_same_package():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(synthwatch.__file__).parents[1]))
        yield


@pytest.fixture(scope="session")
def command():
    """Runs the native command and returns the finished process."""

    def run(*arguments, **options):
        words = [ROOT / "build" / "synthwatch", *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="session")
def python():
    """Runs code in a new interpreter and returns what it printed."""

    def run(code, **options):
        finished = subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, timeout=120, **options
        )
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    return run


@pytest.fixture(scope="session")
def real():
    return synthwatch.simulate_trial(400, seed=1)


@pytest.fixture(scope="session")
def tables(real):
    """A release that is the training rows, shuffled, with noise on one column."""
    train, holdout = synthwatch.split(real)
    release = train.sample(frac=1, random_state=0)
    return {
        "train": train,
        "holdout": holdout,
        "synthetic": release.assign(weight_kg=release.weight_kg + 0.5),
    }


@pytest.fixture(scope="session")
def as_files():
    def write(tables, folder):
        folder.mkdir(parents=True, exist_ok=True)
        for role, frame in tables.items():
            frame.to_csv(folder / f"{role}.csv", index=False)
        return {role: folder / f"{role}.csv" for role in tables}

    return write


@pytest.fixture(scope="session")
def figures():
    """A report without what says where its tables came from, and with options spelled as flags."""

    def strip(report):
        text = report.read_text() if isinstance(report, Path) else report.to_json()
        text = text.replace("`report.records`", "--records")
        report = json.loads(re.sub(r"`(\w+)=`", lambda keyword: "--" + keyword[1].replace("_", "-"), text))
        record = report.get("record", report)
        del record["command"]
        record["inputs"] = [(each["role"], each["rows"]) for each in record.get("inputs", [])]
        record.pop("notes", None)
        return report

    return strip


@pytest.fixture(scope="session")
def cluster(tmp_path_factory, _children_import_the_same_package):
    """A real Dask scheduler and two worker processes, on loopback only."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder]
    with (folder / "log").open("w") as log:
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "dask", *role, *shared, "--scheduler-file", file],
                stdout=log,
                stderr=log,
            )
            for role in (["scheduler", "--port", "0"], worker, worker)
        ]
    try:
        while not file.exists():  # The client would wait for ever.
            assert processes[0].poll() is None, (folder / "log").read_text()
            time.sleep(0.05)
        with Client(scheduler_file=os.fspath(file), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield SimpleNamespace(client=client, workers=processes[1:], file=file)
    finally:
        for process in processes:
            process.kill()
            process.wait()
