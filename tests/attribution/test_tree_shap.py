import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

import bot
from bot.attribution import leaf_blocks, tree_shap
from bot.attribution.tree_shap import TreeShap
from tests.attribution.known import brute_force


def grown(forest, *, columns, rows, baseline, seed=0):
    """A product fitted to noise, which makes its trees deep, and all the rows that it was fitted on."""
    random = np.random.default_rng(seed)
    table = random.normal(size=(rows, columns)).round(1)
    table[random.random(table.shape) < 0.05] = np.nan
    frame = pd.DataFrame(table).add_prefix("x")
    forest.set_params(random_state=seed).fit(frame, np.arange(rows) % 2)
    product = bot.from_estimator(forest, frame, spec={"reasons": {"baseline": "all"}}, good=1)
    return replace(product, reference=table[:baseline]), table


@settings(max_examples=25)
@given(
    columns=st.integers(1, 9),
    depth=st.none() | st.integers(1, 8),
    baseline=st.integers(1, 40),
    kept=st.sampled_from([0, 300, 1 << 22]),
    seed=st.integers(0, 99),
)
def test_tables_and_long_leaves_both_match_shapleys_formula(columns, depth, baseline, kept, seed):
    forest = RandomForestClassifier(3, max_depth=depth)
    product, rows = grown(forest, columns=columns, rows=200, baseline=baseline, seed=seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tree_shap, "_KEPT_CELLS", kept)
        explainer = TreeShap(product.model.leaves, product.reference)
    expected = brute_force(product, rows[-1])
    assert explainer.one(rows[-1]).values == pytest.approx(expected, abs=1e-10)
    assert explainer.many(rows)[-1] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("kept", [0, 1 << 22])
def test_a_baseline_and_a_batch_in_several_packs_give_the_same_values(monkeypatch, kept):
    product, rows = grown(ExtraTreesClassifier(2), columns=10, rows=210, baseline=150)
    whole = TreeShap(product.model.leaves, product.reference)
    expected = np.array([whole.one(row).values for row in rows])
    monkeypatch.setattr(tree_shap, "_KEPT_CELLS", kept)
    monkeypatch.setattr(leaf_blocks, "_PACKED_BYTES", 9 * len(product.model.leaves.feature))
    in_packs = TreeShap(product.model.leaves, product.reference)
    assert in_packs.one(rows[0]).values == pytest.approx(expected[0], abs=1e-12)
    assert in_packs.many(rows) == pytest.approx(expected, abs=1e-12)


def test_an_unpruned_forest_against_thousands_of_rows_adds_up_in_bounded_memory():
    product, rows = grown(ExtraTreesClassifier(3), columns=40, rows=3000, baseline=2000)
    leaves = product.model.leaves
    assert leaves.conditions.shape[1] > 20
    tracemalloc.start()
    values = TreeShap(leaves, product.reference).one(rows[-1]).values
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    gap = product.model.output(rows[-1:])[0] - product.model.output(product.reference).mean()
    assert values.sum() == pytest.approx(gap, abs=1e-10)
    assert peak < 80e6


def test_a_tree_without_a_split_gives_nothing():
    product, rows = grown(RandomForestClassifier(2, min_samples_split=999), columns=2, rows=200, baseline=9)
    assert not TreeShap(product.model.leaves, product.reference).many(rows).any()
