import numpy as np
import pytest

import bot
from bot.product.decision import approves
from bot.product.features import Action
from bot.recourse.advice import advise, quickest
from bot.recourse.results import Constraints
from tests.recourse.lenders import denied_rows, edited, lender, linear

TIMES = {"a": (1, 6), "b": (2, 3), "c": (3, 3), "d": (4, 0), "e": (5, None)}


@pytest.fixture(scope="module")
def timed():
    """Any one feature is enough. Each is dearer than the last."""
    features = {
        name: {
            "min": 0,
            "action": {"step": 10, "up": 10, "scale": 10 / cost}
            | ({} if months is None else {"months": months}),
        }
        for name, (cost, months) in TIMES.items()
    }
    return linear(dict.fromkeys(TIMES, 1.0), -5, {"features": features})


def names(found):
    return "".join(name for plan in found.plans for name in plan.actions)


def test_one_option_works_today_where_any_does(timed):
    assert names(advise(timed, np.zeros(5))) == "abd"
    assert names(advise(timed, np.zeros(5), Constraints(frozenset("d")))) == "abc"
    assert names(advise(timed, np.zeros(5), Constraints(frozenset("ab")))) == "cde"


def test_the_quickest_come_by_time_and_then_cost_with_unknown_times_last(timed):
    assert names(quickest(timed, np.zeros(5), count=5)) == "dbcae"


@pytest.mark.parametrize("family", ["logistic", "boosting", "forest", "mlp", "calibrated", "opaque"])
def test_at_least_is_said_only_where_it_is_true(family):
    actions = {"income": Action(5, up=60), "loan": Action(20, down=400, scale=8), "years": Action(1, up=3)}
    product = edited(lender(family), {name: {"action": action} for name, action in actions.items()})
    schema, random, claims = product.schema, np.random.default_rng(0), 0
    for row in denied_rows(product, 10):
        for plan in advise(product, row).plans:
            rows = np.tile(schema.encode(schema.decode(row) | plan.changes), (300, 1))
            for name in plan.open_ended:
                end = schema[name].low if name == "loan" else schema[name].high
                rows[:, schema.index(name)] += (end - plan.actions[name]) * random.random(300)
                claims += 1
            assert approves(product, schema.derive(rows)).all()
    assert claims or family not in ("logistic", "boosting")
    assert not claims or family != "opaque"


def test_the_demo_applicant_is_given_plans_that_serve_them(demo, denied):
    found = advise(demo, demo.schema.encode(denied))
    assert found.complete
    assert found.plans
    for plan in found.plans:
        after = denied | plan.changes
        assert bot.decide(demo, after).approved
        assert plan.probability >= demo.spec.threshold + demo.spec.recourse.margin
        assert after["loan_amount"] >= 0.3 * denied["loan_amount"]
        assert plan.actions.items() <= plan.changes.items()


def test_a_lock_on_a_derived_feature_rules_out_only_what_would_change_it(demo):
    for row in denied_rows(demo, 10):
        by_emi = advise(demo, row, Constraints(frozenset(["new_emi"])))
        assert by_emi == advise(demo, row, Constraints(frozenset(["loan_amount", "tenure_months"])))
