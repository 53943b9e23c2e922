from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.attribution.axes import axis_of
from bot.attribution.lime import lime_weights
from bot.attribution.neighbourhood import neighbours
from bot.attribution.spread import reference_spreads
from bot.product.features import Feature
from bot.product.formula import Formula
from tests.attribution.known import NO_HISTORY, known_product, lending_product, plain_product, scorecard

APPLICANT = {"income": 30_000, "emi": 0, "late": 0, "score": 690, "job": "contract", "savings": 5_000}


def explained(function=scorecard, **changes):
    product = lending_product(function)
    return product, lime_weights(product, product.schema.encode(APPLICANT | changes))


def asked(product):
    return product.schema.columns(np.vstack(product.model.asked))


def bent(*x):
    return np.tanh(x[0] + 0.5 * x[1] * x[2]) + 0.6 * (x[1] > 0.2) - 0.3 * x[2] + 0.1 * sum(x[3:])


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.floats(-3, 3), st.floats(-6, 6), st.floats(-50, 50)), min_size=1, max_size=8),
    st.integers(),
)
def test_a_linear_models_weights_are_coefficient_times_deviation_in_any_unit(columns, seed):
    effects, magnitudes, place = np.array(columns).T
    units = 10.0**magnitudes
    reference = np.random.default_rng(0).normal(5, 1, (200, len(units))) * units
    features = [Feature(f"x{column}") for column in range(len(units))]
    product = known_product(lambda *x: (effects / units) @ np.array(x), features, reference)
    lime = lime_weights(product, place * units, seed=seed)
    assert list(lime.weights.values()) == pytest.approx(effects / units * reference.std(axis=0), abs=1e-7)


def test_missing_values_and_special_codes_are_left_out_of_the_deviation():
    product, lime = explained()
    reference = product.schema.columns(product.reference)
    scores = reference["score"][reference["score"] != NO_HISTORY]
    assert lime.weights["score"] == pytest.approx(0.01 * scores.std())
    assert lime.weights["savings"] == pytest.approx(4e-6 * np.nanstd(reference["savings"]))
    assert lime.weights["late"] == pytest.approx(-0.7 * reference["late"].std())
    assert lime.fidelity == pytest.approx(1)


def test_a_categorys_weight_is_this_value_against_the_others():
    product, lime = explained()
    jobs = product.schema.columns(product.reference)["job"]
    assert lime.weights["job"] == pytest.approx(-1.0 - np.where(jobs[jobs != 2] == 0, 0.5, 0).mean())


def test_missing_values_do_not_crash_it_and_weigh_like_a_category():
    product, lime = explained(savings=None, score="no_history")
    reference = product.schema.columns(product.reference)
    scores = reference["score"][reference["score"] != NO_HISTORY]
    assert lime.weights["savings"] == pytest.approx(-0.3 - 4e-6 * np.nanmean(reference["savings"]))
    assert lime.weights["score"] == pytest.approx(-0.9 - 0.01 * (scores.mean() - 700))


def test_noise_follows_the_spread_and_not_the_mean():
    product, _ = explained()
    scores = asked(product)["score"]
    assert 30 < np.abs(scores[scores != NO_HISTORY] - 690).max() < 45


def test_neighbours_stay_in_range_and_negative_ranges_are_not_clipped_at_zero():
    reference = np.random.default_rng(0).uniform(-9, -1, (100, 1))
    product = known_product(lambda x: x, [Feature("x", low=-9, high=-1)], reference)
    lime_weights(product, np.array([-1.5]))
    assert -9 <= asked(product)["x"].min() < -3 < asked(product)["x"].max() <= -1


def test_categories_whole_numbers_and_missing_values_all_vary():
    product, _ = explained()
    columns = asked(product)
    assert set(columns["job"]) == {0, 1, 2}
    assert set(columns["late"]) == {0, 1}
    assert NO_HISTORY in columns["score"]
    assert np.isnan(columns["savings"]).any()
    assert not np.isnan(columns["income"]).any()


def test_derived_features_follow_their_inputs():
    product, lime = explained(lambda *x: -x[-1], emi=9_000)
    columns = asked(product)
    assert columns["burden"] == pytest.approx(columns["emi"] / columns["income"])
    assert lime.weights["emi"] < 0 < lime.weights["income"]
    assert "burden" not in lime.weights


