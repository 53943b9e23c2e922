"""Projection, Wachter and DiCE, each against its own definition."""

from itertools import combinations
from itertools import product as grid

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bot
from bot.product.features import Action
from bot.recourse.measures import measure
from bot.recourse.methods import descent, dice
from bot.recourse.methods.manifold import manifold, manifold_slopes
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.projection import project
from bot.recourse.methods.relaxed import relax
from bot.recourse.methods.survey import Survey
from bot.recourse.problem import pose
from bot.recourse.results import NO_CONSTRAINTS
from tests import zoo
from tests.recourse.lenders import denied_rows, edited, linear


def spec(names, *, step=0.01, threshold=0.5, **actions):
    features = {
        name: {"min": 0, "max": 100, "action": {"step": step, "up": 100, "down": 100, "scale": 1} | actions}
        for name in names
    }
    return {"threshold": threshold, "recourse": {"plausible": False}, "features": features}


def posed(product, row):
    problem = pose(product, row, NO_CONSTRAINTS)
    return relax(problem), Merit(problem)


@pytest.mark.parametrize("threshold", [0.5, 0.8])
@pytest.mark.parametrize("locked", [[], ["b"]])
def test_projection_is_the_closed_form(threshold, locked):
    weights, applicant = {"a": 0.08, "b": -0.05, "c": 0.03}, {"a": 20.0, "b": 60.0, "c": 30.0}
    product = linear(weights, -1, spec(weights, threshold=threshold))
    w, x = np.array(list(weights.values())), np.array(list(applicant.values()))
    free = w * [name not in locked for name in weights]
    nearest = x - free * (w @ x - 1 - np.log(threshold / (1 - threshold))) / (free @ free)
    (plan,) = bot.find_plans(product, applicant, count=1, method="projection", locked=locked).plans
    assert list((applicant | plan.changes).values()) == pytest.approx(nearest, abs=0.03)


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_no_point_within_the_bounds_is_nearer_than_the_projection(seed):
    random = np.random.default_rng(seed)
    slopes, gap = random.normal(size=3) * (random.random(3) < 0.9), random.uniform(0, 2)
    low, high = random.integers(0, 3, (2, 3)) * [[-1.0], [1.0]]
    (move,) = project(slopes[np.newaxis], np.array([gap]), low, high)
    points = np.array(list(grid(*np.linspace(low, high, 21).T)))
    assert np.all((low <= move) & (move <= high))
    assert move @ slopes == pytest.approx(min(gap, (points @ slopes).max()))
    assert np.all(np.linalg.norm(points[points @ slopes >= gap], axis=1) >= np.linalg.norm(move) - 1e-9)


def test_wachter_spends_on_the_steepest_feature_as_an_l1_loss_should():
    weights = {"a": 0.1, "b": 0.04, "c": 0.02}
    product = edited(linear(weights, -5.5, spec(weights, step=1)), recourse={"realism": "rules"})
    (plan,) = bot.find_plans(product, {"a": 20, "b": 21, "c": 20}, count=1, method="wachter").plans
    assert plan.actions == {"a": 43}


@pytest.mark.parametrize(("realism", "near_the_data"), [("nearest", True), ("rules", False)])
def test_the_manifold_term_decides_between_plans_of_like_cost(realism, near_the_data):
    # Real applicants differ in b and hardly in a, which is the slightly cheaper way.
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(20, 1, 300), "b": random.uniform(0, 100, 300)})
    product = linear({"a": 0.105, "b": 0.1}, -7, spec("ab", step=1), frame=frame)
    product = edited(product, recourse={"realism": realism, "max_changes": 1})
    (plan,) = bot.find_plans(product, {"a": 20, "b": 20}, count=1, method="wachter").plans
    assert list(plan.actions) == ["b" if near_the_data else "a"]


def fine_survey(product):
    """Around a point inside the box, with probes so near that a chord is a derivative."""
    fine = {"action": Action(1e-5, 30, 30, scale=10), "low": -100.0}
    product = edited(
        product, {"income": fine, "debt": fine, "late": {"action": None}, "job": {"action": None}}
    )
    box, merit = posed(product, denied_rows(product, 1)[0])
    points = np.array([[0.7, -0.3]])
    return box, merit, Survey(box, merit, points, points != 0, np.zeros(2))


@pytest.mark.parametrize("family", ["logistic", "mlp"])
def test_analytic_slopes_of_the_score_are_its_finite_differences(family):
    _, merit, survey = fine_survey(zoo.product(family))
    assert np.all(survey.score_slopes != 0)
    assert survey.score_slopes == pytest.approx(survey.estimated(merit.score), rel=1e-5)


@pytest.mark.parametrize("realism", ["nearest", "autoencoder"])
def test_analytic_slopes_of_the_manifold_are_its_finite_differences(realism):
    box, _, survey = fine_survey(edited(zoo.product("logistic"), recourse={"realism": realism}))
    estimated = survey.estimated(lambda after: manifold(box.problem, after))
    assert np.all(estimated != 0)
    assert manifold_slopes(box.problem, survey) == pytest.approx(estimated, rel=1e-4)


def spread(points):
    return sum(np.abs(one - other).sum() for one, other in combinations(points, 2))


def test_repulsion_is_the_gradient_of_the_diversity_term():
    points = np.random.default_rng(0).normal(size=(6, 4))

    def term(flat):
        return -0.4 * sum(map(spread, flat.reshape(2, 3, 4)))

    nudges = 1e-6 * np.eye(points.size)
    expected = [(term(points.ravel() + nudge) - term(points.ravel())) / 1e-6 for nudge in nudges]
    assert dice.repulsion(3, 0.4, points).ravel() == pytest.approx(expected, abs=1e-6)


def test_the_diversity_term_spreads_the_points_that_the_descent_reaches():
    weights = {"a": 0.1, "b": 0.09, "c": 0.08, "d": 0.07}
    product = linear(weights, -9, spec(weights, step=1, up=40, down=0))
    box, merit = posed(product, np.full(4, 15.0))
    starts = np.random.default_rng(0).uniform(0, 8, (3, 4))

    def reached(weight):
        def term(points):
            return dice.repulsion(3, weight, points)

        visited = descent.descend(box, merit, starts, starts > 0, term, np.random.default_rng(0))
        return np.mean([spread(points) for points in visited.reshape(-1, 3, 4)[-8:]])

    assert reached(0.4) > 1.5 * reached(0.0)


def test_the_diversity_term_spreads_the_plans():
    product = zoo.product("logistic")

    def diversity(weight):
        total = 0.0
        for row in denied_rows(product, 10):
            plans = dice.search(*posed(product, row), 3, diversity=weight)
            total += len(plans) and measure(product, row, plans).diversity
        return total

    assert diversity(dice.DIVERSITY) > diversity(0.0)
