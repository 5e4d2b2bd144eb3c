"""Builds the manylinux wheel for the Python that runs it. `make wheel` passes it the conda environment.

Such a wheel may ask no more of a machine than the C and C++ runtimes of 2018. The environment's compiler
targets that C library, the module holds its own C++ runtime, and auditwheel copies the other libraries in
under private names.
"""

import importlib.metadata
import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PLATFORM = f"manylinux_2_28_{platform.machine()}"
FOLDER = Path("build/wheel").resolve()

# The conda packages whose code is in the wheel, compiled in or as a shared library.
CONDA_PACKAGES = [
    *("cli11", "eigen", "fast_float", "fmt", "libboost-headers", "libiconv", "libutf8proc"),
    *("libxgboost", "nlohmann_json", "openssl", "readstat"),
]
# The libraries that are taken from Debian, with their packages.
DEBIAN_PACKAGES = {
    "libcsv": ("libcsv-dev", "LGPL-2.1-or-later"),
    "libhwy": ("libhwy-dev", "Apache-2.0"),
    "mustache": ("libkainjow-mustache-dev", "BSL-1.0"),
    "random123": ("librandom123-dev", "BSD-3-Clause"),
}
DEBIAN_LIBRARIES = Path(f"/usr/lib/{platform.machine()}-linux-gnu")
COMMON_LICENCES = Path("/usr/share/common-licenses")


def run(tool: str, *arguments: str | Path) -> None:
    """Runs a tool of this interpreter's environment."""
    path = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
    subprocess.run(
        [Path(sys.executable).parent / tool, *arguments], check=True, env={**os.environ, "PATH": path}
    )


def installed_file(package: str, pattern: str) -> Path:
    (file,) = (file for file in importlib.metadata.files(package) or [] if file.match(pattern))
    return Path(file.locate())


def search_first(staged: Path, conda: Path, library: Path) -> None:
    """Tells auditwheel where to find what `library` needs."""
    run("patchelf", "--force-rpath", "--set-rpath", f"{staged}:{conda}/lib", library)


def stage_libraries(conda: Path, staged: Path) -> None:
    """Puts in `staged` the libraries that cannot be bundled as conda-forge builds them."""
    (staged / "include").mkdir(parents=True)

    # conda-forge's XGBoost needs a new C++ runtime, and that of its makers' wheel does not. It must share
    # its OpenMP runtime with the engine, which keeps it on one thread.
    xgboost = staged / "libxgboost.so.3"
    shutil.copy(installed_file("xgboost-cpu", "libxgboost.so"), xgboost)
    own_openmp = installed_file("xgboost-cpu", "libgomp*").name
    run("patchelf", "--replace-needed", own_openmp, "libgomp.so.1", xgboost)
    search_first(staged, conda, xgboost)

    # conda-forge's Highway needs GCC 12's runtime, and Debian 12's does not.
    shutil.copy(DEBIAN_LIBRARIES / "libhwy.so.1", staged)
    (staged / "include/hwy").symlink_to("/usr/include/hwy")

    # The LGPL asks that a user can replace libcsv, so it is bundled as a shared library.
    shutil.copy(DEBIAN_LIBRARIES / "libcsv.so.3", staged)

    # OpenSSL loads settings and plug-ins from the folder in which it was installed. On a user's machine
    # anybody might be able to create that folder.
    nowhere = b"/nonexistent".ljust(len(bytes(conda)), b"/")
    crypto = (conda / "lib/libcrypto.so.3").read_bytes()
    (staged / "libcrypto.so.3").write_bytes(crypto.replace(bytes(conda), nowhere))


def bundled_licences(conda: Path) -> Iterator[tuple[str, str, list[Path]]]:
    """Each library whose code is in the wheel, its licence as an SPDX expression, and the licence's texts."""
    packages = [json.loads(file.read_text()) for file in conda.glob("conda-meta/*.json")]
    records = {record["name"]: record for record in packages}
    for name in CONDA_PACKAGES:
        texts = Path(records[name]["extracted_package_dir"], "info/licenses").iterdir()
        yield name, records[name]["license"], list(texts)
    for name, (package, licence) in DEBIAN_PACKAGES.items():
        texts_referred_to = [COMMON_LICENCES / "LGPL-2.1"] if licence.startswith("LGPL") else []
        yield name, licence, [Path("/usr/share/doc", package, "copyright"), *texts_referred_to]
    exception = conda / "share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION"
    for name in ("libgcc", "libgomp", "libstdcxx"):
        yield name, records[name]["license"], [exception, COMMON_LICENCES / "GPL-3"]
    yield "nanobind", "BSD-3-Clause", [installed_file("nanobind", "licenses/LICENSE")]
    yield (
        "robin-map",
        "MIT",
        [installed_file("nanobind", "robin_map.h")],
    )  # nanobind's; the text heads the file.


def declare_licences(conda: Path, dist_info: Path) -> None:
    """Copies the bundled libraries' licences into an unpacked wheel, and names them in its metadata."""
    expressions, fields = {"Apache-2.0"}, ""
    for name, licence, texts in bundled_licences(conda):
        expressions.add(f"({licence})" if " OR " in licence else licence)
        folder = dist_info / "licenses/bundled" / name
        folder.mkdir(parents=True)
        for text in texts:
            shutil.copy(text, folder)
            fields += f"License-File: bundled/{name}/{text.name}\n"
    fields += f"License-Expression: {' AND '.join(sorted(expressions))}\n"
    metadata = dist_info / "METADATA"
    metadata.write_text(metadata.read_text().replace("License-Expression: Apache-2.0\n", fields))


def main(conda: Path) -> None:
    build = FOLDER / f"{sys.version_info.major}.{sys.version_info.minor}"
    work = FOLDER / "work"
    shutil.rmtree(work, ignore_errors=True)
    staged = work / "staged"
    stage_libraries(conda, staged)

    settings = {
        "build-dir": build,
        "cmake.define.CMAKE_MODULE_LINKER_FLAGS": "-static-libstdc++",
        "cmake.define.CMAKE_SKIP_RPATH": "ON",
        "cmake.define.CMAKE_CXX_FLAGS": f"-I{staged}/include",
        "cmake.define.libhwy-dev_LIBRARY": staged / "libhwy.so.1",
        "cmake.define.system_libcsv": staged / "libcsv.so.3",
    }
    options = [f"-C{name}={value}" for name, value in settings.items()]
    run("python", "-m", "build", "--wheel", "--no-isolation", "--outdir", work, *options)

    (plain,) = work.glob("*.whl")
    run("wheel", "unpack", "--dest", work / "unpacked", plain)
    (unpacked,) = (work / "unpacked").iterdir()
    search_first(staged, conda, *unpacked.glob("synthwatch/_engine*.so"))
    declare_licences(conda, *unpacked.glob("*.dist-info"))
    run("wheel", "pack", "--dest-dir", work, unpacked)
    run("auditwheel", "repair", "--plat", PLATFORM, "--only-plat", "--wheel-dir", "dist", plain)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
