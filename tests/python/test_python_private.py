"""The private generator from Python."""

import json

import numpy as np
import pandas as pd
import pytest
import synthwatch

COLUMNS = {
    "age": {"type": "number", "min": 0, "max": 120},
    "sex": {"type": "category", "levels": ["f", "m"]},
    "ill": {"type": "category", "levels": [False, True]},
    "seen": {"type": "date", "min": "2020-01-01", "max": "2024-12-31"},
}


@pytest.fixture
def schema(tmp_path):
    path = tmp_path / "public.json"
    path.write_text(json.dumps({"columns": COLUMNS}))
    return path


@pytest.fixture
def patients():
    random = np.random.default_rng(0)
    age = random.integers(20, 90, 1200)
    seen = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 700, 1200), "D")
    return pd.DataFrame({"age": age, "sex": random.choice(["f", "m"], 1200), "ill": age > 60, "seen": seen})


def test_a_frame_keeps_its_structure_and_none_of_its_categories(patients, schema):
    patients.loc[0, "sex"] = "a secret level"
    with pytest.warns(UserWarning, match="`seed=` voids the guarantee"):
        release = synthwatch.generate(
            patients.astype({"sex": "category"}), "aim", epsilon=10, schema=schema, seed=1
        )
    assert not isinstance(release["sex"].dtype, pd.CategoricalDtype)
    assert set(release["sex"]) == {"f", "m"}
    assert ((release["age"] > 60) == release["ill"]).mean() > 0.93
    assert release["seen"].between("2020-12-01", "2023-01-31").mean() > 0.95


def test_an_audit_tests_the_epsilon_of_a_declared_private_generator(patients, schema):
    train, holdout = synthwatch.split(patients)
    with pytest.warns(UserWarning):
        release = synthwatch.generate(train, "aim", epsilon=3, schema=schema, seed=1)
    report = synthwatch.audit(
        train=train, holdout=holdout, synthetic=release, method="aim", epsilon=3
    ).to_dict()
    assert report["verdict"] == "no_leak_found"
    assert (report["epsilon"]["claimed_epsilon"], report["epsilon"]["refuted"]) == (3, False)
    assert report["record"]["generator"] == "AIM, epsilon = 3, delta = 1e-09"


def test_assess_has_a_setting_for_each_epsilon(patients, schema):
    result = synthwatch.assess(patients, method="aim", epsilon=[10, 0.5], schema=schema, repeats=1).to_dict()
    assert [setting["name"] for setting in result["settings"]] == ["aim, epsilon = 0.5", "aim, epsilon = 10"]
    strict, loose = result["settings"]
    assert strict["verdict"] == "no_leak_found" and strict["utility"] < loose["utility"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "aim"}, "needs `epsilon=`"),
        ({"method": "aim", "epsilon": 0}, "at least 0.001"),
        ({"method": "aim", "epsilon": 1, "k": 5}, "aim"),
        ({"method": "aim", "epsilon": 1, "schema": None}, "public domain"),
        ({"method": "smote", "epsilon": 1}, "for aim only"),
    ],
)
@pytest.mark.parametrize("function", [synthwatch.generate, synthwatch.assess])
def test_settings_that_give_no_guarantee_are_refused(patients, schema, function, options, message):
    with pytest.raises(synthwatch.Error, match=message):
        function(patients, **{"schema": schema} | options)
