import hashlib
import json
import subprocess
import sys
import uuid

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
import synthwatch
from synthwatch._files import read_with_extras

OPTIONS = {"only": ["checks", "membership", "utility"], "attacks": ["dcr", "gen_lra"]}


@pytest.fixture(scope="module")
def typed(tables):
    """Nullable, categorical and date columns, under a shuffled index."""

    def retype(frame):
        is_missing = frame.age % 7 == 0
        day = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.height_cm + frame.age, "D")
        return frame.assign(
            site=pd.Categorical(
                frame.site.mask(is_missing), ["west", "unused", "south", "north", "island", "east"]
            ),
            arm=frame.arm.astype("string").mask(frame.age % 5 == 0),
            systolic=frame.systolic.astype("Int16").mask(is_missing),
            smoker=frame.smoker.astype("boolean").mask(is_missing),
            event=frame.event.astype(bool),
            cholesterol=frame.cholesterol.astype("float32"),
            creatinine=frame.creatinine.astype("Float64").mask(is_missing),
            visit=day.mask(is_missing),
            seen=(day + pd.to_timedelta(frame.systolic, "min")).dt.tz_localize("Asia/Tokyo"),
            account=frame.severity + 10**17,
            ward=frame.severity.map("{:03}".format),
        ).sample(frac=1, random_state=1)

    return {role: retype(frame) for role, frame in tables.items()}


def in_chunks(frame):
    table = pa.table(frame)
    return pa.concat_tables([table[:50], table[50:]])


KINDS = {
    "pandas": lambda frame: frame,
    "pandas objects": lambda frame: frame.assign(cholesterol=frame.cholesterol.astype(str)).astype(object),
    "pandas on Arrow": lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_pandas,
    "Arrow": in_chunks,
    "Arrow batch": pa.record_batch,
    "Arrow from polars": lambda frame: pa.table(pl.from_pandas(frame)),
}


@pytest.fixture(scope="module")
def from_csv(typed, as_files, figures, tmp_path_factory):
    return figures(synthwatch.audit(**as_files(typed, tmp_path_factory.mktemp("typed")), **OPTIONS))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_frame_gives_the_result_of_its_csv_file(kind, typed, from_csv, figures):
    frames = {role: KINDS[kind](frame) for role, frame in typed.items()}
    assert figures(synthwatch.audit(**frames, **OPTIONS)) == from_csv


def test_kinds_can_be_mixed(typed, from_csv, figures, as_files, tmp_path):
    mixed = as_files(typed, tmp_path) | {
        "train": typed["train"],
        "synthetic": pl.from_pandas(typed["synthetic"]),
    }
    assert figures(synthwatch.audit(**mixed, **OPTIONS)) == from_csv


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame.to_numpy(),
        lambda frame: np.ma.masked_equal(frame.fillna(-1).to_numpy(), -1),
        lambda frame: frame.to_records(index=False),
        lambda frame: frame.to_dict("list"),
    ],
)
def test_arrays_stand_beside_frames(convert, tables, figures):
    frames = {role: frame.select_dtypes("number") for role, frame in tables.items()}
    arrays = frames | {role: convert(frames[role]) for role in ("train", "synthetic")}
    assert figures(synthwatch.audit(**arrays, **OPTIONS)) == figures(synthwatch.audit(**frames, **OPTIONS))


def test_an_index_is_not_a_column_and_a_named_one_is_noted(tables):
    named = {role: frame.rename_axis("patient") for role, frame in tables.items()}
    record = synthwatch.audit(**named, **OPTIONS).to_dict()["record"]
    assert [each["name"] for each in record["columns"] if each["used"]] == list(tables["train"].columns)
    assert any("index 'patient' is not attacked" in note for note in record["notes"])


@pytest.mark.parametrize("kind", ["pandas", "Arrow", "Parquet"])
def test_real_identifiers_in_the_index_are_found(kind, tables, tmp_path):
    def with_ids(role, source):
        frame = tables[role].set_axis([f"{source}-{row * 7919 % 10007}x" for row in range(len(tables[role]))])
        frame.to_parquet(tmp_path / role)
        return {"pandas": frame, "Arrow": pa.table(frame), "Parquet": tmp_path / role}[kind]

    report = synthwatch.audit(
        train=with_ids("train", "t"), holdout=with_ids("holdout", "h"), synthetic=with_ids("synthetic", "t")
    )
    assert "identifiers" in [finding["kind"] for finding in report.to_dict()["findings"]]


@pytest.mark.parametrize("kind", ["pandas", "polars", "Arrow"])
def test_a_generator_gets_the_users_own_types_and_values(kind, typed):
    frame = typed["train"].reset_index(drop=True)
    frame = frame.assign(stay=pd.to_timedelta(frame.age, "h"), digits=frame.age.astype(str), row=frame.index)
    if kind == "pandas":
        frame = frame.assign(
            band=pd.cut(frame.age, 3), born=frame.seen.dt.date, grade=pd.Categorical(frame.severity)
        )
    real = KINDS[kind](frame)
    given = []
    synthwatch.assess(real, lambda train: given.append(train) or train, repeats=1, only="checks")
    rows = np.asarray(given[0]["row"])
    if kind == "pandas":
        pd.testing.assert_frame_equal(given[0], real.take(rows).reset_index(drop=True))
    elif kind == "polars":
        assert given[0].schema == real.schema and given[0].equals(real[rows])
    else:
        assert given[0].schema.equals(real.schema) and given[0].to_pylist() == real.take(rows).to_pylist()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_release_is_of_the_real_tables_kind(typed, real):
    frame = typed["train"]
    assert synthwatch.generate(frame, "avatar", seed=1).dtypes.to_dict() == frame.dtypes.to_dict()
    assert synthwatch.generate(pl.from_pandas(frame), "avatar", seed=1).schema == pl.from_pandas(frame).schema
    array = real.select_dtypes("number").to_numpy()
    assert synthwatch.generate(array, "smote", rows=30, seed=1).shape == (30, array.shape[1])


