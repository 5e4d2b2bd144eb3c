"""From a draft of the domain to a private release, and the test of its claim."""

import csv
import json
import random


def test_a_confirmed_draft_of_200_columns_gives_a_release_with_a_guarantee(synthwatch, tmp_path):
    real, schema, out = tmp_path / "real.csv", tmp_path / "public.json", tmp_path / "release.csv"
    draw = random.Random(0).randrange
    header = [f"x{column}" for column in range(200)]
    with real.open("w") as file:
        csv.writer(file).writerows([header, *([draw(3) for _ in header] for _ in range(300))])
    assert synthwatch("inspect", real, "--domain", "--out", schema).returncode == 0
    assert schema.stat().st_mode & 0o077 == 0

    generate = (
        "generate",
        "--real",
        real,
        "--method",
        "aim",
        "--epsilon",
        3,
        "--schema",
        schema,
        "--out",
        out,
    )
    refused = synthwatch(*generate)
    assert (refused.returncode, out.exists()) == (2, False)
    assert "taken from the data" in refused.stderr

    schema.write_text(schema.read_text().replace(',"from_data":true', ""))
    confirmed = schema.read_text()
    assert synthwatch("inspect", real, "--domain", "--out", schema).returncode == 2
    assert schema.read_text() == confirmed
    assert "not for aim" in synthwatch(*generate, "--links", tmp_path / "links.csv").stderr
    seeded = synthwatch(*generate, "--seed", 1).stdout
    assert "voids the guarantee" in seeded and "differentially private" not in seeded
    assert "epsilon = 3 and delta = 1e-06" in synthwatch(*generate, "--delta", 1e-6).stdout
    assert out.read_text().splitlines()[0] == ",".join(header)


def test_a_repeated_record_number_is_refused_under_any_name(synthwatch, tmp_path):
    real, schema = tmp_path / "real.csv", tmp_path / "public.json"
    columns = {"Fallnr": {"type": "identifier"}, "x": {"type": "number", "min": 0, "max": 9}}
    schema.write_text(json.dumps({"format": 1, "columns": columns}))
    options = ("--real", real, "--schema", schema, "--method", "aim", "--epsilon", 1)

    real.write_text("Fallnr,x\n" + "".join(f"F{row % 180},{row % 7}\n" for row in range(200)))
    assert "several rows" in synthwatch("generate", *options, "--out", tmp_path / "out.csv").stderr
    real.write_text("Fallnr,x\n" + "".join(f"F{row},{row % 7}\n" for row in range(200)))
    assert synthwatch("generate", *options, "--out", tmp_path / "out.csv").returncode == 0
    assert (
        "written as CSV"
        in synthwatch("assess", *options, "--release", tmp_path / "out.xlsx", "--out", tmp_path / "o").stderr
    )


def test_the_direct_game_spares_the_true_epsilon_and_refutes_half_the_noise(synthwatch, tmp_path):
    # With one column, the whole budget goes to the count that the outlier changes.
    real, schema = tmp_path / "real.csv", tmp_path / "public.json"
    real.write_text("sex\n" + "f\nm\nm\n" * 100)
    schema.write_text('{"columns": {"sex": {"type": "category", "levels": ["f", "m"]}}}')
    # At this delta, epsilon = 17.7 is four times the rho of epsilon = 8, and so half its noise.
    settings = (
        "--method",
        "aim",
        "--epsilon",
        "8,17.7",
        "--schema",
        schema,
        "--repeats",
        1,
        "--only",
        "checks",
    )
    claim = ("--claimed-epsilon", 8, "--claimed-delta", 1e-9, "--game-runs", 4000)
    synthwatch("assess", "--real", real, *settings, *claim, "--out", tmp_path / "out")
    result = json.loads((tmp_path / "out" / "assess.json").read_text())
    honest, faulty = (setting["epsilon"] for setting in result["settings"])
    assert not honest["refuted"] and honest["lower_bound"] > 2
    assert faulty["refuted"]
