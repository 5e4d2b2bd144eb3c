import pytest
import synthwatch


@pytest.fixture(scope="module")
def clinic():
    return synthwatch.simulate_clinic(240, seed=1)


@pytest.fixture(scope="module")
def linked(clinic):
    train, holdout = synthwatch.split(clinic, by="patient_id")
    return {"train": train, "holdout": holdout, "synthetic": synthwatch.simulate_clinic(120, seed=2)}


def test_split_keeps_a_person_on_one_side_in_every_frame(clinic, linked):
    train, holdout = linked["train"], linked["holdout"]
    assert set(train["visits"].patient_id) == set(train["patients"].patient_id)
    assert set(train["patients"].patient_id).isdisjoint(holdout["visits"].patient_id)
    assert train["visits"].equals(clinic["visits"].loc[train["visits"].index])


def test_split_warns_of_a_forgotten_person_column(clinic):
    with pytest.warns(UserWarning, match="'patient_id'.*`by=`"):
        synthwatch.split(clinic["visits"])


def test_dicts_of_frames_give_the_result_of_folders(linked, as_files, tmp_path):
    for role, tables in linked.items():
        as_files(tables, tmp_path / role)
    from_frames = synthwatch.audit(**linked, by="patient_id").to_dict()
    from_folders = synthwatch.audit(**{role: tmp_path / role for role in linked}, by="patient_id").to_dict()
    assert from_frames["verdict"] == "no_leak_found"
    assert from_frames["membership"] == from_folders["membership"]


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_custom_attack_sees_who_owns_a_row(linked, is_flat):
    tables = {role: part["visits"] if is_flat else part for role, part in linked.items()}
    totals = set(linked["train"]["visits"].groupby("patient_id").systolic.agg(tuple))

    def insider(targets, synthetic, reference):
        visits = targets if is_flat else targets["visits"]
        return visits.groupby("patient_id").systolic.agg(tuple).isin(totals)

    report = synthwatch.audit(
        **tables, by="patient_id", custom_attacks=[insider], only="membership", attacks="dcr"
    )
    assert report.to_dict()["membership"]["attacks"]["insider"]["auc"]["value"] > 0.99


def test_assess_gives_a_function_linked_frames_and_a_number_of_persons(clinic):
    def renumber(train, rows):
        assert len(train["patients"]) == rows
        return {name: frame.assign(patient_id=frame.patient_id * 3 + 1) for name, frame in train.items()}

    study = synthwatch.assess(clinic, renumber, by="patient_id", repeats=1)
    assert (study.failures, study.settings[0]["verdict"]) == ([], "leak_found")
