import re

import numpy as np
import pandas as pd
import pytest

from bot.making.knowledge import concepts, phrasebooks
from bot.making.observe import observe
from bot.making.recognise import is_identifier, protected_trait, recognise

RANDOM = np.random.default_rng(0)
MONEY = RANDOM.lognormal(10, 0.5, 300).round()
PERCENT = RANDOM.uniform(5, 80, 300)
COUNT = RANDOM.poisson(1.5, 300).astype(float)
MONTHS = RANDOM.choice([12.0, 24, 36, 60], 300)
YEARS = RANDOM.integers(0, 20, 300).astype(float)
SCORE = RANDOM.integers(550, 850, 300).astype(float)


@pytest.mark.parametrize(
    ("name", "values", "concept", "unit"),
    [
        ("annual_inc", MONEY, "income", "money"),
        ("AMT_INCOME_TOTAL", MONEY, "income", "money"),
        ("Net Monthly Salary (INR)", MONEY, "income", "money"),
        ("applicant_income_000s", MONEY, "income", "money"),
        ("coapplicantincome", MONEY, "co_applicant_income", "money"),
        ("loan_amnt", MONEY, "loan_amount", "money"),
        ("AMT_CREDIT", MONEY, "loan_amount", "money"),
        ("ReqLoanAmt", MONEY, "loan_amount", "money"),
        ("Existing_EMIs", MONEY, "existing_emi", "money"),
        ("bank_asset_value", MONEY, "savings", "money"),
        ("revol_bal", MONEY, "card_balance", "money"),
        ("LIMIT_BAL", MONEY, "credit_limit", "money"),
        ("dti", PERCENT, "debt_to_income", "percent"),
        ("FOIR %", PERCENT, "debt_to_income", "percent"),
        ("DebtToIncomeRatio", PERCENT / 100, "debt_to_income", "ratio"),
        ("RevolvingUtilizationOfUnsecuredLines", PERCENT / 100, "card_use", "ratio"),
        ("NetFractionRevolvingBurden", PERCENT, "card_use", "percent"),
        ("loan_percent_income", PERCENT / 100, "loan_to_income", "ratio"),
        ("loan_to_value_ratio", PERCENT, "loan_to_value", "percent"),
        ("NumberOfTime30-59DaysPastDueNotWorse", COUNT, "late_payments", "count"),
        ("delinq_2yrs", COUNT, "late_payments", "count"),
        ("inq_last_6mths", COUNT, "enquiries", "count"),
        ("enq_L6m", COUNT, "enquiries", "count"),
        ("no_of_dependents", COUNT, "dependants", "count"),
        ("mths_since_last_delinq", MONTHS, "since_late_payment", "months"),
        ("MSinceMostRecentDelq", MONTHS, "since_late_payment", "months"),
        ("Tenor", MONTHS, "tenure", "months"),
        ("MonthsEmployed", MONTHS, "time_in_job", "months"),
        ("person_emp_length", YEARS, "time_in_job", "years"),
        ("cb_person_cred_hist_length", YEARS, "history_length", "years"),
        ("CIBIL", SCORE, "cibil_score", "points"),
        ("fico_range_low", SCORE, "credit_score", "points"),
    ],
)
def test_usual_columns(name, values, concept, unit):
    found = recognise(name, values, ())
    assert (found.concept.key, found.keys["unit"]) == (concept, unit)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income_tax", MONEY),
        ("loan_amount_repaid", MONEY),
        ("total_loans", YEARS),
        ("DAYS_EMPLOYED", -MONEY),
        ("income", RANDOM.normal(size=300)),
        ("savings", COUNT),
        ("age", COUNT),
        ("loan_term", YEARS),
        ("credit_score", PERCENT / 100),
        ("x17", MONEY),
    ],
)
def test_when_unsure_nothing_is_recognised(name, values):
    assert recognise(name, values, ()) is None


@pytest.mark.parametrize(
    ("name", "values", "trait"),
    [
        ("CODE_GENDER", (), "sex"),
        ("derived_ethnicity", (), "race"),
        ("co_applicant_race_1", (), "race"),
        ("is_white", (), "race"),
        ("MARRIAGE", (), "marital status"),
        ("NAME_FAMILY_STATUS", ("Married", "Single / not married"), "marital status"),
        ("v1", ("M", "F"), "sex"),
        ("Category", ("General", "OBC", "SC", "ST"), "caste"),
        ("group", ("Hindu", "Muslim"), "religion"),
        ("foreign_worker", ("yes", "no"), "nationality"),
        ("white_collar", (), None),
        ("essex", (), None),
        ("dwelling", ("single family", "flat"), None),
        ("age", (), None),
    ],
)
def test_protected_traits(name, values, trait):
    assert protected_trait(name, values) == trait


def test_identifiers():
    assert all(map(is_identifier, ["SK_ID_CURR", "Mobile No", "PAN", "Unnamed: 0", "zip_code"]))
    assert not any(map(is_identifier, ["total_accounts", "paid", "mobile_bill", "company"]))


def _inferred(**columns):
    return {
        each.column.name: each.column.inferred
        for each in observe(pd.DataFrame(columns), columns, declared={}, known={})
    }


def test_words_carry_what_the_heading_says():
    found = _inferred(annual_inc=MONEY, inq_last_6mths=COUNT, late_30_59_days=COUNT)
    assert found["annual_inc"]["label"] == {
        "en": "yearly income",
        "hinglish": "saalana income",
        "hindi": "सालाना आमदनी",
    }
    assert found["inq_last_6mths"]["question"]["hinglish"].startswith("Pichhle 6 mahino mein aapne")
    assert found["late_30_59_days"]["question"]["en"] == "How many of your payments were 30 to 59 days late?"


def test_two_columns_never_share_a_label_or_a_role():
    gross, net = _inferred(GrossIncome=MONEY, NetIncome=MONEY).values()
    assert (gross["label"], net["label"]) == ({"en": "gross income"}, {"en": "net income"})
    assert (gross.get("role"), net.get("role")) == ("income", None)


@pytest.mark.parametrize("concept", concepts(), ids=lambda concept: concept.key)
def test_every_concept_is_worded_alike_in_every_language(concept):
    entries = {code: book["concepts"][concept.key] for code, book in phrasebooks().items()}
    english = entries["en"]
    assert english.keys() >= {"label", "question", *(["step"] if concept.action else [])}
    assert entries["hinglish"].keys() == english.keys()
    assert entries["hindi"].keys() == english.keys() & {"label", "statement", "step", "caution"}
    for entry in entries.values():
        for kind in entry.keys() - {"synonyms"}:
            assert set(re.findall(r"\{\w+\}", entry[kind])) == set(re.findall(r"\{\w+\}", english[kind]))
