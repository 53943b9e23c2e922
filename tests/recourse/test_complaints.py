"""What users of other counterfactual tools report going wrong."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import bot
from bot.product.features import Action
from tests.recourse.lenders import FAMILIES, denied_rows, edited, lender, linear

ACTIONS = {
    "income": {"action": Action(5, up=40, scale=20)},
    "loan": {"action": Action(20, down=300, scale=150)},
    "rate": {"action": Action(0.05, down=0.4, scale=0.3)},
    "score": {"action": Action(1, up=4, scale=3)},
    "job": {"action": Action(moves={"casual": ("fixed",)}, cost=0.5)},
}


def one_feature(boundary, action, **spec):
    return linear(
        {"x": 1.0}, -boundary, {"features": {"x": {"min": 0, "max": 100, "action": action}}, **spec}
    )


def applicants(product, count=4):
    return [product.schema.decode(row) for row in denied_rows(product, count)]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_plan_is_approved_exactly_as_it_is_written(family):
    product = edited(lender(family), ACTIONS)
    pairs = [(each, plan) for each in applicants(product) for plan in bot.find_plans(product, each).plans]
    assert pairs
    for applicant, plan in pairs:
        written = {name: type(value)(str(value)) for name, value in plan.changes.items()}
        assert bot.decide(product, applicant | written).approved


def test_ranges_and_frozen_features_are_kept():
    product = edited(lender("boosting"), ACTIONS)
    people = [each for each in applicants(product, 12) if each["loan"] >= 300]
    found = [
        bot.find_plans(product, each, locked=["income"], limits={"loan": (300, None)}) for each in people
    ]
    changes = [plan.changes for each in found for plan in each.plans]
    assert any("loan" in each for each in changes)
    assert all(
        each.get("loan", 300) >= 300 and each.keys().isdisjoint({"income", "years"}) for each in changes
    )


def test_no_answer_is_a_proof_and_not_a_hang():
    found = bot.find_plans(one_feature(90, {"step": 1e-9, "up": 30}), {"x": 10})
    assert (found.plans, found.complete) == ([], True)


def test_a_lone_answer_among_billions_is_not_missed():
    found = bot.find_plans(one_feature(40 - 5e-9, {"step": 1e-8, "up": 30}), {"x": 10})
    assert ([plan.changes for plan in found.plans], found.complete) == ([{"x": 40}], True)


@pytest.mark.parametrize(("threshold", "needed"), [(0.1, 48), (0.5, 51), (0.9, 53), (0.999, 58)])
def test_any_cut_off_works(threshold, needed):
    product = one_feature(50.1, {"step": 1, "up": 60}, threshold=threshold)
    assert bot.find_plans(product, {"x": 10}).plans[0].changes == {"x": needed}


@pytest.mark.parametrize("family", ["boosting", "mlp", "opaque"])
def test_a_missing_value_stays_missing(family):
    product = edited(lender(family), ACTIONS)
    people = [each | {"rate": None} for each in applicants(product)]
    plans = [plan for each in people for plan in bot.find_plans(product, each).plans]
    assert plans
    assert all("rate" not in plan.changes for plan in plans)


def test_decimals_are_kept_and_clean():
    assert (
        repr(bot.find_plans(one_feature(0.25, {"step": 0.1, "up": 0.2}), {"x": 0.1}).plans[0].changes["x"])
        == "0.3"
    )


def test_whole_numbers_are_whole_and_not_off_by_one():
    assert repr(bot.find_plans(one_feature(7, {"step": 1, "up": 4}), {"x": 3}).plans[0].changes["x"]) == "7"
    assert not bot.find_plans(one_feature(7.001, {"step": 1, "up": 4}), {"x": 3}).plans


def test_advice_is_not_absurd():
    spec = {"features": {"age": {}, "debt": {"min": 0, "action": {"step": 10, "down": 500}}}}
    product = linear({"age": -1.0, "debt": -0.1}, 40, spec)
    # Only growing younger, or owing less than nothing, would do.
    assert bot.find_plans(product, {"age": 45, "debt": 80}).plans == []
    assert bot.find_plans(product, {"age": 35, "debt": 80}).plans[0].changes == {"debt": 50}


@pytest.mark.parametrize(("good", "start", "direction"), [("paid", 20, 1), ("unpaid", 80, -1)])
def test_plans_lead_to_the_good_class(good, start, direction):
    frame = pd.DataFrame({"x": np.arange(100)})
    model = LogisticRegression().fit(frame, np.where(frame.x >= 50, "paid", "unpaid"))
    spec = {"features": {"x": {"action": {"step": 5, "up": 50, "down": 50}}}}
    (plan,) = bot.find_plans(bot.from_estimator(model, frame, spec=spec, good=good), {"x": start}).plans
    assert np.sign(plan.changes["x"] - start) == direction
    assert model.predict(pd.DataFrame([plan.changes]))[0] == good


def test_a_one_hot_category_moves_as_one_feature():
    product = edited(lender("logistic"), {"job": ACTIONS["job"]})
    people = [each | {"job": "casual"} for each in applicants(product, 20)]
    plans = [plan for each in people for plan in bot.find_plans(product, each).plans]
    assert {(tuple(plan.changes.items()), plan.cost) for plan in plans} == {((("job", "fixed"),), 0.5)}
