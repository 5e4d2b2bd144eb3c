"""Persons with several rows, in one table or in linked ones."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "bench"))
from cohorts import KEY, hospital, joined, only, persons_in, read_public, rekeyed, shifted, written


@pytest.fixture(scope="module")
def samples():
    """Three samples of 150 patients with their visits and laboratory results."""
    tables = hospital(450, np.random.default_rng(1))
    tables = {name: tables[name] for name in ("patients", "visits", "labs")}
    return [only(tables, KEY, persons_in(tables, KEY)[part::3]) for part in range(3)]


@pytest.fixture
def audit(synthwatch, tmp_path_factory):
    def run(train, holdout, release, *options):
        folder = tmp_path_factory.mktemp("audit")
        roles = {"train": train, "holdout": holdout, "synthetic": release}
        paths = {
            role: part if isinstance(part, Path) else written(part, folder / role)
            for role, part in roles.items()
        }
        words = [word for role, path in paths.items() for word in (f"--{role}", path)]
        finished = synthwatch("audit", *words, *options, "--out", folder, "--records", folder / "records.csv")
        if finished.returncode != 2:
            finished.report = json.loads((folder / "report.json").read_text())
            finished.records = pd.read_csv(folder / "records.csv")
            finished.page = (folder / "report.html").read_text()
        return finished

    return run


def disguised(tables, key=KEY):
    random = np.random.default_rng(2)
    return rekeyed(shifted(tables, key, random), key, random)


def relationship(parent, parent_key, child, child_key):
    return {
        "parent_table_name": parent,
        "parent_primary_key": parent_key,
        "child_table_name": child,
        "child_foreign_key": child_key,
    }


def schema_file(folder, **document):
    (folder / "metadata.json").write_text(json.dumps(document))
    return folder / "metadata.json"


def test_other_persons_are_cleared_and_counted_as_persons(audit, samples):
    done = audit(*samples[:2], disguised(samples[2]), "--by", KEY)
    assert (done.returncode, done.report["unit"]) == (0, "person"), done.stdout
    assert (done.report["membership"]["members"], done.report["membership"]["non_members"]) == (150, 150)
    train = done.report["record"]["inputs"][0]
    assert (train["persons"], train["rows"]) == (150, sum(map(len, samples[0].values())))
    assert "150 persons" in done.stdout
    assert "150 persons" in done.page


def test_persons_with_new_keys_and_shifted_dates_are_found_and_have_a_record_each(audit, samples):
    done = audit(*samples[:2], disguised(samples[0]), "--by", KEY)
    assert done.returncode == 1
    assert all((finding["people"] or 0) <= 150 for finding in done.report["findings"])
    assert done.report["membership"]["attacks"]["matching"]["auc"]["value"] > 0.95
    assert len(done.records) == 300
    members = done.records[done.records.table == "train"]
    keys = [
        samples[0][table][KEY].iloc[row - 1]
        for table, row in zip(members.linked_table, members.row, strict=True)
    ]
    assert set(keys) == set(samples[0]["patients"][KEY])


@pytest.mark.parametrize("real", [150, 8])
def test_intervals_alone_give_persons_away_in_whatever_order_the_rows_come(audit, samples, real):
    train, holdout, fresh = ({"visits": part["visits"][[KEY, "date", "systolic"]]} for part in samples)
    mixed = joined(
        only(train, KEY, persons_in(train, KEY)[:real]), only(fresh, KEY, persons_in(fresh, KEY)[real:])
    )
    release = disguised(mixed)["visits"].sample(frac=1, random_state=0)
    if real == 150:
        release["systolic"] = np.random.default_rng(0).permutation(release.systolic)
    done = audit(train, holdout, {"visits": release}, "--by", KEY)
    assert done.returncode == 1, done.stdout
    assert any("date" in finding["columns"] for finding in done.report["findings"])


def test_a_history_that_is_kept_in_one_table_is_named_and_nothing_is_left_without_it(audit, samples):
    train, holdout, fresh = samples
    keys = dict(zip(persons_in(train, KEY), persons_in(fresh, KEY), strict=True))
    labs = train["labs"].assign(**{KEY: train["labs"][KEY].map(keys)})
    report = audit(train, holdout, disguised(fresh | {"labs": labs}), "--by", KEY).report
    largest, what_if = report["findings"][0], report["what_if"]
    assert largest["mechanism"] == "history"
    assert set(largest["columns"][:3]) == {"labs.date", "labs.glucose", "labs.creatinine"}
    assert what_if["as_it_is"]["auc"]["low"] > 0.8
    assert what_if["without"]["auc"]["low"] < 0.5


def with_grandchildren(tables):
    """The results hang on the visits, the patients' key is `id`, and the wards are a lookup table."""
    visits = tables["visits"].assign(id=tables["visits"].index + 10**6)
    first_visit = visits.groupby(KEY).id.first()
    labs = tables["labs"].assign(visit=tables["labs"][KEY].map(first_visit)).dropna().drop(columns=KEY)
    wards = pd.DataFrame({"ward": [f"ward {i}" for i in range(8)], "floor": range(8)})
    return {
        "patients": tables["patients"].rename(columns={KEY: "id"}),
        "visits": visits,
        "labs": labs,
        "wards": wards,
    }


