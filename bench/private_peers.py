"""Compares AIM with dpmm's AIM and MST on one table: the time on one core, and the three-column marginals.

All get the same domain, epsilon and delta. dpmm runs with its default binning, which takes 0.1 of epsilon,
and with 20 equal bins, which are free. Its runs take minutes, so each is made once and kept under build/. Its
time is the CPU time of fitting and sampling, and ours is the wall time from file to file.
"""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
import pandas as pd
from command import ROOT
from dpmm.pipelines import AIMPipeline, MSTPipeline
from private_tables import Domain, drafted_domain, marginal_error, run_aim

DELTA = 1e-9
OUR_RUNS = 10
PIPELINES = {"MST": MSTPipeline, "AIM": AIMPipeline}


def run_dpmm(real: pd.DataFrame, domain: Domain, method: str, binning: str, epsilon: float) -> pd.DataFrame:
    bounds = {
        name: {"categories": entry["levels"]}
        if "levels" in entry
        else {"lower": entry["min"], "upper": entry["max"]}
        for name, entry in domain.items()
    }
    table = real.astype({name: "category" for name, entry in domain.items() if "levels" in entry})
    settings = (
        {"epsilon": epsilon, "proc_epsilon": None, "n_bins": 20}
        if binning == "equal"
        else {"epsilon": epsilon - 0.1}
    )
    pipeline = PIPELINES[method](delta=DELTA, n_jobs=1, **settings)
    pipeline.fit(table, bounds, random_state=0)
    release: pd.DataFrame = pipeline.generate(len(real), random_state=0)
    return release


def kept_dpmm_run(
    path: Path, domain: Domain, method: str, binning: str, epsilon: float
) -> tuple[pd.DataFrame, float]:
    kept = ROOT / "build" / "dpmm" / f"{path.stem}-{method}-{binning}-{epsilon}.csv"
    timing = kept.with_suffix(".seconds")
    if not timing.exists():
        kept.parent.mkdir(exist_ok=True)
        start = time.process_time()
        run_dpmm(pd.read_csv(path), domain, method, binning, epsilon).to_csv(kept, index=False)
        timing.write_text(str(time.process_time() - start))
    return pd.read_csv(kept), float(timing.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    path = parser.parse_args().table
    real, domain = pd.read_csv(path), drafted_domain(path)

    def show(name: str, releases: list[pd.DataFrame], seconds: float) -> None:
        errors = [
            [marginal_error(real, one, domain, deciles) for one in releases] for deciles in (False, True)
        ]
        figures = "  ".join(f"{np.mean(each):.3f} ({min(each):.3f} to {max(each):.3f})" for each in errors)
        print(f"{name:36} {seconds:8.3f}s  {figures}", flush=True)

    print(f"{'':36} {'time':>9}  {'error in 20 equal bins':22}  error in deciles")
    for epsilon in (1, 10):
        runs = [
            run_aim(path, domain, epsilon, "--delta", DELTA, "--rows", len(real), "--threads", 1)
            for _ in range(OUR_RUNS)
        ]
        show(
            f"epsilon {epsilon}, synthwatch",
            [release for release, _ in runs],
            float(np.median([cost.seconds for _, cost in runs])),
        )
        for method, binning in itertools.product(PIPELINES, ("default", "equal")):
            release, seconds = kept_dpmm_run(path, domain, method, binning, epsilon)
            show(f"epsilon {epsilon}, dpmm {method}, {binning} bins", [release], seconds)


if __name__ == "__main__":
    main()
