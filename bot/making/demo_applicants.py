"""The demo lender's past applications: a seeded simulation in which causes come before effects.

docs/demo.md draws the graph and gives the figures that it aims at.
"""

import numpy as np
import pandas as pd

from bot.arrays import Floats
from bot.models.base import sigmoid
from bot.product.arithmetic import emi

NO_HISTORY = -1
INTEREST_RATE = 16

# Share of applicants, income against a salaried worker's, and the underwriter's view in log-odds.
_WORK = pd.DataFrame(
    {"share": [0.56, 0.12, 0.21, 0.11], "pay": [1.0, 1.15, 1.05, 0.65], "favour": [0.0, 0.5, -1.0, -1.4]},
    index=["salaried", "government", "self_employed", "contract"],
)

# In the order that the chat asks for them.
_COLUMNS = [
    "age", "employment", "months_in_job", "monthly_income", "co_applicant_income", "existing_emi", "savings",
    "cibil_score", "card_utilisation", "late_payments", "enquiries", "loan_amount", "tenure_months",
    "approved",
]  # fmt: skip

Columns = dict[str, Floats]


def simulate(count: int, *, seed: int) -> pd.DataFrame:
    """Applications with the demo's input fields, and `approved`: an underwriter's verdict on each."""
    random = np.random.default_rng(seed)
    work = _WORK.iloc[random.choice(len(_WORK), count, p=_WORK["share"])]
    # Never recorded: care with money, which shows in savings, cards, lateness and enquiries alike.
    care = random.normal(size=count)
    person = _livelihood(random, work["pay"].to_numpy())
    person |= _finances(random, person, care)
    person |= _credit_record(random, person, care)
    person |= _request(random, person)
    approved = random.random(count) < sigmoid(_underwriting(person) + work["favour"].to_numpy())
    return pd.DataFrame({"employment": work.index.to_numpy(), **person, "approved": approved})[_COLUMNS]


def _rounded(values: Floats, step: float, low: float, high: float) -> Floats:
    return np.clip(np.round(values / step) * step, low, high)


def _livelihood(random: np.random.Generator, pay: Floats) -> Columns:
    count = len(pay)
    age = _rounded(19 + random.gamma(3.2, 4.8, count), 1, 18, 70)
    working_months = 12 * (age - 17)
    months_in_job = np.floor(working_months * random.beta(1.3, 3.6, count))
    experience = 0.45 * np.log(np.minimum(age, 50) / 33) + 0.06 * np.log((months_in_job + 6) / 42)
    income = 42_000 * pay * np.exp(experience + random.normal(0, 0.55, count))
    return {
        "age": age,
        "months_in_job": months_in_job,
        "monthly_income": _rounded(income, 500, 8_000, 900_000),
    }


def _finances(random: np.random.Generator, person: Columns, care: Floats) -> Columns:
    count, income = len(care), person["monthly_income"]
    has_partner = random.random(count) < np.where(person["age"] < 27, 0.12, 0.26)
    partner_income = _rounded(income * random.lognormal(-0.5, 0.45, count), 500, 8_000, 500_000)
    has_borrowed = random.random(count) > np.where(person["age"] < 26, 0.3, 0.06)
    has_loans = has_borrowed & (random.random(count) < sigmoid(0.3 - 0.4 * care))
    has_card = has_borrowed & (random.random(count) < sigmoid(0.8 + np.log(income / 40_000)))
    months_saved = np.exp(0.6 + 0.5 * care + 0.03 * (person["age"] - 33) + random.normal(0, 0.9, count))
    card_use = 105 * sigmoid(-0.5 - 0.8 * care + random.normal(0, 0.9, count))
    return {
        "co_applicant_income": has_partner * partner_income,
        "existing_emi": has_loans * _rounded(income * random.beta(2.2, 10, count), 100, 500, 400_000),
        "savings": _rounded(np.maximum(months_saved - 0.3, 0) * income, 1_000, 0, 20_000_000),
        "card_utilisation": has_card * np.round(card_use),
        "cibil_score": np.where(has_borrowed, 0.0, NO_HISTORY),
    }


def _credit_record(random: np.random.Generator, person: Columns, care: Floats) -> Columns:
    has_borrowed = person["cibil_score"] != NO_HISTORY
    strain = person["existing_emi"] / person["monthly_income"] + person["card_utilisation"] / 200
    late = has_borrowed * np.minimum(random.poisson(np.exp(-1.9 - 0.8 * care + 1.4 * strain)), 12)
    enquiries = np.minimum(random.poisson(np.exp(0.1 - 0.35 * care + 0.6 * strain)), 15)
    score = (
        752
        + 14 * care
        + 0.8 * np.minimum(person["age"] - 33, 15)
        - 26 * np.minimum(late, 6)
        - 5 * enquiries
        - 0.5 * np.maximum(person["card_utilisation"] - 30, 0)
        + random.normal(0, 30, len(care))
    )
    return {
        "late_payments": late.astype(float),
        "enquiries": enquiries.astype(float),
        "cibil_score": np.where(has_borrowed, _rounded(score, 1, 300, 900), NO_HISTORY),
    }


def _request(random: np.random.Generator, person: Columns) -> Columns:
    household = person["monthly_income"] + person["co_applicant_income"]
    months_of_income = random.lognormal(1.8, 0.65, len(household))
    tenure = 12 * (1.1 + 1.15 * np.log(months_of_income) + random.normal(0, 1, len(household)))
    return {
        "loan_amount": _rounded(household * months_of_income, 10_000, 20_000, 5_000_000),
        "tenure_months": _rounded(tenure, 12, 12, 84),
    }


def _underwriting(person: Columns) -> Floats:
    """The log-odds of a yes, before the type of work is weighed."""
    payments = person["existing_emi"] + emi(person["loan_amount"], INTEREST_RATE, person["tenure_months"])
    foir = 100 * payments / (person["monthly_income"] + person["co_applicant_income"])
    score = person["cibil_score"]
    # Having no history is weighed like a fair score, and not like a bad one.
    score = np.where(score == NO_HISTORY, 695, np.minimum(score, 810))
    weak_score = np.maximum(700 - score, 0)
    return (
        2.75
        + 0.016 * (score - 740)
        - 0.025 * weak_score
        # A heavy burden counts for more against someone whose record is already weak.
        - (0.045 + 0.0004 * np.minimum(weak_score, 80)) * np.clip(foir - 35, 0, 60)
        - 0.012 * np.maximum(person["card_utilisation"] - 30, 0)
        - 0.4 * np.minimum(person["late_payments"], 6)
        - 0.16 * np.clip(person["enquiries"] - 1, 0, 8)
        + 2.2 * np.log(np.minimum(person["monthly_income"], 36_000) / 36_000)
        + 0.3 * np.log(np.clip(person["monthly_income"], 36_000, 150_000) / 36_000)
        + 0.5 * np.log((np.minimum(person["savings"], 300_000) + 5_000) / 45_000)
        + 0.6 * np.log((np.minimum(person["months_in_job"], 48) + 3) / 23)
        - 0.15 * np.log(person["loan_amount"] / 300_000)
    )
