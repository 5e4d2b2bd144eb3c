import pandas as pd
import synthwatch


def test_a_generator_that_writes_a_few_rows_is_not_recommended(tables):
    result = synthwatch.assess(
        tables["train"], lambda train: tables["synthetic"].head(3), repeats=1
    ).to_dict()
    assert result["recommended"] is None
    assert "only 3 rows from 100" in result["settings"][0]["repeats"][0]["error"]


def test_a_tolerated_leak_is_named_in_the_summary(tables):
    def leaky(train):
        return pd.concat([tables["holdout"].head(100), train.head(10)]).sample(frac=1, random_state=0)

    result = synthwatch.assess(tables["train"], leaky, repeats=1, tolerate=0.8).to_dict()
    assert result["recommended"] == "leaky"
    assert "it does leak" in result["summary"]


def test_simulant_does_not_pile_dates_up_at_the_ends(tables):
    real = tables["train"].assign(admitted=pd.date_range("2021-01-01", periods=200, freq="3D"))
    made = synthwatch.generate(real, method="simulant", seed=1)["admitted"]
    assert made.isin([real["admitted"].min(), real["admitted"].max()]).mean() < 0.1