def test_a_formula_that_gives_nothing_never_reaches_a_model_that_refuses_it():
    features = [Feature("a"), Feature("b", whole=True, low=0), Feature("ratio", formula=Formula("a / b"))]
    reference = np.random.default_rng(0).integers(1, 9, (50, 3)).astype(float)
    product = known_product(lambda a, b, ratio: ratio, features, reference)
    product.model.refuses_missing = (2,)
    lime = lime_weights(product, product.schema.encode({"a": 5, "b": 1}))
    assert np.isfinite(asked(product)["ratio"]).all()
    assert lime.weights["b"] < 0 < lime.weights["a"]


@pytest.mark.parametrize("columns", [13, 60])
def test_the_kernel_keeps_most_of_the_sample_however_many_features(columns):
    product, row = plain_product(bent, columns), np.zeros(columns)
    axes = [axis_of(spread, row, 1.0) for spread in reference_spreads(product)]
    fitted, _ = neighbours(product, row, axes, Random(0))
    moved = np.count_nonzero(fitted.terms[1:], axis=0)
    for ring in (fitted.weights[moved == 1], fitted.weights[moved > 1]):
        assert ring.min() < ring.max()
        assert ring.sum() ** 2 / (ring**2).sum() > 0.9 * len(ring)


def test_a_flat_neighbourhood_is_widened():
    product = plain_product(lambda a, b: a > 2.5, 2)
    weights = lime_weights(product, np.zeros(2)).weights
    assert weights["x0"] > 10 * abs(weights["x1"])


def test_a_constant_model_has_no_weights():
    lime = lime_weights(plain_product(lambda a, b: 0.3, 2), np.zeros(2))
    assert (lime.weights, lime.fidelity) == ({"x0": 0, "x1": 0}, 1)


@pytest.mark.parametrize("place", [-1.5, 1.5])
def test_the_slope_is_local(place):
    product = plain_product(lambda x: x**2, 1)
    weight = lime_weights(product, np.array([place])).weights["x0"]
    assert weight == pytest.approx(2 * place * product.reference.std(), rel=0.01)


def test_one_wild_value_does_not_stretch_the_neighbourhood():
    product = plain_product(np.tanh, 1)
    product.reference[0] = 1e6
    assert lime_weights(product, np.zeros(1)).fidelity > 0.95


def test_it_does_not_change_from_run_to_run_and_seeds_differ_without_changing_the_ranking():
    product, row = plain_product(bent, 10), np.full(10, 0.3)
    runs = [lime_weights(product, row, seed=seed).weights for seed in (-1, 0, 1, 2, 3)]
    assert runs[1] == lime_weights(plain_product(bent, 10), row).weights
    assert len({run["x0"] for run in runs}) == 5
    assert len({tuple(sorted(run, key=lambda name: -abs(run[name]))[:3]) for run in runs}) == 1


@pytest.mark.parametrize("function", [lambda a, b: a * b, lambda a, b: np.sin(300 * a + 700 * b)])
def test_a_bad_fit_says_so(function):
    assert lime_weights(plain_product(function, 2), np.zeros(2)).fidelity < 0.1


def test_fidelity_is_measured_on_neighbours_that_were_not_fitted():
    product = plain_product(lambda a, b: a + b, 2)
    fitted = lime_weights(product, np.zeros(2)).samples
    product.model.function = lambda a, b: np.where(np.arange(len(a)) < fitted, a + b, a - b)
    lime = lime_weights(product, np.zeros(2))
    assert lime.weights["x1"] == pytest.approx(product.reference[:, 1].std())
    assert lime.fidelity == 0


def test_a_very_wide_model_gets_fewer_neighbours_and_still_its_slopes():
    product = plain_product(lambda *x: 2 * x[0] - x[1], 700)
    lime = lime_weights(product, product.reference[0])
    assert lime.samples < 10 * 700
    assert lime.weights["x0"] == pytest.approx(2 * product.reference[:, 0].std(), rel=0.01)
    assert lime.weights["x2"] == pytest.approx(0, abs=1e-6)
