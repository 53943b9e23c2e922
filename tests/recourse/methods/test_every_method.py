"""What all four methods promise, against the brute-force list of every plan."""

from itertools import combinations

import numpy as np
import pytest

import bot
from bot.recourse import exact
from bot.recourse.problem import pose
from bot.recourse.results import NO_CONSTRAINTS
from bot.recourse.search import find_plans
from tests import zoo
from tests.recourse.brute_force import all_plans
from tests.recourse.lenders import denied_rows, edited, linear
from tests.recourse.test_exact import random_problem

METHODS = ("projection", "wachter", "dice", "face")
LEAST_FOUND = {"projection": 0.75, "wachter": 0.9, "dice": 0.9, "face": 0.5}

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def assert_sound(problems):
    """Every plan is among those of brute force, at its cost, and most who have a plan get one."""
    found_any = {method: [] for method in METHODS}
    for product, row, constraints, count in problems:
        applicant = product.schema.decode(row)
        every_plan = all_plans(product, applicant, constraints)
        for method in METHODS:
            found = find_plans(product, row, count=count, method=method, constraints=constraints)
            assert (found.method, found.complete) == (method, False)
            assert len(found.plans) <= count
            for plan in found.plans:
                assert [plan.cost] == pytest.approx(
                    [cost for cost, each in every_plan if each == plan.actions]
                )
                assert plan.probability == bot.decide(product, applicant | plan.changes).probability
            for earlier, later in combinations(found.plans, 2):
                assert earlier.cost <= later.cost
                assert not earlier.actions.keys() <= later.actions.keys()
            found_any[method] += [bool(found.plans)] * bool(every_plan)
    for method, found in found_any.items():
        assert found
        assert np.mean(found) >= LEAST_FOUND[method], method


@pytest.mark.parametrize("family", zoo.FAMILIES)
def test_every_family_gets_real_plans(family):
    product = zoo.product(family)
    rows = denied_rows(product, 1 if family == "opaque" else 4)
    assert_sound((product, row, NO_CONSTRAINTS, 3) for row in rows)


@pytest.mark.parametrize("family", ["logistic", "binned", "forest", "mlp"])
def test_plans_keep_to_locks_limits_rules_and_any_cut_off(family):
    assert_sound(random_problem(family, seed) for seed in range(12))


@pytest.mark.parametrize("realism", ["nearest", "autoencoder", "rules"])
@pytest.mark.parametrize("method", METHODS)
def test_demo_plans_keep_the_margin_the_gate_and_the_consequences(demo, denied, method, realism):
    product = edited(demo, recourse={"realism": realism})
    problem = pose(product, product.schema.encode(denied), NO_CONSTRAINTS)
    found = bot.find_plans(product, denied, method=method)
    assert found.plans
    for plan in found.plans:
        moved = problem.row.copy()
        moved[[product.schema.index(name) for name in plan.actions]] = list(plan.actions.values())
        assert problem.passes(moved[np.newaxis])[0]
        assert plan.changes == problem.plan(moved).changes
        assert bot.decide(product, denied | plan.changes).probability >= 0.55


@pytest.mark.parametrize("method", METHODS)
def test_a_method_repeats_itself_and_never_calls_the_exact_search(demo, denied, method, monkeypatch):
    monkeypatch.setattr(exact.Budget, "__init__", None)
    first = bot.find_plans(demo, denied, method=method)
    assert first.plans
    assert bot.find_plans(bot.load(), denied, method=method) == first


def two_features(**extra):
    action = {"min": 0, "max": 100, "action": {"step": 1, "up": 50, "scale": 1}}
    return {"recourse": {"plausible": False}, "features": {"a": action, "b": {"min": 0, "max": 100}}} | extra


@pytest.mark.parametrize("method", METHODS)
def test_a_plan_that_needs_an_assumed_effect_is_conditional(method):
    effect = {"cause": "a", "feature": "b", "formula": "b + change(a)", "assumed": True}
    product = linear({"a": 0.0, "b": 0.1}, -5, two_features(effects=[effect]))
    (plan,) = bot.find_plans(product, {"a": 10, "b": 30}, method=method).plans
    assert plan.assumed == ("b",)
    assert plan.changes["b"] == 20 + plan.actions["a"] >= 50


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("locked", [[], ["a"]])
def test_no_plan_is_not_a_proof(method, locked):
    product = linear({"a": 0.01, "b": 0.1}, -9, two_features())
    found = bot.find_plans(product, {"a": 10, "b": 30}, method=method, locked=locked)
    assert (found.plans, found.complete, found.measures) == ([], False, None)


@pytest.mark.parametrize("method", METHODS)
def test_the_narrative_says_that_none_was_found(demo, denied, method):
    report = bot.explain(demo, denied | {"cibil_score": 500}, method=method)
    assert "one may still exist" in report.text
    assert report.to_dict()["recourse"]["complete"] is False


@pytest.mark.parametrize("method", ["projection", "wachter", "dice"])
def test_a_vast_range_does_not_make_a_vast_move(method):
    features = {"a": {"min": 0, "max": 1e9, "action": {"step": 1, "up": 1e9, "scale": 1}}}
    product = linear({"a": 0.1, "b": 0.0}, -5.05, two_features(features=features))
    assert bot.find_plans(product, {"a": 10, "b": 30}, method=method).plans[0].actions == {"a": 51}


@pytest.mark.parametrize("method", METHODS)
def test_a_wide_product_finds_the_few_features_that_matter(method):
    weights = {f"x{at}": 0.05 if at in (7, 29) else 0.0001 for at in range(32)}
    action = {"min": 0, "max": 100, "action": {"step": 5, "up": 60, "scale": 10}}
    product = linear(weights, -5, two_features(features=dict.fromkeys(weights, action)))
    (plan,) = bot.find_plans(product, dict.fromkeys(weights, 10), count=1, method=method).plans
    assert {"x7", "x29"} <= plan.actions.keys()
