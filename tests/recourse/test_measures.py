from dataclasses import asdict, astuple, replace

import numpy as np
import pandas as pd
import pytest

import bot
from bot.recourse import measures
from bot.recourse.measures import measure
from bot.recourse.results import Plan
from tests import zoo
from tests.recourse.lenders import denied_rows, linear


def plan(**changes):
    return Plan(changes, changes, cost=1.0, probability=0.99)


def test_each_measure_is_its_definition():
    # The spreads are 10 and 2, and those with a = 30 are approved.
    frame = pd.DataFrame([(a, b) for a in (10.0, 30.0) for b in (1.0, 5.0)] * 12, columns=["a", "b"])
    product = linear({"a": 1.0, "b": 0.0}, -25, {}, frame=frame)
    plans = [plan(a=30), plan(a=40, b=2), plan(a=20)]  # The last claims a probability that it lacks.
    assert asdict(measure(product, np.array([10.0, 1.0]), plans)) == pytest.approx(
        {
            "validity": 2 / 3,
            "proximity": (2 + 3.5 + 1) / 3,
            "sparsity": 4 / 3,
            "plausibility": (0 + 1.25**0.5 + 1) / 3,
            "diversity": (1.5 + 1 + 2.5) / 3,
        }
    )


def test_a_change_of_category_is_one_spread_and_one_plan_has_no_diversity():
    product = zoo.product("logistic")
    row = product.schema.encode(product.schema.decode(denied_rows(product, 1)[0]) | {"job": "parttime"})
    measured = measure(product, row, [plan(job="fixed")])
    assert (measured.proximity, measured.diversity) == pytest.approx((1, 0))


def test_validity_recomputes_derived_features_and_checks_the_rules(demo, denied, approved):
    row, (best, *_) = demo.schema.encode(denied), bot.find_plans(demo, denied).plans
    too_old = replace(best, changes=approved | {"age": 61, "loan_amount": 100_000})
    assert bot.decide(demo, too_old.changes).score_passes
    assert measure(demo, row, [best, too_old]).validity == 0.5


def test_an_explanation_and_a_search_report_the_same_measures(demo, denied, approved):
    reported = bot.explain(demo, denied, method="dice").to_dict()["recourse"]["measures"]
    assert tuple(reported.values()) == astuple(bot.find_plans(demo, denied, method="dice").measures)
    assert bot.explain(demo, approved).to_dict()["recourse"]["measures"] is None


def test_a_search_measures_nothing_until_asked(demo, denied, monkeypatch):
    calls = []
    monkeypatch.setattr(measures, "measure", lambda *given: calls.append(given) or "measured")
    found = bot.find_plans(demo, denied)
    assert not calls
    assert (found.measures, found.measures, len(calls)) == ("measured", "measured", 1)
