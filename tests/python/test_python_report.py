import datetime
import json

import pytest
import synthwatch

ABOUT = {"title": "Étude <12>", "author": "A. Jansen"}


def test_the_texts_come_from_a_dict_or_a_file(tables, tmp_path):
    (tmp_path / "about.json").write_text(json.dumps(ABOUT))
    for about in ABOUT, tmp_path / "about.json":
        report = synthwatch.audit(**tables, only="checks", about=about)
        assert report.to_dict()["record"]["about"] == ABOUT
        assert "Étude &lt;12&gt;" in report.to_html()


@pytest.mark.parametrize(
    "date", [datetime.date(2027, 1, 4), datetime.datetime.fromisoformat("2027-01-04T09:30")]
)
def test_the_date_may_be_a_date(tables, date):
    report = synthwatch.audit(**tables, only="checks", about={"date": date})
    assert report.to_dict()["record"]["about"] == {"date": "2027-01-04"}


@pytest.mark.parametrize(
    ("about", "error", "message"),
    [
        ({"study": "x"}, synthwatch.Error, "`about=`: unknown key 'study'"),
        ({"date": 2027}, synthwatch.Error, "'date' must be a text"),
        ("missing.json", synthwatch.Error, "cannot read missing.json"),
        (["title"], TypeError, "must be a dict"),
    ],
)
def test_bad_texts_are_refused(tables, about, error, message):
    with pytest.raises(error, match=message):
        synthwatch.audit(**tables, about=about)


def test_a_stored_report_is_drawn_again_with_new_texts(tables, tmp_path):
    first = synthwatch.audit(**tables, only="checks", about={"purpose": "Teaching"})
    first.save(tmp_path)
    assert synthwatch.report(tmp_path / "report.json").to_html() == first.to_html()
    again = synthwatch.report(tmp_path / "report.json", about=ABOUT, out=tmp_path / "signed")
    assert again.to_dict()["record"]["about"] == ABOUT
    assert (again.findings, again.advice) == (first.findings, first.advice)
    assert (tmp_path / "signed" / "report.html").read_text() == again.to_html()
    with pytest.raises(synthwatch.Error, match="would replace the input"):
        synthwatch.report(tmp_path / "report.json", about=ABOUT, out=tmp_path)


def test_an_assessment_keeps_its_texts(real, tmp_path):
    synthwatch.assess(real, method="smote", k=5, repeats=1, only="checks", about=ABOUT, out=tmp_path)
    again = synthwatch.report(tmp_path / "assess.json")
    assert isinstance(again, synthwatch.Assessment)
    assert again.to_dict()["record"]["about"] == ABOUT
