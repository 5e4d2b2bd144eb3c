"""Opens report.html in one headless Chromium, as its readers would: on a desktop, on a phone and on paper."""

import csv
import hashlib
import json
import random
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

AWKWARD_NAMES = ["<script>alert(1)</script>", "<img src=x.png>", 'âge & "v1"', "{{title}}", "unbroken" * 15]
HEADLINES = {
    "leaking": "Leak found: do not share this release",
    "clean": "No leak found",
    "tolerated": "Leak found, within the tolerated 50%",
    "inconclusive": "Inconclusive: do not share this release yet",
    "wide": "Leak found: do not share this release",
}
A4_TEXT_WIDTH = 687  # 182 mm in CSS pixels
LETTER_TEXT_HEIGHT = 950  # 251.4 mm
ABOUT_KEYS = ["title", "author", "date", "recipient", "purpose", "generator"]
# The text of a plot that lies outside the plot's own box.
STRAY_LABELS = """() => [...document.querySelectorAll('figure > svg text')].filter(text => {
  const box = text.getBoundingClientRect(), plot = text.ownerSVGElement.getBoundingClientRect();
  return box.left < plot.left - 2 || box.right > plot.right + 2;
}).map(text => text.textContent)"""


def write_table(path, names, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([names, *rows])


def people(generator, columns):
    """Each value is too long to be on a page by chance."""
    return [
        [f"p{generator.getrandbits(40)}@example.org"]
        + [f"{generator.uniform(1e4, 9e4):.3f}" for _ in range(columns - 1)]
        for _ in range(110)
    ]


@pytest.fixture(scope="module")
def audits(synthwatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    generator = random.Random(0)
    for prefix, columns in ("", 6), ("wide_", 200):
        names = ["email", *AWKWARD_NAMES, *(f"laboratory_result_at_visit_{i}" for i in range(columns - 6))]
        train, holdout, fresh = (people(generator, columns) for _ in range(3))
        copy = generator.sample(train, len(train))
        tables = {
            "train": train,
            "holdout": holdout,
            "fresh": fresh,
            "copy": copy,
            "few": fresh[10:] + copy[:10],
        }
        for name, rows in tables.items():
            write_table(folder / f"{prefix}{name}.csv", names, rows)
    real = "--train train.csv --holdout holdout.csv"
    for name, (arguments, status) in {
        "leaking": (f"{real} --synthetic copy.csv", 1),
        "clean": (f"{real} --synthetic fresh.csv", 0),
        "tolerated": (f"{real} --synthetic few.csv --tolerate 0.5", 0),
        "inconclusive": ("--train train.csv --synthetic fresh.csv", 3),
        "wide": (
            "--train wide_train.csv --holdout wide_holdout.csv --synthetic wide_copy.csv --attacks dcr",
            1,
        ),
    }.items():
        run = synthwatch("audit", *arguments.split(), "--out", name, cwd=folder)
        assert run.returncode == status, run.stdout + run.stderr
    return folder


@pytest.fixture(scope="module")
def tab():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page(offline=True)


@pytest.fixture
def opened(tab, audits):
    def open_report(name, width=1280, media="screen", file="report.html"):
        tab.emulate_media(media=media)
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto((audits / name / file).as_uri())
        return tab

    return open_report


@pytest.mark.parametrize("name", HEADLINES)
def test_the_first_screen_gives_the_verdict_the_people_and_the_next_steps(opened, name):
    page = opened(name)
    assert page.inner_text(".banner h2") == HEADLINES[name]
    first_step = page.locator(".steps li").first.bounding_box()
    assert first_step["y"] + first_step["height"] < 800
    counts = re.findall(
        r"(?:all|of the) 110 people|\d+ (?:members|people|persons)", page.inner_text("#front")
    )
    assert len(counts) == (name != "inconclusive")
    text = page.text_content("body")
    assert "release alone" not in text
    assert not re.search(r"anonym(?!eter)|\bnan\b|\binf\b", text, re.IGNORECASE)


@pytest.mark.parametrize("name", ["leaking", "wide"])
@pytest.mark.parametrize(("width", "media"), [(360, "screen"), (1280, "screen"), (A4_TEXT_WIDTH, "print")])
def test_nothing_runs_off_the_screen_or_the_paper(opened, name, width, media):
    page = opened(name, width, media)
    page.eval_on_selector_all("details", "all => all.forEach(folded => folded.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("figure").count() >= 10
    assert page.evaluate(STRAY_LABELS) == []


def test_column_names_stay_text(opened):
    page = opened("leaking")
    assert page.locator("script, img, link, iframe, object").count() == 0
    assert page.locator("#record .column").all_text_contents() == AWKWARD_NAMES
    assert set(AWKWARD_NAMES) <= set(page.locator("#inference tbody th").all_text_contents())


def test_the_policy_would_stop_a_script(opened):
    ran = opened("clean").evaluate("""() => {
      document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}));
      return window.ran === true;
    }""")
    assert not ran


def test_the_page_holds_no_real_value(audits):
    page = (audits / "leaking" / "report.html").read_text(encoding="utf-8")
    with (audits / "train.csv").open(encoding="utf-8") as file:
        values = [value for row in list(csv.reader(file))[1:] for value in row]
    assert len(values) == 660
    assert [value for value in values if value.rstrip("0") in page] == []


def test_the_page_gives_the_findings_and_the_record_of_the_json(opened, audits):
    report = json.loads((audits / "leaking" / "report.json").read_text(encoding="utf-8"))
    page = opened("leaking")
    messages = [finding["message"].replace("`", "") for finding in report["findings"]]
    assert sorted(page.locator(".finding h4 + p").all_text_contents()) == sorted(messages)
    record = page.text_content("#record")
    assert hashlib.sha256((audits / "copy.csv").read_bytes()).hexdigest() in record
    assert report["record"]["command"] in record
    assert "whoever ran the audit" not in record
    assert "whoever ran the audit" in opened("tolerated").text_content("#record")


def printed(page, paper):
    pdf = page.pdf(format=paper)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    return text.split("\f")[:-1]


def assert_page_one_is_one_sheet(page):
    for paper in "A4", "Letter":
        first, second, *_ = printed(page, paper)
        assert first.count("Signature") == 2
        assert second.startswith("Annex")


@pytest.mark.parametrize("name", ["leaking", "inconclusive"])
def test_page_one_is_one_sheet(opened, name):
    assert_page_one_is_one_sheet(opened(name, media="print"))


@pytest.mark.parametrize(("name", "most_pages"), [("clean", 4), ("wide", 14)])
def test_the_annex_stays_short(opened, name, most_pages):
    assert len(printed(opened(name, media="print"), "A4")) <= most_pages


@pytest.fixture
def crowded(synthwatch, opened, audits):
    """Opens the leaking report with texts of about `length` characters wherever a text can grow."""

    def open_crowded(word, length):
        def text(share=1.0):
            return (word * length)[: int(share * length) + 1]

        report = json.loads((audits / "leaking" / "report.json").read_text(encoding="utf-8"))
        columns = [f"{text(0.1)}{i}" for i in range(30)]
        for finding, mechanism in zip(report["findings"], ["reused_values", "few_columns"] * 9, strict=False):
            finding |= {"mechanism": mechanism, "columns": columns}
        left = {"size": {"value": 0.5, "low": 0.4, "high": 0.6}}
        report["what_if"] = {"columns": columns, "as_it_is": left, "without": left, "coarsened": left}
        report["limits"] = [text(0.5)] * (length // 50)
        record = report["record"]
        record["about"] = {key: text(0.3 if key in ("author", "date") else 1) for key in ABOUT_KEYS}
        if length > 50:
            record["inputs"].append(record["inputs"][0] | {"role": "reference"})
            tables = {f"table_{i}": f"{i:064x}" for i in range(40)}
            for table in record["inputs"]:
                table |= {"source": text(), "persons": 1234567, "rows": 123456789, "tables": tables}
        (audits / "crowded.json").write_text(json.dumps(report))
        run = synthwatch("report", "crowded.json", "--out", "crowded", cwd=audits)
        assert run.returncode == 0, run.stderr
        return opened("crowded", A4_TEXT_WIDTH, "print")

    return open_crowded


@pytest.mark.parametrize("word", ["a study of outcomes ", "WOMEN_AND_MEN ", "患者"])
def test_page_one_fits_at_every_length_of_text(crowded, word):
    for length in 0, 20, 45, 60, 120, 300:
        front = crowded(word, length).locator("#front")
        assert front.bounding_box()["height"] <= LETTER_TEXT_HEIGHT, length


def test_what_a_crowded_page_one_cuts_is_in_the_annex(crowded):
    page = crowded("a study of outcomes ", 3000)
    assert_page_one_is_one_sheet(page)
    assert "(in full in the annex)" in page.inner_text(".about")
    assert "clear nothing" in page.inner_text(".answers")
    assert "a study of outcomes " * 150 in page.text_content("#in-full")
    lines = "".join(f"{i:064x}\n" for i in range(40))
    assert hashlib.sha256(lines.encode()).hexdigest() in page.inner_text(".files")


def test_the_users_texts_stay_text(synthwatch, opened, audits):
    texts = dict(zip(ABOUT_KEYS, [*AWKWARD_NAMES[:4], "`code` --flag", "</title></dd>"], strict=True))
    (audits / "about.json").write_text(json.dumps(texts))
    synthwatch("report", "clean/report.json", "--about", "about.json", "--out", "signed", cwd=audits)
    page = opened("signed")
    assert page.locator("script, img, .about code").count() == 0
    assert page.title() == texts["title"]
    assert set(page.locator("#front h1, .about dd").all_text_contents()) == set(texts.values())


def test_an_assessed_release_has_the_same_sheet_to_sign(synthwatch, opened, audits):
    for name in "real", "made":
        generator = random.Random(name)
        write_table(
            audits / f"{name}.csv", "abc", [[generator.randrange(50) for _ in "abc"] for _ in range(240)]
        )
    (audits / "study.json").write_text('{"recipient": "The registry"}')
    options = ["--repeats", 1, "--release", "release.csv", "--about", "study.json", "--out", "assessed"]
    run = synthwatch(
        "assess",
        "--real",
        "real.csv",
        "--command",
        f"sh -c 'cp $0 $1' {audits}/made.csv {{out}} {{train}}",
        *options,
        cwd=audits,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    page = opened("assessed", media="print", file="assess.html")
    assert_page_one_is_one_sheet(page)
    assert hashlib.sha256((audits / "release.csv").read_bytes()).hexdigest() in page.inner_text(".files")
    assert "release.csv" in page.inner_text(".files")
    assert "The registry" in page.inner_text(".about")
