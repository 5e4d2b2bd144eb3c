import json

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC
from scipy.stats import ks_2samp
from sklearn.neighbors import NearestNeighbors

METHODS = ["smote", "simulant", "avatar"]


@pytest.fixture
def generate(synthwatch, tmp_path):
    def run(real, *options):
        real.to_csv(tmp_path / "real.csv", index=False)
        return synthwatch("generate", "--real", "real.csv", "--out", "out.csv", *options, cwd=tmp_path)

    return run


@pytest.fixture
def people():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "patient_id": [f"P{number}" for number in random.permutation(9000)[:200]],
            "age": random.integers(20, 90, 200),
            "weight": np.where(random.random(200) < 0.2, np.nan, random.normal(75, 12, 200).round(1)),
            "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 300, 200), "D"),
            "site": random.choice(["north, upper", "south"], 200),
        }
    )


def imbalanced(numbers, categories):
    """80 rows of the rare class and 6,000 of the other. Levels have unlike shares in the two."""
    random = np.random.default_rng(1)
    rare = np.arange(6080) < 80
    table = pd.DataFrame({f"x{i}": random.lognormal(i, 0.5, rare.size) for i in range(numbers)})
    for i in range(categories):
        levels = np.where(rare, random.choice(3, rare.size, p=[0.2, 0.3, 0.5]), random.choice(3, rare.size))
        table[f"c{i}"] = np.array(["a", "b", "c"])[levels]
    return table.assign(target=rare.astype(int))


@pytest.mark.parametrize(
    ("numbers", "categories", "peer"),
    [(3, 0, SMOTE(random_state=0)), (3, 2, SMOTENC([3, 4], random_state=0)), (0, 8, SMOTEN(random_state=0))],
)
def test_smote_agrees_with_imbalanced_learn(generate, tmp_path, numbers, categories, peer):
    real = imbalanced(numbers, categories)
    options = ["--target", "target", "--balance", "--unscaled", "--with-replacement", "--seed", 1]
    assert generate(real, "--method", "smote", *options).returncode == 0
    ours = pd.read_csv(tmp_path / "out.csv")
    theirs = peer.fit_resample(real.drop(columns="target"), real.target)[0][len(real) :]
    assert len(ours) == len(theirs)
    assert (ours.target == 1).all()
    measured = list(real.columns[:numbers])
    for column in measured:
        assert ks_2samp(ours[column], theirs[column]).pvalue > 0.001
    if measured:
        index = NearestNeighbors(n_neighbors=1).fit(real[real.target == 1][measured])
        distances = [index.kneighbors(rows[measured])[0].ravel() for rows in (ours, theirs)]
        assert ks_2samp(*distances).pvalue > 0.001
    for column in real.columns[numbers:-1]:
        shares = [rows[column].value_counts(normalize=True) for rows in (ours, theirs)]
        # The standard error of a difference is 0.009, and a tie between neighbours moves 1 seed in 80.
        assert shares[0].sub(shares[1], fill_value=0).abs().max() < 0.05


@pytest.mark.parametrize("method", METHODS)
def test_the_release_has_the_form_of_the_real_table(generate, people, tmp_path, method):
    finished = generate(people, "--method", method, "--rows", 450, "--links", "links.csv", "--seed", 1)
    assert "not anonymous" in finished.stdout
    release = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert list(release) == list(people)
    assert len(release) == 450
    assert not release.patient_id.isin(people.patient_id).any()
    assert release.age.str.fullmatch(r"\d\d").all()
    assert release.weight.dropna().str.fullmatch(r"\d+(\.\d)?").all()
    assert 0.1 < release.weight.isna().mean() < 0.3
    assert release.seen.str.fullmatch(r"2020-\d\d-\d\d").all()
    assert set(release.site) == set(people.site)
    assert (tmp_path / "links.csv").stat().st_mode & 0o077 == 0


def test_runs_differ_unless_a_seed_is_given(generate, people, tmp_path):
    def release(*options):
        generate(people, "--method", "smote", *options)
        return (tmp_path / "out.csv").read_text()

    assert release() != release()
    assert release("--seed", 0) == release("--seed", 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "gan"], "choose from"),
        (["--method", "smote", "--k", 200], "lower --k"),
        (["--method", "smote", "--target", "age"], "no classes"),
        (["--method", "smote", "--target", "site", "--k", 150], "too few"),
        (["--method", "smote", "--balance"], "--target"),
        (["--method", "smote", "--rows", 10**12], "at most"),
        (["--method", "avatar", "--noise", 0.1], "simulant only"),
        (["--method", "simulant", "--group", "age,height"], "--group"),
    ],
)
def test_bad_options_are_refused(generate, people, tmp_path, options, cause):
    finished = generate(people, *options)
    assert finished.returncode == 2
    assert cause in finished.stderr
    assert not (tmp_path / "out.csv").exists()


def test_the_vendors_release_passes_its_metrics_and_is_linked(synthwatch, public_data, tmp_path):
    folder = public_data / "releases" / "aids_avatar_0"
    finished = synthwatch(
        *[
            "audit",
            "--train",
            folder / "train.csv",
            "--synthetic",
            folder / "synthetic.csv",
            "--out",
            tmp_path,
        ],
        *["--method", "avatar", "--components", 5, "--links", "row-order", "--only", "linkage,distances"],
    )
    report = json.loads((tmp_path / "report.json").read_text())
    assert [finding["kind"] for finding in report["findings"]] == ["linkage"]
    assert report["linkage"]["attacks"]["assignment"]["rate"]["value"] > 0.2
    assert "and yet it leaks" in " ".join(finished.stdout.split())


def test_the_vendors_published_distance_metrics_are_reproduced(synthwatch, public_data, tmp_path):
    folder = public_data / "avatar_vendor"
    runs = pd.read_csv(folder / "aids_25_runs.csv", dtype=str)
    runs[runs.pop("iter") == "0"].to_csv(tmp_path / "release.csv", index=False)
    synthwatch(
        *[
            "audit",
            "--train",
            folder / "aids_real.csv",
            "--synthetic",
            tmp_path / "release.csv",
            "--out",
            tmp_path,
        ],
        *["--method", "avatar", "--components", 5, "--links", "row-order", "--only", "distances"],
        *["--ignore", "pidnum"],
    )
    metrics = json.loads((tmp_path / "report.json").read_text())["distances"]["metrics"]
    # One run of 2,139 rows has a standard error of 0.006.
    assert metrics["hidden_rate"]["value"] == pytest.approx(0.93, abs=0.015)
    assert metrics["local_cloaking"]["value"] == pytest.approx(11, abs=1)


@pytest.mark.parametrize("name", ["release.parquet", "Release.XLSX"])
def test_a_name_that_promises_another_format_is_refused(synthwatch, people, tmp_path, name):
    people.to_csv(tmp_path / "real.csv", index=False)
    finished = synthwatch("generate", "--real", "real.csv", "--method", "smote", "--out", name, cwd=tmp_path)
    assert finished.returncode == 2
    assert ".csv" in finished.stderr
    assert not (tmp_path / name).exists()
