"""An ensemble's leaves, arranged once for bounding: best first in each tree, with conditions as ranges."""

from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Ints
from bot.models.leaves import Leaves
from bot.models.nodes import distinct
from bot.models.trees import Trees
from bot.product.features import Feature
from bot.product.product import Product, per_product


@dataclass(frozen=True)
class LeafIndex:
    tree: Ints
    value: Floats
    conditions: Ints  # Slots by leaves.
    # Every quantity that meets a condition lies in `low < x <= high`. A category's range is everything.
    low: Floats
    high: Floats
    # All the features' cut points, each feature's ending with infinity and then NaN.
    cuts: Floats
    starts: Ints  # Where each feature's begin, and then where the last ends.
    low_cut: Ints  # Each condition's `low` and `high`, as positions in `cuts`.
    high_cut: Ints


@per_product
def _indexes(product: Product) -> dict[Trees, LeafIndex]:
    return {}


def leaf_index(product: Product, model: Trees) -> LeafIndex:
    """For the product's model, or for one of its members."""
    indexes = _indexes(product)
    if model not in indexes:
        indexes[model] = _arrange(product, model.leaves)
    return indexes[model]


def _arrange(product: Product, leaves: Leaves) -> LeafIndex:
    count = len(leaves.feature)
    low, high = np.full(count, -np.inf), np.full(count, np.inf)
    low_cut, high_cut = np.zeros(count, dtype=np.intp), np.zeros(count, dtype=np.intp)
    cuts, starts = [], [0]
    for column, feature in enumerate(product.schema.features[: len(leaves.pieces)]):
        span = leaves.span(column)
        if span.stop > span.start and not feature.is_category:
            low[span], high[span] = _ranges(leaves, column, feature)
        cuts.append(np.append(distinct(np.concatenate([low[span], high[span], [np.inf]])), np.nan))
        low_cut[span], high_cut[span] = (starts[-1] + cuts[-1].searchsorted(end[span]) for end in (low, high))
        starts.append(starts[-1] + len(cuts[-1]))
    order = np.lexsort((-leaves.value, leaves.tree))
    conditions = leaves.conditions[order].T.astype(np.intp, order="C")
    return LeafIndex(
        leaves.tree[order], leaves.value[order], conditions, low, high,
        np.concatenate(cuts), np.array(starts), low_cut, high_cut,
    )  # fmt: skip


def _ranges(leaves: Leaves, column: int, feature: Feature) -> tuple[Floats, Floats]:
    """The narrowest range around each condition's quantities. Where it has none, `low` is above `high`."""
    span, cuts = leaves.span(column), leaves.pieces.cuts[column]
    first = leaves.pieces.starts[column]
    ordered = leaves.pieces.ordered[first : first + len(cuts) + 1, np.newaxis]
    piece_low, piece_high = np.append(-np.inf, cuts)[:, np.newaxis], np.append(cuts, np.inf)[:, np.newaxis]
    low = np.where(ordered, np.maximum(piece_low, leaves.low[span]), piece_low)
    high = np.where(ordered, np.minimum(piece_high, leaves.high[span]), piece_high)
    is_code = ~ordered & (piece_high == [code.value for code in feature.special]).any(axis=1, keepdims=True)
    met = leaves.allowed[column][:-1].take(leaves.allowed_set[span], axis=1) & (low < high) & ~is_code
    return np.where(met, low, np.inf).min(axis=0), np.where(met, high, -np.inf).max(axis=0)
