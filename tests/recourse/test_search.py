import numpy as np
import pytest

import bot
from bot.errors import KyunError
from bot.product.features import Action
from bot.recourse import exact
from bot.recourse.exact import Budget, cheapest
from bot.recourse.problem import pose
from bot.recourse.results import NO_CONSTRAINTS, Constraints
from bot.recourse.search import find_plans
from tests.recourse.lenders import denied_rows, edited, lender, linear

UP = {"min": 0, "max": 100, "action": {"step": 5, "up": 50, "scale": 10}}


@pytest.fixture(scope="module")
def product():
    return linear({"a": 1.0, "b": 1.0}, -49, {"features": {"a": UP, "b": UP}})


def test_the_approved_need_no_plan(product):
    found = bot.find_plans(product, {"a": 40, "b": 40})
    assert (found.plans, found.complete) == ([], True)


def test_ties_go_to_fewer_changes_and_then_earlier_features(product):
    found = bot.find_plans(product, {"a": 10, "b": 10})
    assert [(plan.changes, plan.cost) for plan in found.plans] == [({"a": 40}, 3.0), ({"b": 40}, 3.0)]


def test_a_later_plan_may_change_only_part_of_an_earlier_one():
    cheap = {"action": {"step": 5, "up": 10, "scale": 100}}
    product = linear({"a": 1.0, "b": 1.0}, -49, {"features": {"a": UP, "b": cheap}})
    assert [plan.changes for plan in bot.find_plans(product, {"a": 10, "b": 10}).plans] == [
        {"a": 30, "b": 20},
        {"a": 40},
    ]


def test_a_limit_that_is_broken_now_must_be_mended(product):
    found = bot.find_plans(product, {"a": 10, "b": 10}, limits={"b": (15, 20)})
    assert [plan.changes for plan in found.plans] == [{"a": 30, "b": 20}]
    assert bot.find_plans(product, {"a": 10, "b": 10}, limits={"b": (None, 5)}).plans == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"count": 0}, "1 or more"),
        ({"count": 2.5}, "whole number"),
        ({"method": "exakt"}, "Did you mean 'exact'"),
        ({"constraints": Constraints(frozenset(["incom"]))}, "Did you mean 'income'"),
        ({"constraints": Constraints(limits={"job": (0, 1)})}, "category"),
        ({"constraints": Constraints(limits={"loan": 500})}, "lowest, highest"),
        ({"constraints": Constraints(limits={"loan": ("5", None)})}, "a number or None"),
        ({"constraints": Constraints(limits={"loan": (np.nan, None)})}, "a number or None"),
        ({"constraints": Constraints(limits={"loan": (9, 1)})}, "above its highest"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    product = lender("logistic")
    with pytest.raises(KyunError, match=message):
        find_plans(product, product.reference[0], **arguments)


def fine_grained(family, **spec):
    actions = {
        name: {"action": Action(1e-6, up=500, down=500)} for name in ("income", "loan", "rate", "years")
    }
    return edited(lender(family), actions, **spec)


def test_running_out_gives_the_best_found_and_no_proof():
    product = fine_grained("opaque")
    problem = pose(product, denied_rows(product, 1)[0], NO_CONSTRAINTS)
    found = cheapest(problem, 3, Budget(200_000))
    assert found.plans
    assert not found.complete
    assert found == cheapest(problem, 3, Budget(200_000))


def test_running_out_with_nothing_is_none_found_and_not_none_exists():
    product = fine_grained("opaque", recourse={"margin": 0.6})
    found = cheapest(pose(product, denied_rows(product, 1)[0], NO_CONSTRAINTS), 3, Budget(100_000))
    assert (found.plans, found.complete) == ([], False)


def test_more_sets_than_one_batch_and_more_than_there_is_room_for(monkeypatch):
    weights = {f"x{number}": 1 + number / 100 for number in range(40)}
    action = {"min": 0, "max": 100, "action": {"step": 5, "up": 10, "scale": 1}}
    product, person = linear(weights, -41.25, {"features": dict.fromkeys(weights, action)}), np.zeros(40)
    found = find_plans(product, person)
    # Three features at their furthest are needed, with numbers that add up to at least 112.5.
    assert found.complete
    assert [sorted(plan.changes) for plan in found.plans] == [["x36", "x38", "x39"], ["x37", "x38", "x39"]]
    monkeypatch.setattr(exact, "_MOST_SLOTS", 5000)
    assert not find_plans(product, person).complete
