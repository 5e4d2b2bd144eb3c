import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def binary():
    return Path(os.environ.get("SYNTHWATCH_BUILD", ROOT / "build"), "synthwatch")


@pytest.fixture(scope="session")
def synthwatch(binary):
    """Runs the command and returns the finished process."""

    def run(*arguments, **options):
        return subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="session")
def public_data():
    folder = Path(os.environ.get("SYNTHWATCH_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public data at {folder}")
    return folder
