import numpy as np
import pandas as pd
import pytest

import bot
from bot.product.population import reference_approved
from bot.recourse.nearest import distance_to_approved, is_near
from bot.recourse.realism import broken_validity_rules
from tests.recourse.lenders import linear

FEATURES = {
    "income": {"min": 0, "max": 1000, "action": {"step": 1, "up": 100, "scale": 100}},
    "savings": {"min": 0, "max": 1000, "action": {"step": 1, "up": 100, "scale": 1}},
}
PERSON = {"income": 20, "savings": 20, "land": 50}


def correlated(**recourse):
    """Real people's savings follow their income, and the model would take either alone."""
    random = np.random.default_rng(0)
    income = random.uniform(0, 100, 3000)
    frame = pd.DataFrame({"income": income, "savings": np.abs(income + random.normal(0, 2, 3000))})
    frame["land"] = random.uniform(0, 100, 3000)
    spec = {"features": FEATURES, "recourse": recourse}
    return linear({"income": 1.0, "savings": 1.0, "land": 0.0}, -119.5, spec, frame=frame)


def test_the_gate_turns_a_cheap_absurd_plan_into_a_dearer_real_one():
    product = correlated(plausible=True)
    ungated, gated = (bot.find_plans(each, PERSON) for each in (correlated(), product))
    assert ungated.plans[0].changes == {"income": 100}
    assert gated.complete
    (plan,) = gated.plans
    assert abs(plan.changes["income"] - plan.changes["savings"]) < 35
    rows = np.array([product.schema.encode(PERSON | found.plans[0].changes) for found in (ungated, gated)])
    far, near = distance_to_approved(product, rows)
    assert near < far / 2


@pytest.mark.parametrize("land", [1e9, -300])
def test_an_unusual_frozen_feature_costs_nobody_their_plan(land):
    product = correlated(plausible=True)
    usual, unusual = (bot.find_plans(product, PERSON | {"land": each}).plans[0] for each in (50, land))
    assert unusual.cost <= usual.cost + 3


def test_real_approved_applicants_pass_the_gate(demo):
    rows = demo.reference[reference_approved(demo)][1:400:4]
    columns = [demo.schema.index(name) for name in ("loan_amount", "existing_emi")]
    befores = rows.copy()
    befores[:, columns] *= 1.2
    passed = [
        is_near(demo, before, row[np.newaxis])[0]
        for before, row in zip(demo.schema.derive(befores), rows, strict=True)
    ]
    assert np.mean(passed) >= 0.97


def test_validity_rules_alone_can_be_the_gate():
    product = correlated(plausible=True, realism="rules", valid={"thrift": "savings >= income / 2"})
    assert bot.find_plans(product, PERSON).plans[0].changes == {"income": 80, "savings": 40}
    before, after = np.array([20.0, 20, 50]), np.array([[30.0, 20, 50], [90, 20, 50], [2000, 20, 50]])
    assert broken_validity_rules(product, before, after).tolist() == [0, 1, 2]


def test_a_relation_that_the_person_already_breaks_does_not_bind():
    product = correlated(plausible=True, realism="rules", valid={"thrift": "savings >= income / 2"})
    assert bot.find_plans(product, PERSON | {"savings": 5, "income": 30}).plans[0].changes == {"income": 115}
