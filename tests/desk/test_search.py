from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import bot
from bot.desk import tally
from bot.desk.desk import Desk
from bot.desk.entries import Origin
from bot.desk.lookup import Lookup
from bot.desk.record import Record
from bot.desk.sample import write_sample
from bot.errors import KyunError
from bot.narrate.blocks import as_text
from tests.desk.cases import open_desk, write


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "cases.csv"
    write_sample(path, 300)
    return open_desk(path)


@pytest.fixture(scope="module")
def frame(sample, demo):
    frame = pd.read_csv(sample.origin.file)
    return frame.assign(p=[bot.decide(demo, row).probability for row in frame.to_dict("records")])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("007", [2, 3]),
        ("7", [3, 2]),
        ("a31", [4]),
        ("a 003", [4, 5]),
        ("MANGO", [2]),
        ("lych test", [4]),
        ("twice", [7, 8]),
        ("[/]", [9]),
        ("nobody", []),
        ("Row 7", [7]),
        ("7" + " " * 300 + "7", []),
        ("errors", [6]),
        ("duplicates", [7, 8]),
        ("not reproduced", [4, 5]),
        ("denied", [2, 4, 7, 9]),
        ("not approved fig", [7]),
    ],
)
def test_a_search_puts_the_surest_match_first(desk, text, rows):
    assert [desk.cases[index].row for index in desk.search(text).indices] == rows
    assert not desk.record.path.exists()


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("income under 30k", "monthly_income < 30000"),
        ("Income<=30,000", "monthly_income <= 30000"),
        ("income not more than 30k", "monthly_income <= 30000"),
        ("income 30k se zyada nahi", "monthly_income <= 30000"),
        ("30 hazar se kam income wale reject", "monthly_income < 30000 and decision == 'denied'"),
        ("आय 30 हज़ार से कम", "monthly_income < 30000"),
        ("income above 6 LPA", "monthly_income > 50000"),
        ("income over 20k and under 30k", "20000 < monthly_income < 30000"),
        ("income 30k se kam cibil 700 se upar", "monthly_income < 30000 and cibil_score > 700"),
        ("income above 30k not salaried", "monthly_income > 30000 and employment != 'salaried'"),
        ("cibil under 650", "0 < cibil_score < 650"),
        ("cibil 700+", "cibil_score >= 700"),
        ("no history", "cibil_score == -1"),
        ("cibil -1", "cibil_score == -1"),
        ("umar 25 se 35 ke beech", "25 <= age <= 35"),
        ("loan over 5 lakh, tenure under 3 years", "loan_amount > 500000 and tenure_months < 36"),
        ("salaried or government", "employment in ['salaried', 'government']"),
        ("no late payments", "late_payments == 0"),
        ("2 or more late payments", "late_payments >= 2"),
        ("near the cut-off", "0.45 <= p <= 0.55"),
        ("cut-off ke paas reject", "0.45 <= p <= 0.55 and decision == 'denied'"),
        ("show me all approved cases with enquiries = 3", "decision == 'approved' and enquiries == 3"),
    ],
)
def test_a_filter_selects_what_it_says(sample, frame, text, meaning):
    expected = frame.query(meaning).index.tolist()
    assert expected
    assert sample.search(text).indices.tolist() == expected


@pytest.mark.parametrize(
    "text", ["under 30k", "denied height above 5", "income under 30k or cibil under 650"]
)
def test_words_that_were_not_understood_are_never_dropped(sample, text):
    found = sample.search(text)
    assert len(found.indices) == 0
    assert "Nothing matches" in as_text(sample.summary(sample.narrator("en"), found, None))


def test_a_name_comes_before_a_filter_and_with_no_ids_a_number_is_a_row(tmp_path, denied):
    rows = [{"name": name, **denied} for name in ("Test Salaried", "Test Other")]
    desk = open_desk(write(tmp_path / "cases.csv", rows))
    assert [desk.search(text).indices.tolist() for text in ("salaried", "3")] == [[0], [1]]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("guarantor", "guarantor == 'Yes'"),
        ("guarantor = no", "guarantor == 'No'"),
        ("guarantor no pets", "guarantor == 'Yes' and pets == 0"),
        ("without guarantor, pets above 1", "guarantor == 'No' and pets > 1"),
    ],
)
def test_a_lenders_own_yes_or_no_feature_goes_by_its_name(tmp_path, text, meaning):
    frame = pd.DataFrame({"guarantor": ["Yes", "No"] * 15, "pets": [0, 1, 2, 3, 4] * 6})
    coded = make_column_transformer((OneHotEncoder(), ["guarantor"]), remainder="passthrough")
    model = make_pipeline(coded, LogisticRegression()).fit(frame, frame.pets < 2)
    product = bot.from_estimator(model, frame, good=True)
    file = write(tmp_path / "cases.csv", frame.to_dict("records"))
    desk = Desk(Origin(product, None, file), Record(tmp_path / "record.sqlite"))
    assert desk.search(text).indices.tolist() == frame.query(meaning).index.tolist()


def test_the_commonest_reasons_are_those_of_the_explanations(sample, frame, demo):
    chosen = frame.query("monthly_income < 25000 and decision == 'denied'").to_dict("records")
    reports = [bot.explain(demo, row).to_dict() for row in chosen]
    reproduced = [report for report in reports if not report["approved"]]
    expected = Counter(name for report in reproduced for name in {r["feature"] for r in report["reasons"]})
    selection = sample.search("income under 25k")
    found = sample.tallier.tally(selection.indices)
    assert len(reproduced) < len(reports)
    assert (dict(found.commonest), found.counted) == (expected, len(reproduced))
    assert "sample" not in as_text(sample.summary(sample.narrator("en"), selection, found))


def test_a_sample_says_so_and_is_always_the_same(sample, monkeypatch):
    monkeypatch.setattr(tally, "_SAMPLE", 20)
    selection = sample.search("denied")
    first, second = (tally.Tallier(sample.cases).tally(selection.indices) for _ in range(2))
    assert first == second
    assert f"random sample of 20 of {first.denials}" in as_text(
        sample.summary(sample.narrator("en"), selection, first)
    )
    assert sample.tallier.tally(selection.indices, is_wanted=lambda: False) is None


def test_sample_cases_replace_no_file(sample):
    with pytest.raises(KyunError, match=r"new \.csv file"):
        write_sample(sample.origin.file, 5)


WORDS = "income cibil age foir under over se kam not nahi or and between 30k 1e9 -1 0 2.5 % < >= = , - + 2020"


@settings(max_examples=300)
@given(st.text(max_size=30) | st.lists(st.sampled_from([*WORDS.split(), "denied", "salaried"])).map(" ".join))
@example("income under " + "9" * 280)
def test_any_text_gives_distinct_cases_and_a_summary(sample, text):
    found = sample.search(text)
    assert len(np.unique(found.indices)) == len(found.indices)
    assert "of 300 cases" in as_text(sample.summary(sample.narrator("en"), found, None))


@given(st.lists(st.from_regex(r"[aA]?-?[0-2]{1,3}", fullmatch=True), min_size=1, unique=True), st.data())
def test_an_id_typed_whole_comes_first(ids, data):
    wanted = data.draw(st.sampled_from(ids))
    assert ids[Lookup(ids, [None] * len(ids)).find(wanted)[0]] == wanted
