"""AIM's time, memory and three-column marginals on small, long and wide tables."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from command import DATA
from private_tables import drafted_domain, marginal_error, run_aim


def wide_table(rows: int, columns: int) -> pd.DataFrame:
    """Each column follows a random earlier one. Every other column has four levels."""
    random = np.random.default_rng(0)
    values = random.normal(size=(columns, rows))
    for column in range(1, columns):
        values[column] = 0.6 * values[column] + 0.8 * values[random.integers(column)]
    cells = [np.digitize(one, [-1, 0, 1]) if i % 2 else one.round(2) for i, one in enumerate(values)]
    return pd.DataFrame({f"x{i}": one for i, one in enumerate(cells)})


def main() -> None:
    print(f"{'table':12} {'rows':>7} {'columns':>7} epsilon     time   memory  error shuffled")
    with tempfile.TemporaryDirectory() as name:
        wide = Path(name) / "wide.csv"
        wide_table(20_000, 200).to_csv(wide, index=False)
        for path in [*(DATA / "tables" / f"{table}.csv" for table in ("aids", "california", "adult")), wide]:
            real, domain = pd.read_csv(path), drafted_domain(path)
            shuffled = pd.DataFrame(
                {column: np.random.default_rng(i).permutation(real[column]) for i, column in enumerate(real)}
            )
            baseline = marginal_error(real, shuffled, domain, deciles=True)
            for epsilon in (1, 10):
                release, cost = run_aim(path, domain, epsilon)
                print(
                    f"{path.stem:12} {len(real):7} {real.shape[1]:7} {epsilon:7} "
                    f"{cost.seconds:7.2f}s {cost.megabytes:5.0f} MB "
                    f"{marginal_error(real, release, domain, deciles=True):6.3f} {baseline:8.3f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
