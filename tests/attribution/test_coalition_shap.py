import numpy as np
import pytest

from bot.attribution.coalition_shap import CoalitionShap
from bot.attribution.shap import shap_values
from tests.attribution.known import brute_force, lending_product, plain_product, scorecard


def tangled(*x):
    return np.tanh(x[0] * x[1] + x[2]) + np.maximum(x[3], x[4] * x[0]) + 0.2 * sum(x)


def test_ten_features_against_a_hundred_rows_are_exact():
    product = plain_product(tangled, 10, rows=100)
    row = np.linspace(-1, 1, 10)
    shap = shap_values(product, row)
    assert (shap.exact, shap.standard_errors) == (True, None)
    assert list(shap.values.values()) == pytest.approx(brute_force(product, row), abs=1e-12)


def test_missing_values_and_categories_shared_with_the_baseline_are_exact():
    product = lending_product(lambda *x: np.tanh(scorecard(*x)))
    row = product.reference[np.isnan(product.reference).any(axis=1)][0]
    assert list(shap_values(product, row).values.values()) == pytest.approx(
        brute_force(product, row), abs=1e-12
    )


def test_equal_rows_and_equal_features_cost_nothing():
    product = plain_product(tangled, 30, rows=4000)
    product.reference[:] = np.tile(product.reference[:4], (1000, 1))
    product.reference[:, 6:] = 1
    shap = shap_values(product, np.ones(30))
    assert shap.exact
    assert shap.values["x20"] == 0
    assert sum(map(len, product.model.asked)) == 4 * 2**6 + 4000


@pytest.mark.parametrize("rows", [1, 40, 300, 1500])
def test_sampled_values_add_up_and_lie_within_their_errors(rows):
    product = plain_product(tangled, 7, rows=rows)
    row = np.linspace(-1, 2, 7)
    sampler = CoalitionShap(product.model, product.reference, exact_budget=0, sample_budget=6000)
    values, errors = sampler.one(row)
    truth = brute_force(product, row)
    assert values.sum() == pytest.approx(truth.sum(), abs=1e-10)
    assert (np.abs(values - truth) <= 4 * errors + 1e-10).all()
    assert 0 < errors.max() < 0.05


def test_a_wide_model_is_sampled_marked_so_bounded_and_repeatable():
    product, row = plain_product(tangled, 80), np.ones(80)
    shap = shap_values(product, row)
    assert sum(map(len, product.model.asked)) < 20_000
    assert not shap.exact
    assert shap.standard_errors.keys() == shap.values.keys()
    assert shap.baseline + sum(shap.values.values()) == pytest.approx(tangled(*row), abs=1e-10)
    assert shap == shap_values(plain_product(tangled, 80), row)
