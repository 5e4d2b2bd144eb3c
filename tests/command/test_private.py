"""From a draft of the domain to a private release."""

import csv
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
    assert "not for aim" in synthwatch(*generate, "--links", tmp_path / "links.csv").stderr
    seeded = synthwatch(*generate, "--seed", 1).stdout
    assert "voids the guarantee" in seeded and "differentially private" not in seeded
    assert "epsilon = 3 and delta = 1e-06" in synthwatch(*generate, "--delta", 1e-6).stdout
    assert out.read_text().splitlines()[0] == ",".join(header)
