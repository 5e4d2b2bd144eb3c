from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Unpack

from . import _engine
from ._frames import Form, to_table
from ._functions import Functions, by_name
from ._jobs import Runner
from ._keywords import AssessOptions, BenchmarkOptions
from ._options import Attack, FilePath, Generator, engine_options, recorded_call
from ._reports import About, Assessment, Benchmark, about_texts, output_path
from ._run import Run


def _job_options(
    functions: Functions, run: Run, executor: Executor | None, out: FilePath | None, functions_key: str
) -> dict[str, Any]:
    options = functions.for_engine(run) | {"functions_key": functions_key}
    if out is not None:
        options["out"] = output_path(out)
    if executor is not None:
        options["runner"] = run.on_calling_thread(Runner(executor, functions, run))
    return options


def assess(
    real: Any,
    generator: Generator | Iterable[Generator] | Mapping[str, Generator] | None = None,
    *,
    release: FilePath | None = None,
    about: About | None = None,
    custom_attacks: Attack | Iterable[Attack] | Mapping[str, Attack] | None = None,
    executor: Executor | None = None,
    out: FilePath | None = None,
    functions_key: str = "",
    **options: Unpack[AssessOptions],
) -> Assessment:
    """Splits, generates and audits for each setting, and weighs risk against utility.

    Args:
        real: A frame, array or path.
        generator: A function from a training frame to a release, or a dict of them by name. If it has a
            parameter named `seed` or `rows`, that is passed too. One that raises is never cleared.
        release: A CSV file or, for linked tables, a folder. The recommended setting runs here on all the
            rows, and its output is written only if it passes its own checks too: see `Assessment.released`.
        about: As for `audit`, like `custom_attacks`.
        executor: Runs the jobs, for instance Dask's `client.get_executor()`. Its workers see the real table.
        out: A folder for the result. Finished jobs are kept there, and a second call resumes from them.
        functions_key: Lets jobs that call your functions resume too. Change it whenever they change.
        **options: The options of `synthwatch assess`: `method` and `k` (one or a list of each), `components`,
            `repeats`, `holdout_share`, and those of `audit`. Without `generator` or `method`, all three
            built-in generators are tried. With an executor, `threads` is for each job and defaults to 1.
    """
    settings = engine_options(options)
    run = Run(options)
    table = to_table(real, "real", run)
    attacks, generators = by_name(custom_attacks), by_name(generator)
    functions = Functions(Form.of(real) if attacks or generators else Form("mapping"), attacks, generators)
    tools = _job_options(functions, run, executor, out, functions_key)
    tools["call"] = recorded_call(_engine.Command.assess, settings)
    if about is not None:
        tools["about"] = about_texts(about)
    if release is not None:
        tools["release"] = output_path(release)
    return Assessment(run.call(_engine.assess, table, settings, tools))


def benchmark(
    folder: FilePath,
    *,
    custom_attacks: Attack | Iterable[Attack] | Mapping[str, Attack] | None = None,
    executor: Executor | None = None,
    out: FilePath | None = None,
    functions_key: str = "",
    **options: Unpack[BenchmarkOptions],
) -> Benchmark:
    """Ranks the membership attacks, yours among them, over many releases.

    Args:
        folder: Each subfolder holds the files `train`, `holdout`, `synthetic` and perhaps `reference`.
            An executor's workers read them at the same absolute paths.
        custom_attacks: As for `audit`. They get pandas frames or, without pandas, dicts of arrays.
        executor: As for `assess`, like `out` and `functions_key`.
        **options: The options of `synthwatch benchmark`, such as `attacks`, `targets` and `seed`.
    """
    settings = engine_options(options)
    run = Run(options)
    functions = Functions(Form(), by_name(custom_attacks), reads_files=True)
    tools = _job_options(functions, run, executor, out, functions_key)
    tools["call"] = recorded_call(_engine.Command.benchmark, settings)
    result = Benchmark(run.call(_engine.benchmark, Path(folder).expanduser(), settings, tools))
    if out is not None:
        result.save(out)
    return result