def test_the_native_command_names_the_reader_to_install(real, command, tmp_path):
    real.to_parquet(tmp_path / "real.parquet")
    real.to_excel(tmp_path / "real.xlsx")
    assert "pip install pyarrow" in command("inspect", tmp_path / "real.parquet").stderr
    assert "pip install python-calamine" in command("inspect", tmp_path / "real.xlsx").stderr


@pytest.mark.parametrize("extension", ["parquet", "xlsx"])
def test_the_installed_command_reads_parquet_and_excel(extension, tables, figures, tmp_path):
    frames = {
        role: frame.assign(visit=pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.age, "D")).reset_index(
            drop=True
        )
        for role, frame in tables.items()
    }
    files = {role: tmp_path / f"{role}.{extension}" for role in frames}
    for role, frame in frames.items():
        frame.to_parquet(files[role]) if extension == "parquet" else frame.to_excel(files[role], index=False)
    arguments = [
        "audit",
        "--only",
        "checks,membership,utility",
        "--attacks",
        "dcr,gen_lra",
        "--out",
        tmp_path,
    ]
    arguments += [word for role, path in files.items() for word in (f"--{role}", path)]

    assert subprocess.run([sys.executable, "-m", "synthwatch", *arguments, "--quiet"]).returncode == 1
    from_files = figures(tmp_path / "report.json")
    from_frames = figures(synthwatch.audit(**frames, **OPTIONS))
    for key in ("verdict", "checks", "membership"):  # The other parts spell options as their caller does.
        assert from_files[key] == from_frames[key]
    inputs = synthwatch.audit(**files, **OPTIONS).to_dict()["record"]["inputs"]
    assert inputs[0]["sha256"] == hashlib.sha256(files["train"].read_bytes()).hexdigest()


def test_what_a_parquet_file_holds_beside_its_cells_is_kept_for_the_search(tmp_path):
    frame = pd.DataFrame(
        {"site": pd.Categorical(["a", "b"], ["a", "b", "Ann Lee"])}, [["p", "q"], ["Bo", "Cy"]]
    )
    table = pa.table(frame)
    # This is where pyarrow's newer versions put a frame's `attrs`.
    about_frame = table.schema.pandas_metadata | {"attributes": {"example": "Zoé Diaz"}}
    table = table.replace_schema_metadata({"pandas": json.dumps(about_frame), "note": "Di Eng"})
    pyarrow.parquet.write_table(table, tmp_path / "t.parquet")
    read = read_with_extras(tmp_path / "t.parquet")
    assert read.names() == ["site", "(row names)"]
    assert {"Ann Lee", "Bo", "Cy", "Zoé Diaz", "Di Eng"} <= set(read.left_out)


def test_parquets_uuid_and_json_columns_are_text(tmp_path):
    key = uuid.UUID(int=7)
    columns = {
        "key": pa.array([key.bytes, None], pa.uuid()),
        "more": pa.array([None, '{"a": 1}'], pa.json_()),
    }
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    read = read_with_extras(tmp_path / "t.parquet")
    assert [column.labels()[1] for column in read.columns] == [[str(key)], ['{"a": 1}']]


def test_what_a_workbook_holds_beside_its_table_is_kept_for_the_search(tmp_path):
    book = openpyxl.Workbook()
    for row in [["age", "site"], [31, "north"], [47, "south"]]:
        book.active.append(row)
    book.active["A2"].comment = openpyxl.comments.Comment("As for Ann & Bo", "me")
    book.active.oddFooter.center.text = "Cy Diaz"
    hidden = book.create_sheet("Source")
    hidden.append(["Di Eng", 52])
    hidden.sheet_state = "veryHidden"
    book.save(tmp_path / "t.xlsx")
    left_out = read_with_extras(tmp_path / "t.xlsx").left_out
    assert {"As for Ann & Bo", "&CCy Diaz", "Source", "Di Eng,52"} <= set(left_out)
    assert not {"north", "31"} & set(left_out)


def test_damaged_or_ambiguous_files_are_refused(real, tmp_path):
    (tmp_path / "a.parquet").write_bytes(b"PAR1 nothing PAR1")
    (tmp_path / "b.xlsx").write_bytes(b"PK\x03\x04 nothing")
    with pd.ExcelWriter(tmp_path / "c.xlsx") as book:
        for sheet in ("one", "two"):
            real[:5].to_excel(book, sheet_name=sheet)
    for name, message in [("a.parquet", "as Parquet"), ("b.xlsx", "as a workbook"), ("c.xlsx", "2 sheets")]:
        with pytest.raises(synthwatch.Error, match=message):
            synthwatch.split(tmp_path / name)


def test_numpy_is_enough_and_a_missing_reader_is_named(python, real, tmp_path):
    real.to_parquet(tmp_path / "real.parquet")
    printed = python(
        """
import sys
sys.modules.update(dict.fromkeys(["pandas", "polars", "pyarrow", "python_calamine", "IPython"]))
import synthwatch
train, holdout = synthwatch.split(synthwatch.simulate_trial(300))
report = synthwatch.audit(train=train, holdout=holdout, synthetic=train, only="checks")
print(type(train).__name__, report.verdict)
try:
    synthwatch.split("real.parquet")
except synthwatch.Error as error:
    print(error)
""",
        cwd=tmp_path,
    )
    assert "dict leak_found" in printed
    assert "pip install pyarrow" in printed