LINKS = [
    relationship("patients", "id", "visits", KEY),
    relationship("visits", "id", "labs", "visit"),
    relationship("wards", "ward", "visits", "ward"),
]


@pytest.mark.parametrize("by", [KEY, "id"])
def test_split_follows_the_relationships_down_to_grandchildren(synthwatch, samples, tmp_path, by):
    real = with_grandchildren(joined(*samples[:2]))
    schema = schema_file(tmp_path, relationships=LINKS)
    done = synthwatch(
        "split", "--real", written(real, tmp_path / "real"), "--schema", schema, "--by", by, "--out", tmp_path
    )
    assert (done.returncode, done.stderr) == (0, "")
    sides = [
        {name: pd.read_csv(tmp_path / side / f"{name}.csv") for name in real} for side in ("train", "holdout")
    ]
    for side in sides:
        assert len(side["patients"]) == 150
        assert side["visits"][KEY].isin(side["patients"].id).all()
        assert side["labs"].visit.isin(side["visits"].id).all()
        assert len(side["wards"]) == 8
    assert sum(len(side["labs"]) for side in sides) == len(real["labs"])


def test_a_leak_in_a_grandchild_is_named_and_needs_no_person_column(audit, samples, tmp_path):
    train, holdout, fresh = (with_grandchildren(part) for part in samples)
    for part in (train, holdout, fresh):
        del part["wards"]
    schema = schema_file(tmp_path, relationships=LINKS)
    assert audit(train, holdout, fresh, "--schema", schema).returncode == 0
    copied = train["labs"].assign(visit=np.resize(fresh["labs"].visit, len(train["labs"])))
    done = audit(train, holdout, fresh | {"labs": copied}, "--schema", schema)
    assert done.returncode == 1
    assert (
        "In the table 'labs'" in done.report["findings"][0]["message"] + done.report["findings"][1]["message"]
    )


def test_a_table_without_a_link_is_refused_until_it_is_called_a_lookup_table(audit, samples):
    wards = {"wards": pd.DataFrame({"ward": ["a", "b"], "floor": [1, 2]})}
    parts = [part | wards for part in (*samples[:2], disguised(samples[2]))]
    refused = audit(*parts, "--by", KEY)
    assert refused.returncode == 2
    assert "wards.csv has no column 'patient_id'" in refused.stderr
    done = audit(*parts, "--by", KEY, "--ignore", "wards")
    assert done.returncode == 0
    assert "does not cover wards" in done.report["summary"]


def test_a_table_that_the_release_withholds_is_noted_and_an_extra_one_stops_the_pass(audit, samples):
    release = disguised(samples[2])
    labs = release.pop("labs")
    done = audit(*samples[:2], release, "--by", KEY)
    assert done.returncode == 0
    assert "lacks the table 'labs'" in done.stdout
    assert audit(*samples[:2], release | {"results": labs}, "--by", KEY).returncode == 3


