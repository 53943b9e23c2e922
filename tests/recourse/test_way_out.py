import numpy as np
import pytest

import bot
from bot.recourse.results import Constraints
from bot.recourse.search import find_plans
from bot.recourse.way_out import way_out
from tests.recourse.lenders import linear

UP = {"min": 0, "max": 100, "action": {"step": 1, "up": 10, "scale": 1}}
WIDE_MARGIN = {"recourse": {"max_changes": 1, "margin": 0.49999}}
LOCK = Constraints(frozenset("ab"))


@pytest.mark.parametrize(
    ("needed", "spec", "constraints", "obstacle", "features", "changes"),
    [
        (15, {}, LOCK, "lock", ("a",), {"a": 8}),
        (15, {}, Constraints(limits={"a": (None, 3)}), "lock", ("a",), {"a": 8}),
        (25, {}, Constraints(), "changes", ("a", "b"), {"a": 10, "b": 5}),
        (50, {}, Constraints(), "reach", ("a",), {"a": 25}),
        (80, {}, Constraints(), "reach", ("a", "b"), {"a": 30, "b": 20}),
        (15, WIDE_MARGIN, Constraints(frozenset("b")), "reach", ("a",), {"a": 14}),
        (15, {"recourse": {"require": {"small": "a + b < 3"}}}, Constraints(), "realism", ("a",), None),
        (15, {"rules": {"adult": {"feature": "c", "min": 18}}}, Constraints(), "rule", ("c",), None),
        (500, {}, LOCK, "score", (), None),
    ],
)  # fmt: skip
def test_each_obstacle(needed, spec, constraints, obstacle, features, changes):
    spec = {"features": {"a": UP, "b": UP}, "recourse": {"max_changes": 1}} | spec
    product, row = linear({"a": 2.0, "b": 1.0, "c": 0.0}, 0.5 - needed, spec), np.zeros(3)
    assert find_plans(product, row, constraints=constraints).plans == []
    found = way_out(product, row, constraints)
    assert (found.obstacle, found.features, found.proved) == (obstacle, features, True)
    assert (found.plan and found.plan.changes) == changes


def test_a_plan_that_only_just_passes_is_better_than_none():
    product = linear({"a": 0.1}, -9.9, {"features": {"a": UP}, "recourse": {"margin": 0.1}})
    found = way_out(product, np.array([95.0]))
    assert (found.obstacle, found.plan.changes["a"] >= 99) == ("margin", True)


def test_someone_too_young_is_told_how_long_to_wait(demo, approved):
    person = approved | {"age": 19, "months_in_job": 12}
    found = way_out(demo, demo.schema.encode(person))
    assert (found.obstacle, found.rules, found.plan.months) == ("reach", ("age_limits",), 24)
    assert bot.decide(demo, person | found.plan.changes).approved


def test_a_rule_that_a_missing_value_keeps_broken_is_named(demo, approved):
    found = way_out(demo, demo.schema.encode(approved | {"co_applicant_income": None}))
    assert (found.obstacle, found.rules, found.proved) == ("rule", ("foir_limit",), True)
