"""Real people in the parts of a file that are no cells. The release's rows are all fresh."""

from people import personal_details

from leak_kinds.scene import Scene, kind


def write_release(scene: Scene, above: str = "", below: str = "") -> None:
    path = scene.paths["synthetic"] = scene.folder / "release.csv"
    path.write_text(above + scene.release.to_csv(index=False) + below)


@kind
def rows_in_the_footer(scene: Scene) -> None:
    """Real rows below the table, with another separator."""
    write_release(scene, below=scene.victims.to_csv(index=False, header=False, sep=";"))


@kind
def numbers_in_comments(scene: Scene) -> None:
    """Real rows' measurements in comment lines above the header."""
    lines = scene.victims[scene.measured].to_csv(index=False, header=False, sep=" ").splitlines()
    write_release(scene, above="".join(f"# {line}\n" for line in lines))


@kind
def phones_in_the_title(scene: Scene) -> None:
    """Real phone numbers in a title line."""
    scene.add_columns(lambda rows: personal_details(rows, scene.random)[["phone"]])
    write_release(scene, above="Checked against " + " or ".join(scene.victims["phone"]) + "\n")