def test_real_keys_are_found_in_any_file_of_the_release(audit, samples, tmp_path):
    folder = written(disguised(samples[2]), tmp_path / "release")
    (folder / "mapping.json").write_text(json.dumps(dict(enumerate(samples[0]["patients"][KEY].tolist()))))
    done = audit(*samples[:2], folder, "--by", KEY)
    assert [finding["kind"] for finding in done.report["findings"]] == ["identifiers"]


def test_orphans_and_one_person_with_very_many_rows_are_audited(audit, samples):
    train = dict(samples[0])
    many = (
        train["labs"]
        .sample(20_000, replace=True, random_state=0)
        .assign(**{KEY: train["patients"][KEY].iloc[0]})
    )
    orphans = train["labs"].head(2).assign(**{KEY: ""})
    train["labs"] = pd.concat([train["labs"].iloc[2:], many, orphans])
    done = audit(train, samples[1], disguised(samples[0]), "--by", KEY)
    assert done.returncode == 1
    assert done.report["record"]["inputs"][0]["persons"] == 152
    assert "2 rows whose 'patient_id' leads to no person" in " ".join(done.report["record"]["notes"])


def test_many_copied_rows_of_one_person_are_a_leak(audit, samples):
    random = np.random.default_rng(3)
    train, holdout, fresh = ({"labs": part["labs"]} for part in samples)
    many = (
        train["labs"].sample(6000, replace=True, random_state=0).assign(**{KEY: train["labs"][KEY].iloc[0]})
    )
    many = many.assign(
        glucose=random.permutation(many.glucose), creatinine=random.permutation(many.creatinine)
    )
    release = rekeyed(joined(fresh, {"labs": many.head(600)}), KEY, random)
    done = audit(joined(train, {"labs": many}), holdout, release, "--by", KEY)
    assert done.returncode == 1
    assert "copies" in [finding["kind"] for finding in done.report["findings"]]


def test_keys_that_are_spelled_otherwise_in_one_table_are_refused(synthwatch, samples, tmp_path):
    real = samples[0] | {
        "labs": samples[0]["labs"].assign(**{KEY: lambda labs: "P-" + labs[KEY].astype(str)})
    }
    done = synthwatch("split", "--real", written(real, tmp_path / "real"), "--by", KEY, "--out", tmp_path)
    assert done.returncode == 2
    assert "labs.csv: its values of 'patient_id' are in no other table" in done.stderr


def test_new_columns_in_a_lookup_table_stop_the_pass(audit, samples, tmp_path):
    train, holdout, fresh = (with_grandchildren(part) for part in samples)
    schema = schema_file(tmp_path, relationships=LINKS)
    assert audit(train, holdout, fresh, "--schema", schema).returncode == 0
    fresh["wards"] = fresh["wards"].assign(weight=train["patients"].weight.to_numpy()[:8])
    assert audit(train, holdout, fresh, "--schema", schema).returncode == 3


def test_the_default_split_of_a_trial_is_fit(synthwatch, audit, public_data, tmp_path):
    synthwatch("split", "--real", public_data / "linked" / "trial", "--by", "USUBJID", "--out", tmp_path)
    done = audit(
        tmp_path / "train", tmp_path / "holdout", tmp_path / "train", "--by", "USUBJID", "--only", "checks"
    )
    assert done.report["checks"]["holdout"]["is_fit"]


@pytest.mark.parametrize(("key", "named"), [(KEY, KEY), ("x", "x"), (None, "weight")])
def test_a_forgotten_person_column_is_noticed_by_split_and_clears_nothing(
    synthwatch, audit, samples, tmp_path, key, named
):
    def flat(tables):
        frame = tables["visits"].merge(tables["patients"])
        return {"visits": frame.rename(columns={KEY: key}) if key else frame.drop(columns=KEY)}

    real = written(flat(joined(*samples[:2])), tmp_path / "real")
    assert f"'{named}'" in synthwatch("split", "--real", real, "--out", tmp_path).stderr
    done = audit(tmp_path / "train.csv", tmp_path / "holdout.csv", flat(samples[2]))
    assert done.returncode == 3
    assert f"'{named}'" in done.report["findings"][0]["message"]
    assert "--by" in done.report["findings"][0]["message"]


