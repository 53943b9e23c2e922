"""A slice of benchmarks/soak.py, and proof that its checker notices each kind of fault."""

from dataclasses import replace
from random import Random

import pytest

import bot
from benchmarks.soaking.cases import Case
from benchmarks.soaking.checks import Checker, narrative
from benchmarks.soaking.terms import Terms
from benchmarks.soaking.trial import Lender, try_lender
from tests import zoo


def soak(lender, count):
    random = Random(0)
    outcomes = try_lender(lender.with_random_terms(random), count, random)
    assert [(outcome.faults, outcome.case) for outcome in outcomes if outcome.faults] == []
    assert any(outcome.plans for outcome in outcomes)


def test_awkward_applicants_on_the_demo(demo):
    soak(Lender.trained(demo), 100)


@pytest.mark.parametrize("family", zoo.FAMILIES)
def test_awkward_applicants_against_the_original_model(family):
    soak(Lender.imported(zoo.pipeline(family), zoo.table_for(family), zoo.SPEC), 20)


def faults(product, person, answer, *, locked=(), limits=None):
    case = Case(person, list(locked), limits or {}, None, [])
    checker = Checker(Terms.of(product), lambda other: bot.decide(product, other).probability, case)
    return " ".join(checker.explanation(answer))


def moved(**actions):
    return lambda answer: answer["recourse"]["plans"][0].update(actions=actions, changes=actions)


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda answer: answer.update(probability=answer["probability"] + 1e-5), "probability is off"),
        (lambda answer: answer.update(approved=True), "decision is wrong"),
        (lambda answer: answer.update(failed_rules=[]), "failed rules are wrong"),
        (lambda answer: answer["shap"]["values"].update(age=0.01), "SHAP sum is off"),
        (lambda answer: answer["reasons"].append({"feature": "age", "rule": None}), "not adverse"),
        (lambda answer: answer["recourse"]["plans"][0].update(cost=0.1), "cost is off"),
        (lambda answer: answer["recourse"]["plans"][0]["changes"].update(employment="government"), "reaches"),
        (lambda answer: answer["offer"].update(changes={}), "offer is denied"),
        (moved(loan_amount=590_000), "plan is denied"),
        (moved(loan_amount=200_001), "breaks a step"),
        (moved(monthly_income=100_000), "breaks a step"),
        (moved(loan_amount=200_000, tenure_months=60, card_utilisation=5, savings=50_000), "max_changes"),
        (moved(loan_amount=50_000), "breaks a requirement"),
    ],
)
def test_the_checker_notices_a_spoilt_answer(demo, denied, spoil, fault):
    answer = bot.explain(demo, denied).to_dict()
    assert not faults(demo, denied, answer)
    spoil(answer)
    assert fault in faults(demo, denied, answer)


def test_the_checker_notices_a_broken_lock_or_limit(demo, denied):
    answer = bot.explain(demo, denied).to_dict()
    assert "breaks a lock" in faults(demo, denied, answer, locked=["foir"])
    assert "breaks a limit" in faults(demo, denied, answer, limits={"foir": (80, None)})


def test_the_checker_notices_a_missed_plan():
    lender = Lender.imported(zoo.pipeline("logistic"), zoo.table(), zoo.SPEC)
    lender = lender.with_random_terms(Random(0))
    person, plan = next(
        (person, plan) for person in lender.people for plan in bot.find_plans(lender.product, person).plans
    )
    case = Case(person, [], {}, "exact", [plan.actions])
    checker = Checker(Terms.of(lender.product), lambda other: lender.scores([other])[0], case)
    assert not list(checker.cheapest([vars(plan)]))
    assert "cheaper plan was missed" in next(checker.cheapest([vars(replace(plan, cost=plan.cost + 0.01))]))


@pytest.mark.parametrize("slip", ["None", "nan%", "{value}", "1e+12", "reason.not_typical"])
def test_the_checker_notices_an_unfinished_sentence(slip):
    assert not list(narrative("None of this is a promise, and your income is ₹5,000 a month."))
    assert list(narrative(f"None of this is a promise, and your income is {slip} a month."))
