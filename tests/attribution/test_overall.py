import numpy as np
import pytest

from bot.attribution.overall import importance, strongest_interaction
from bot.attribution.shap import shap_table
from tests.attribution.known import plain_product


def test_importance_is_near_the_mean_absolute_shap_value_and_largest_first():
    product = plain_product(lambda a, b, c: 0.3 * a - 2 * b, 3)
    found = importance(product)
    assert list(found) == ["x1", "x0", "x2"]
    truth = np.abs(shap_table(product, product.reference)).mean(axis=0)
    assert [found[name] for name in product.schema.names] == pytest.approx(truth, rel=0.25, abs=1e-9)


def test_the_strongest_interaction_is_found_with_its_size():
    product = plain_product(lambda a, b, c, d: -2 * a * c + 0.1 * a * b + d, 4, rows=80)
    row = np.array([1.0, 1.0, 1.5, 1.0])
    gaps = row - product.reference
    found = strongest_interaction(product, row, "x0")
    assert (found.feature, found.notable) == ("x2", True)
    assert found.size == pytest.approx(-2 * np.mean(gaps[:, 0] * gaps[:, 2]))


def test_a_feature_that_acts_alone_has_none_and_a_slight_one_is_not_notable():
    product = plain_product(lambda a, b, c: a + 0.01 * a * b + c, 3)
    assert strongest_interaction(product, np.ones(3), "x2") is None
    assert not strongest_interaction(product, np.ones(3), "x0").notable