def test_no_public_table_with_one_row_a_person_is_said_to_have_several(synthwatch, public_data, tmp_path):
    for table in sorted((public_data / "tables").glob("*.csv")):
        assert synthwatch("split", "--real", table, "--out", tmp_path).stderr == "", table.name


def test_split_warns_of_a_side_that_is_too_small(synthwatch, samples, tmp_path):
    done = synthwatch(
        "split", "--real", written(samples[0], tmp_path / "real"), "--by", KEY, "--out", tmp_path
    )
    assert done.returncode == 0
    assert "only 75 persons" in done.stderr


def test_a_sequence_key_acts_as_the_person_column(audit, samples, tmp_path):
    schema = schema_file(tmp_path, tables={"visits": {"sequence_key": KEY, "columns": {}}})
    done = audit(*({"visits": part["visits"]} for part in samples), "--schema", schema)
    assert (done.returncode, done.report["unit"]) == (0, "person")


def test_a_true_claim_for_each_row_is_refuted_only_as_one_for_each_person(audit):
    random = np.random.default_rng(0)
    cells = np.repeat(random.integers(0, 3600, 600), 8)
    real = pd.DataFrame({"pid": np.repeat(np.arange(600), 8) * 7919, "x": cells // 60, "y": cells % 60})
    counts = np.bincount(cells[:2400], minlength=3600) + random.laplace(0, 1, 3600)
    made = np.repeat(np.arange(3600), np.where(counts > 3, counts, 0).round().astype(int))
    parts = [
        {"t": frame} for frame in (real[:2400], real[2400:], pd.DataFrame({"x": made // 60, "y": made % 60}))
    ]
    claims = {
        unit: audit(*parts, "--by", "pid", "--claimed-epsilon", 1, "--claimed-unit", unit).report
        for unit in ("person", "row")
    }
    assert [claims[unit]["epsilon"]["refuted"] for unit in claims] == [True, False]
    assert any("for each person is refuted" in finding["message"] for finding in claims["person"]["findings"])
    # The claim is true, and still the release shows who was in the table.
    assert claims["row"]["verdict"] == "leak_found"


def test_inspect_writes_a_schema_of_linked_tables_that_audit_reads(synthwatch, audit, samples, tmp_path):
    done = synthwatch(
        "inspect", written(samples[0], tmp_path / "real"), "--by", KEY, "--out", tmp_path / "schema.json"
    )
    assert "visits.systolic" in done.stdout
    schema = json.loads((tmp_path / "schema.json").read_text())
    schema["tables"]["visits"]["columns"]["systolic"]["type"] = "ignored"
    report = audit(
        *samples, "--by", KEY, "--schema", schema_file(tmp_path, **schema), "--only", "checks"
    ).report
    assert {column["name"]: column["used"] for column in report["record"]["columns"]}[
        "visits.systolic"
    ] is False


def test_assess_hands_a_command_folders(synthwatch, samples, tmp_path):
    real = written(joined(*samples[:2]), tmp_path / "real")
    copy = "cp -r {train}/. {out}"
    done = synthwatch(
        "assess", "--real", real, "--by", KEY, "--command", copy, "--repeats", 1, "--out", tmp_path
    )
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "assess.json").read_text())["settings"][0]["verdict"] == "leak_found"
    assert synthwatch("assess", "--real", real, "--by", KEY).returncode == 2


@pytest.mark.parametrize("tables", [["sv"], ["ae", "dm", "ds", "ex", "mh", "sv"]])
def test_a_trial_in_which_a_fifth_of_the_subjects_are_real_is_accused(audit, public_data, tables):
    real, key = read_public("trial")
    real = {name: real[name] for name in tables}
    persons = np.random.default_rng(0).permutation(persons_in(real, key))
    release = only(real, key, np.concatenate([persons[0::3][:20], persons[2::3][20:]]))
    done = audit(
        only(real, key, persons[0::3]), only(real, key, persons[1::3]), disguised(release, key), "--by", key
    )
    assert done.returncode == 1
