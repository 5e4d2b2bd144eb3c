"""Runs the examples of README.md and docs/, each page in a folder of its own, and checks their links.

A page's `python` blocks run as one script. In its shell blocks, each line that starts with `synthwatch` runs,
unless it is a synopsis or starts a program of the user's. A wrong file or column name fails it.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
import synthwatch

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [text for language, text in found if language in languages]


def commands(page):
    indented = re.findall(r"\n\n((?: {4}.*\n)+)", page.read_text())
    text = "".join(blocks(page, "", "sh", "bash", "shell", "console") + indented).replace("\\\n", " ")
    lines = re.findall(r"^ *(?:\$ )?(?:build/)?synthwatch ([a-z-].*)", text, re.MULTILINE)
    for line in lines:
        if not re.search(r"\.\.\.|…|\[--|--command", line):
            words = shlex.split(line, comments=True)
            yield words[
                : min([words.index(end) for end in ("&&", "||", "|", ">") if end in words], default=None)
            ]


@pytest.fixture
def folder(real, tables, as_files, command, tmp_path):
    as_files(
        tables | {"real": real, "trial": real, "patients": real, "release": tables["synthetic"]}, tmp_path
    )
    as_files({"reference": synthwatch.simulate_trial(200, seed=3)}, tmp_path)
    as_files(tables, tmp_path / "releases" / "trial_noise")
    # The patients are simulated, so the bounds of their columns may be taken for public.
    command("inspect", "real.csv", "--domain", "--out", "public.json", cwd=tmp_path, check=True)
    schema = json.loads((tmp_path / "public.json").read_text())
    for column in schema["columns"].values():
        column.pop("from_data", None)
    (tmp_path / "public.json").write_text(json.dumps(schema))
    (tmp_path / "about.json").write_text(blocks(ROOT / "docs" / "guide.md", "json")[0])
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, folder, python, request):
    code = "\n".join(blocks(page, "python"))
    if "scheduler.json" in code:
        shutil.copy(request.getfixturevalue("cluster").file, folder)
    python(code, cwd=folder)


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))], ids=lambda page: page.name)
def test_shell_examples_run(page, folder, command):
    for words in commands(page):
        finished = command(*words, cwd=folder, timeout=120)
        assert finished.returncode in (0, 1, 3), f"synthwatch {shlex.join(words)}\n{finished.stderr}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
