from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import bot
from bot.attribution.cross_check import cross_check
from bot.attribution.lime import lime_weights
from bot.attribution.overall import importance
from bot.attribution.shap import shap_table, shap_values
from bot.models.base import sigmoid
from tests import zoo
from tests.attribution.known import brute_force
from tests.zoo import FAMILIES


@cache
def product_of(family):
    product = zoo.product(family)
    return replace(product, spec=replace(product.spec, baseline="all"), reference=product.reference[:60])


@pytest.mark.parametrize("family", FAMILIES)
def test_pipelines_one_hot_columns_and_native_categories_match_shapleys_formula(family):
    product = product_of(family)
    for row in zoo.product(family).reference[100:104]:
        shap = shap_values(product, row)
        assert shap.exact
        assert list(shap.values) == list(zoo.table())
        assert list(shap.values.values()) == pytest.approx(brute_force(product, row), abs=1e-10)


@pytest.mark.parametrize("family", FAMILIES)
def test_values_add_up_to_the_lenders_own_probability_on_the_stated_scale(family):
    product = product_of(family)
    shap = shap_values(product, product.reference[0])
    totals = shap.baseline + shap_table(product, product.reference[:10]).sum(axis=1)
    expected = zoo.pipeline(family).predict_proba(zoo.table_for(family)[:10])[:, 1]
    assert (sigmoid(totals) if shap.scale == "log_odds" else totals) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("family", ["logistic", "forest", "mlp", "opaque"])
def test_positive_is_towards_the_good_class_whichever_that_is(family):
    spec, row = {"reasons": {"baseline": "all"}}, product_of(family).reference[0]
    opposite = bot.from_estimator(zoo.pipeline(family), zoo.table()[:60], spec=spec, good=0)
    applicant = product_of(family).schema.decode(row)
    expected = {name: -value for name, value in shap_values(product_of(family), row).values.items()}
    assert bot.shap_values(opposite, applicant).values == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_has_lime_a_cross_check_and_importance(family):
    product = product_of(family)
    row = product.reference[0]
    shap, lime = shap_values(product, row), lime_weights(product, row)
    assert lime.scale == shap.scale
    assert np.isfinite([*lime.weights.values(), *importance(product).values()]).all()
    assert any(lime.weights.values())
    groups = cross_check(product, row, shap, lime).groups
    assert {group.name: group.shap for group in groups} == shap.values


def test_the_cross_check_passes_on_a_fitted_linear_pipeline():
    product = product_of("logistic")
    for row in product.reference:
        assert cross_check(product, row, shap_values(product, row), lime_weights(product, row)).agree


@pytest.mark.parametrize("family", ["logistic", "forest", "mlp"])
def test_an_applicant_who_is_the_baseline_has_no_reason_at_all(family):
    product = product_of(family)
    alike = replace(product, reference=np.tile(product.reference[1], (7, 1)))
    assert set(shap_values(alike, product.reference[1]).values.values()) == {0}


@pytest.mark.parametrize("family", ["logistic", "forest", "mlp"])
def test_a_table_of_nobody_is_empty(family):
    assert shap_table(product_of(family), np.empty((0, 6))).shape == (0, 6)


def test_the_demo_is_measured_against_the_just_approved(demo, denied):
    shap = bot.shap_values(demo, denied)
    assert demo.spec.threshold <= sigmoid(shap.baseline) < demo.spec.threshold + 0.1
    assert min(shap.values, key=shap.values.get) == "foir"
    assert sigmoid(shap.baseline + sum(shap.values.values())) == pytest.approx(
        bot.decide(demo, denied).probability
    )
