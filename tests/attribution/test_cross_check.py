from dataclasses import replace

import numpy as np
import pytest

from bot.attribution.cross_check import cross_check
from bot.attribution.lime import lime_weights
from bot.attribution.shap import shap_values
from tests.attribution.known import lending_product, plain_product, scorecard


def both(product, row):
    return shap_values(product, row), lime_weights(product, row)


def checked(product, row):
    return cross_check(product, row, *both(product, row))


@pytest.fixture(scope="module")
def linear():
    product = lending_product(lambda *x: scorecard(*x) - 3 * x[-1])
    return [(product, row, *both(product, row)) for row in product.reference[:40]]


def test_the_methods_match_on_a_linear_model_with_every_kind_of_feature(linear):
    for case in linear:
        check = cross_check(*case)
        assert (check.agree, check.verdict) == (True, "agree")
        assert [group.lime for group in check.groups] == pytest.approx(
            [g.shap for g in check.groups], abs=1e-6
        )


def test_a_derived_feature_and_its_inputs_are_one_group(linear):
    product, row, shap, lime = linear[0]
    groups = {group.name: group for group in cross_check(product, row, shap, lime).groups}
    assert set(groups) == {"burden", "late", "score", "job", "savings"}
    assert groups["burden"].features == ("income", "emi", "burden")
    assert groups["burden"].shap == pytest.approx(
        sum(shap.values[name] for name in groups["burden"].features)
    )


def flipped(values):
    return {name: -value for name, value in values.items()}


def shuffled(values):
    """Each feature takes the value of the one as far from the other end of the ranking."""
    ranked = sorted(values, key=lambda name: abs(values[name]))
    return {name: values[other] for name, other in zip(ranked, reversed(ranked), strict=True)}


def test_flipped_signs_are_caught(linear):
    for product, row, shap, lime in linear:
        assert cross_check(product, row, replace(shap, values=flipped(shap.values)), lime).verdict == "signs"
        assert (
            cross_check(product, row, shap, replace(lime, weights=flipped(lime.weights))).verdict == "signs"
        )


def test_a_shuffled_explanation_is_caught():
    product = plain_product(lambda *x: 2.0 ** -np.arange(7) @ np.array(x), 7, rows=100)
    for row in product.reference[:20]:
        shap, lime = both(product, row)
        assert not cross_check(product, row, replace(shap, values=shuffled(shap.values)), lime).agree
        assert not cross_check(product, row, shap, replace(lime, weights=shuffled(lime.weights))).agree


def test_a_feature_that_is_flat_where_the_applicant_stands_is_no_disagreement():
    product = plain_product(lambda a, b: 2 * a.clip(-1, 1) + 0.5 * b, 2)
    assert checked(product, np.array([-4.0, 1.0])).agree


def test_reasons_that_hide_one_another_are_a_disagreement_and_it_says_where():
    product = plain_product(lambda a, b, c: -6.0 * ((a < -4) | (b < -4)) + c, 3)
    check = checked(product, np.array([-6.0, -6.0, 1.0]))
    assert check.verdict == "ranks"
    assert {group.name for group in check.groups if not group.agree} >= {"x0", "x1"}


def test_a_poor_fit_confirms_nothing():
    check = checked(plain_product(lambda a, b: np.sin(300 * a + 700 * b), 2), np.zeros(2))
    assert (check.agree, check.verdict) == (False, "poor_fit")


def test_on_the_demo_most_applicants_agree_and_some_do_not(demo):
    checks = [checked(demo, row) for row in demo.reference[:100]]
    assert 60 < sum(check.agree for check in checks) < 100
    foir = next(group for group in checks[0].groups if group.name == "foir")
    assert {"monthly_income", "co_applicant_income", "existing_emi", "loan_amount"} < set(foir.features)


def test_a_model_that_reads_nothing_leaves_nothing_to_dispute():
    product = plain_product(lambda a: 0.3, 1)
    product.model.used = ()
    check = checked(product, np.zeros(1))
    assert check.agree
    assert [(group.shap, group.lime) for group in check.groups] == [(0, 0)]
