"""Every model family, through the public functions, against the lender's own `predict_proba`."""

from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest

import bot
from bot.product.population import baseline_rows
from tests import zoo

pytestmark = pytest.mark.parametrize("family", zoo.FAMILIES)


def applicants(frame):
    return [
        {name: None if pd.isna(value) else value for name, value in row.items()}
        for row in frame.to_dict("records")
    ]


def original(family, people):
    frame = pd.DataFrame(people).fillna(np.nan).astype(zoo.table_for(family).dtypes.to_dict())
    return zoo.pipeline(family).predict_proba(frame)[:, 1]


def denied(family):
    people = applicants(zoo.table())
    return [person for person, chance in zip(people, original(family, people), strict=True) if chance < 0.4][
        :3
    ]


def test_decisions_are_the_originals(family):
    people = applicants(zoo.table()[:40])
    decisions = [bot.decide(zoo.product(family), person) for person in people]
    expected = original(family, people)
    np.testing.assert_allclose([decision.probability for decision in decisions], expected, rtol=0, atol=1e-6)
    assert [decision.approved for decision in decisions] == list(expected >= 0.5)


def test_shap_values_equal_shapleys_formula(family):
    product, person = zoo.product(family), denied(family)[0]
    row, baseline, count = product.schema.encode(person), baseline_rows(product), len(person)
    worth = {
        frozenset(known): product.model.output(np.where(np.isin(range(count), known), row, baseline)).mean()
        for size in range(count + 1)
        for known in combinations(range(count), size)
    }
    shap = bot.shap_values(product, person)
    assert shap.exact
    assert shap.baseline == pytest.approx(worth[frozenset()], abs=1e-9)
    for feature, name in enumerate(product.schema.names):
        gains = [
            (worth[known | {feature}] - worth[known]) / comb(count - 1, len(known))
            for known in worth
            if feature not in known
        ]
        assert shap.values[name] == pytest.approx(sum(gains) / count, abs=1e-9)


def test_lime_is_repeatable_and_sees_that_income_helps(family):
    product, person = zoo.product(family), denied(family)[0]
    lime = bot.lime_weights(product, person, seed=0)
    assert lime.weights == bot.lime_weights(product, person, seed=0).weights
    assert lime.weights["income"] > 0


def test_the_original_approves_every_plan(family):
    planned = [
        person | plan.changes
        for person in denied(family)
        for plan in bot.find_plans(zoo.product(family), person).plans
    ]
    assert planned
    assert (original(family, planned) >= 0.5).all()
