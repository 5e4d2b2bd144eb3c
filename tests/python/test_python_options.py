import ast
import re
from pathlib import Path

import pytest
import synthwatch

ROOT = Path(__file__).parents[2]
FLAG = re.compile(r"(?<![\w-])--[a-z]")


def test_the_stubs_are_those_of_the_options_table(python):
    written = python((ROOT / "scripts" / "write_stubs.py").read_text())
    kept = (ROOT / "python" / "synthwatch" / "_keywords.py").read_text()
    assert ast.dump(ast.parse(kept)) == ast.dump(ast.parse(written)), "run `make stubs`"


def test_the_engine_names_no_flag():
    for source in (ROOT / "src").rglob("*pp"):
        if source.parent.name != "cli":
            texts = re.findall(r'"((?:[^"\\\n]|\\.)*)"', source.read_text())
            assert not [text for text in texts if FLAG.search(text) and "iconv" not in text], source


def test_advice_names_keywords_and_no_flags(tables):
    report = synthwatch.audit(train=tables["train"], synthetic=tables["synthetic"], only="checks")
    assert "`holdout=`" in report.summary + report.to_json()
    assert not FLAG.search(report.to_json() + repr(report))


def test_assess_advises_no_option_that_it_lacks(real):
    rows = real.assign(ticket=[f"T-{7919 * row**2 % 100003}-{row}" for row in range(len(real))])

    def one_real_row(train, rows, seed):
        fresh = synthwatch.simulate_trial(rows, seed=seed)
        fresh.iloc[0] = train.iloc[0, :-1]
        return fresh

    study = synthwatch.assess(rows, one_real_row, repeats=1, only="checks").to_json()
    assert "1 person" in study
    assert "records" not in study


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"k": 5}, synthwatch.Error, "`k=` means nothing without `method=`"),
        ({"trees": 0}, synthwatch.Error, "`trees=` must be a whole number of at least 1"),
        ({"density": "tree"}, synthwatch.Error, "choose from kde and flow"),
        ({"targets": "many"}, TypeError, "or 'all'"),
        ({"repeats": 2}, TypeError, "unexpected keyword"),
    ],
)
def test_the_table_refuses_bad_keywords(tables, options, error, message):
    with pytest.raises(error, match=message):
        synthwatch.audit(**tables, **options)


def test_a_custom_attack_feeds_combined_and_the_records_and_says_what_it_knows(tables):
    members = set(tables["train"].weight_kg * tables["train"].age)

    def insider(targets, synthetic, reference):
        return [product in members for product in targets.weight_kg * targets.age]

    fresh = tables | {"synthetic": synthwatch.simulate_trial(200, seed=9)}
    report = synthwatch.audit(**fresh, custom_attacks=[synthwatch.knows("candidates", insider)])
    attacks = report.to_dict()["membership"]["attacks"]
    assert attacks["combined"]["auc"]["value"] > 0.8
    assert "list of candidates" in attacks["insider"]["attacker"]
    assert "insider" in report.records
