"""Installs into new environments outside the checkout. It is slow, so `make test-install` runs it."""

import email
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CONDA = ROOT / "build" / "conda"

# The oldest that docs/install.md claims.
OLDEST = ["numpy==1.24.*", "pandas==2.0.*", "pyarrow==19.0.*", "python-calamine==0.12.*"]
NEWEST = ["numpy", "pandas", "pyarrow", "python-calamine"]

EXAMPLE = """
import synthwatch
train, holdout = synthwatch.split(synthwatch.simulate_trial(1000))
release = synthwatch.generate(train, "smote", seed=1)
report = synthwatch.audit(train=train, holdout=holdout, synthetic=release)
report.save("out")
assert report.verdict == report.to_dict()["verdict"] == "leak_found"
"""

XGBOOST = """
import numpy, xgboost
xgboost.train({}, xgboost.DMatrix(numpy.eye(9), numpy.arange(9)), 2)
"""

# What a manylinux wheel may take from the system.
SYSTEM_LIBRARIES = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "libz.", "libpthread.", "libdl.", "librt.")


def wheel_for(version):
    (path,) = ROOT.glob(f"dist/synthwatch-*-{'cp311-cp311' if version == '3.11' else 'cp312-abi3'}-*.whl")
    return path


class Environment:
    """A new virtual environment in `folder`."""

    def __init__(self, python, folder):
        self.folder = folder
        self.programs = folder / "env/bin"
        subprocess.run([python, "-m", "venv", folder / "env"], check=True)

    def run(self, program, *arguments, **variables):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
        words = [self.programs / program, *arguments]
        finished = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    def packages(self):
        return [line.split("==")[0] for line in self.run("pip", "list", "--format=freeze").splitlines()]


def with_wheel(version, folder, *packages):
    environment = Environment(CONDA / f"python{version}/bin/python", folder)
    environment.run(
        "pip", "install", "-q", "--no-compile", "--only-binary=:all:", wheel_for(version), *packages
    )
    return environment


@pytest.mark.parametrize("version", ["3.11", "3.12"])
def test_the_wheel_needs_only_numpy_and_the_runtimes_of_2018(version, tmp_path):
    environment = with_wheel(version, tmp_path)
    assert set(environment.packages()) - {"pip", "setuptools"} == {"numpy", "synthwatch"}
    assert "manylinux_2_28" in wheel_for(version).name

    (module,) = tmp_path.glob("env/lib/*/site-packages/synthwatch/_engine*.so")
    for line in subprocess.check_output(["ldd", module], text=True).splitlines():
        if "=>" in line:
            assert "synthwatch.libs" in line or line.strip().startswith(SYSTEM_LIBRARIES), line

    # Python is started by glibc 2.28's loader, which takes that C library and GCC 8's C++ runtime.
    (glibc,) = CONDA.glob("libraries/*/sysroot/lib64")
    loader = [*glibc.glob("ld-linux*"), "--inhibit-rpath", "", "--library-path", f"{glibc}:{CONDA}/gcc8/lib"]
    loaded = "import os; print(os.confstr('CS_GNU_LIBC_VERSION'), open('/proc/self/maps').read())"
    printed = environment.run(*loader, environment.programs / "python", "-c", EXAMPLE + loaded)
    assert printed.startswith("glibc 2.28")
    runtimes = {word for word in printed.split() if "/libstdc++" in word or "/libgcc_s" in word}
    assert {Path(word).parent for word in runtimes} == {(CONDA / "gcc8/lib").resolve()}
    assert (tmp_path / "out/report.html").exists()


def test_the_wheel_runs_the_demo_and_works_beside_xgboost(tmp_path):
    environment = with_wheel("3.12", tmp_path, "xgboost-cpu")
    assert "Release 2" in environment.run("synthwatch", "demo")
    environment.run("python", "-c", XGBOOST + EXAMPLE + XGBOOST)
    environment.run("python", "-c", EXAMPLE + XGBOOST + EXAMPLE)


@pytest.mark.parametrize(
    ("version", "libraries"), [("3.11", OLDEST), ("3", NEWEST)], ids=["oldest", "newest"]
)
def test_the_wheel_passes_the_tests_of_frames_and_files(version, libraries, tmp_path):
    environment = with_wheel(version, tmp_path, *libraries, "openpyxl", "polars", "pytest")
    tests = [ROOT / f"tests/python/test_python_{name}.py" for name in ("tables", "generators", "persons")]
    options = ["-q", "-o", "pythonpath=", "-p", "no:cacheprovider", "-k", "not native_command"]
    environment.run("pytest", *options, *tests)


@pytest.mark.parametrize("version", ["3.11", "3.12"])
def test_the_wheel_holds_its_types_and_names_the_licences_of_what_it_bundles(version):
    wheel = zipfile.Path(wheel_for(version))
    assert (wheel / "synthwatch/py.typed").exists() and (wheel / "synthwatch/_engine.pyi").exists()
    (dist_info,) = (path for path in wheel.iterdir() if path.name.endswith(".dist-info"))
    metadata = email.message_from_string((dist_info / "METADATA").read_text())
    assert {"Apache-2.0", "LGPL-2.1-or-later", "MPL-2.0"} <= set(metadata["License-Expression"].split())
    texts = metadata.get_all("License-File")
    assert all((dist_info / "licenses" / text).read_bytes() for text in texts)

    licensed = " ".join(texts).replace("openssl", "crypto")
    libraries = list((wheel / "synthwatch.libs").iterdir())
    bundled = [path.name.removeprefix("lib").replace("_", "-").split("-")[0] for path in libraries]
    assert "xgboost" in bundled
    assert [name for name in bundled if name not in licensed] == []


def test_the_bundled_openssl_reads_nothing_from_the_folder_of_the_build():
    libraries = zipfile.Path(wheel_for("3.12"), "synthwatch.libs/").iterdir()
    (openssl,) = (path for path in libraries if path.name.startswith("libcrypto"))
    assert bytes(CONDA) not in openssl.read_bytes()


def test_pip_builds_from_a_git_url_with_extras(tmp_path):
    environment = Environment(sys.executable, tmp_path)
    environment.run("pip", "install", "-q", f"synthwatch[parquet,excel] @ git+file://localhost{ROOT}")
    assert {"pyarrow", "python-calamine"} <= {name.replace("_", "-") for name in environment.packages()}
    assert "Release 2" in environment.run("synthwatch", "demo")
    environment.run("python", "-c", EXAMPLE)
