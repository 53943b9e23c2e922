from itertools import combinations
from itertools import product as every

import numpy as np
import pytest

import bot
from bot.recourse.problem import pose
from bot.recourse.results import NO_CONSTRAINTS
from bot.recourse.search import find_plans
from tests.recourse.brute_force import allowed_values, assert_cheapest
from tests.recourse.lenders import denied_rows, edited, linear

WAIT = {"step": 1, "up": 24, "scale": 4, "months_per_unit": 1}
SPEC = {
    "features": {
        "job": {"min": 0, "max": 100, "action": WAIT},
        "debt": {"min": 0, "action": {"step": 1, "down": 50, "scale": 10, "months": 1.5}},
        "savings": {"min": 0, "max": 100, "action": {"step": 10, "up": 10, "scale": 1000}},
        "score": {"special": [{"value": -1, "name": "none"}]},
    },
    "effects": [
        {"cause": "job", "feature": "age", "formula": "age + change(job) / 12"},
        {"cause": "debt", "feature": "savings", "formula": "savings + 2 * change(debt)"},
        {"cause": "debt", "feature": "score", "formula": "score - change(debt)", "assumed": True},
    ],
}
PERSON = {"job": 10, "age": 30, "debt": 40, "savings": 50, "score": 20}


def plans(needed, person=PERSON, **options):
    """For a lender who wants `needed` more of job, score and freedom from debt than the person has."""
    weights = {"job": 1.0, "age": 0.0, "debt": -1.0, "savings": 0.0, "score": 1.0}
    return bot.find_plans(linear(weights, 10.5 - needed, SPEC), person, **options).plans


def test_consequences_are_in_the_changes_and_not_in_the_actions_or_the_cost():
    by_debt, by_job = plans(7)
    assert (by_debt.actions, by_debt.changes, by_debt.months) == (
        {"debt": 33},
        {"debt": 33, "savings": 36},
        2,
    )
    assert (by_job.actions, by_job.changes, by_job.months) == ({"job": 17}, {"job": 17, "age": 30.58}, 7)
    assert (by_debt.cost, by_job.cost) == (0.7, 1.75)


def test_savings_cannot_be_overspent_or_topped_up_by_an_action_that_the_spending_would_hide():
    assert plans(7, PERSON | {"savings": 9})[0].actions == {"job": 13, "debt": 36}


def test_locks_and_limits_bind_consequences():
    assert [plan.actions for plan in plans(7, locked=["savings"])] == [{"job": 17}]
    assert [plan.actions for plan in plans(7, locked=["age"], limits={"savings": (40, None)})] == [
        {"debt": 36}
    ]


def test_a_plan_that_needs_an_assumed_effect_says_so_and_comes_last():
    certain, conditional = plans(30)
    assert (certain.actions, certain.assumed, "score" in certain.changes) == (
        {"job": 15, "debt": 15},
        (),
        False,
    )
    assert (conditional.changes, conditional.assumed) == (
        {"debt": 25, "savings": 20, "score": 35},
        ("score",),
    )
    assert conditional.cost < certain.cost


def test_a_special_code_is_not_moved_by_an_effect():
    assert all("score" not in plan.changes for plan in plans(9, PERSON | {"score": "none"}))


@pytest.mark.parametrize("number", range(8))
def test_on_the_demo_bounds_lose_no_plan(demo, number):
    """Effects, derived features, rules, requirements and the gate at once, against trying every candidate."""
    product = edited(demo, recourse={"max_changes": 2})
    row = denied_rows(product, 8)[number]
    person, problem, schema = product.schema.decode(row), pose(product, row, NO_CONSTRAINTS), product.schema
    options = {each.name: allowed_values(each, person[each.name]) for each in schema.inputs}
    per_change = product.spec.recourse.per_change
    candidates = [
        (
            sum(cost + per_change for _, cost in moves),
            dict(zip(names, (value for value, _ in moves), strict=True)),
        )
        for size in (1, 2)
        for names in combinations(options, size)
        for moves in every(*(options[name] for name in names))
    ]
    moved = np.tile(row, (len(candidates), 1))
    for each, (_, actions) in zip(moved, candidates, strict=True):
        each[list(map(schema.index, actions))] = list(actions.values())
    passing = [each for each, passes in zip(candidates, problem.passes(moved), strict=True) if passes]
    found = find_plans(product, row)
    assert found.complete
    assert_cheapest([plan for plan in found.plans if not plan.conditional], passing, 3)
