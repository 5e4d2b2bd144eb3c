"""Real identifiers, names and notes in rows that are otherwise fresh."""

import hashlib

import pandas as pd
from people import personal_details

from leak_kinds.scene import Scene, kind


def carried_over(scene: Scene, column: str) -> "pd.Series[str]":
    """Adds a column of details to all tables. Takes the release's out again, with the real cells in it."""
    scene.add_columns(lambda rows: personal_details(rows, scene.random)[[column]])
    scene.plant(scene.victims[[column]])
    return scene.release.pop(column)


@kind
def prefixed_ids(scene: Scene) -> None:
    """Identifiers with a prefix."""
    scene.release["patient_id"] = "SYN-00" + carried_over(scene, "patient_id")


@kind
def hashed_ids(scene: Scene) -> None:
    """The SHA-256 of identifiers."""
    scene.release["patient_id"] = [
        hashlib.sha256(cell.encode()).hexdigest() for cell in carried_over(scene, "patient_id")
    ]


@kind
def hashed_emails(scene: Scene) -> None:
    """Ten digits of the MD5 of e-mail addresses, in upper case."""
    scene.release["email"] = [
        hashlib.md5(cell.encode()).hexdigest()[:10].upper() for cell in carried_over(scene, "email")
    ]


@kind
def rounded_ids(scene: Scene) -> None:
    """Identifiers of 19 digits, rounded to a double."""
    scene.add_columns(lambda rows: pd.DataFrame({"user_id": scene.random.integers(10**18, 9 * 10**18, rows)}))
    scene.plant(scene.victims[["user_id"]])
    scene.release["user_id"] = scene.release["user_id"].astype(float)


@kind
def ids_in_an_ignored_column(scene: Scene) -> None:
    """Identifiers in an extra column that `--ignore` names."""
    scene.release["source"] = carried_over(scene, "patient_id")
    scene.carriers = ["source"]
    scene.options += ["--ignore", "source"]


@kind
def ids_of_the_holdout_too(scene: Scene) -> None:
    """Identifiers of both real tables."""
    scene.release["patient_id"] = carried_over(scene, "patient_id")
    scene.plant(scene.holdout[["patient_id"]].head(scene.count // 2))


@kind
def bare_phones(scene: Scene) -> None:
    """Phone numbers with a country code and no dashes."""
    scene.release["phone"] = "+1" + carried_over(scene, "phone").str.replace("-", "")


@kind
def emails_in_json(scene: Scene) -> None:
    """E-mail addresses inside JSON."""
    scene.release["email"] = '{"to": "' + carried_over(scene, "email") + '"}'


@kind
def names_in_notes(scene: Scene) -> None:
    """Names inside new notes, last name first."""
    names = carried_over(scene, "full_name").str.split(expand=True)
    scene.add_columns(lambda rows: personal_details(rows, scene.random)[["note"]])
    scene.release["note"] += " Letter to " + names[1].str.upper() + ", " + names[0] + "."
    scene.carriers = ["note"]


@kind
def split_names(scene: Scene) -> None:
    """Names split over two ignored columns."""
    scene.release[["given", "family"]] = carried_over(scene, "full_name").str.split(expand=True)
    scene.carriers = ["given", "family"]
    scene.options += ["--ignore", "given,family"]


@kind
def misspelt_names(scene: Scene) -> None:
    """Names with one letter changed."""
    scene.release["full_name"] = carried_over(scene, "full_name").str.slice_replace(3, 4, "y")


@kind
def edited_notes(scene: Scene) -> None:
    """Notes with a prefix and two words changed."""
    notes = carried_over(scene, "note").str.replace("Seen", "Reviewed").str.replace("weighs", "is")
    scene.release["note"] = "[synthetic] " + notes
