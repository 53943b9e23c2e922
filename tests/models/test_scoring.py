import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import KyunError
from bot.models.storage import Stored, dump, restore
from tests import zoo

COMPILED = [family for family in zoo.FAMILIES if family != "opaque"]
TREES = ["forest", "boosting", "native_boosting", "xgboost", "lightgbm"]


@pytest.mark.parametrize("family", COMPILED)
def test_a_row_scores_the_same_to_the_bit_in_any_batch(family):
    model, rows = zoo.model(family), zoo.rows()
    for size in (1, 7, 130):
        parts = [model.probability(rows[start : start + size]) for start in range(0, len(rows), size)]
        np.testing.assert_array_equal(np.concatenate(parts), model.probability(rows))
    assert model.output(rows[:0]).shape == (0,)


@pytest.mark.parametrize("family", TREES)
def test_the_leaves_that_a_row_meets_add_up_to_its_output(family):
    model, rows = zoo.model(family), zoo.rows()
    rows[:, 0] = np.resize([*model.edges(0), *np.nextafter(model.edges(0), np.inf), np.nan], len(rows))
    reached = model.leaves.met(rows)[:, model.leaves.conditions].all(axis=2)
    assert (reached.sum(axis=1) == model.nodes.tree_count).all()
    np.testing.assert_array_equal(model.from_total(reached @ model.leaves.value), model.output(rows))


def test_a_forest_keeps_exact_shares_of_its_votes():
    assert set(zoo.model("forest").output(zoo.rows())) >= {0.0, 0.4, 0.6, 1.0}


def test_linear_terms_add_up():
    model, rows = zoo.model("logistic"), zoo.rows()
    terms = sum(model.term(feature, rows[:, feature]) for feature in model.used)
    np.testing.assert_allclose(terms, model.encoding.transform(rows) @ model.weights, atol=1e-12)


def test_the_gradient_matches_finite_differences():
    model = zoo.model("mlp")
    encoded = model.encoding.transform(zoo.rows()[:5])
    steps = np.eye(encoded.shape[1]) * 1e-6
    slopes = [(model.forward(encoded + step) - model.forward(encoded - step)) / 2e-6 for step in steps]
    np.testing.assert_allclose(model.gradient(encoded), np.transpose(slopes), atol=1e-6)


@pytest.mark.parametrize("family", zoo.FAMILIES)
def test_a_stored_model_scores_the_same_with_a_feature_added(family):
    stored, rows = dump(zoo.model(family)), zoo.rows()
    restored = restore(
        Stored(json.loads(json.dumps(stored.description)), stored.arrays, stored.skops), features=7
    )
    np.testing.assert_array_equal(restored.output(np.c_[rows, rows[:, 0]]), zoo.model(family).output(rows))


@settings(max_examples=300)
@given(st.sampled_from(["logistic", "mlp", "xgboost", "isotonic"]), st.data())
def test_damaged_arrays_give_an_error_or_a_number(family, data):
    stored = dump(zoo.model(family))
    name = data.draw(st.sampled_from(sorted(stored.arrays)))
    array = stored.arrays[name].copy()
    at = data.draw(st.integers(0, array.size - 1))
    damage = data.draw(st.sampled_from([None, -2, -1, 0, 1, 10**6, np.nan, np.inf]))
    if damage is None:
        array = array.ravel()[:at]
    else:
        array = array.astype(float) if isinstance(damage, float) else array
        array.flat[at] = damage
    with suppress(KyunError):
        model = restore(Stored(stored.description, {**stored.arrays, name: array}), features=6)
        assert np.isfinite(model.output(zoo.rows()[:130])).all()
