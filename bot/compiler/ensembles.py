"""From any library's trees over encoded columns, to `Trees` over the lender's features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from bot.arrays import Floats, Ints, Mask
from bot.compiler.columns import Column, pieces_of, samples
from bot.errors import KyunError
from bot.models.base import Scale
from bot.models.limits import check_ensemble_size
from bot.models.nodes import LEAF, Nodes
from bot.models.pieces import quantity_pieces
from bot.models.trees import Trees


@dataclass(frozen=True)
class Tree:
    """Arrays by node, with the root first. A value goes left where it is at most the threshold."""

    left: Ints  # Negative at a leaf.
    right: Ints
    column: Ints
    threshold: Floats
    missing_left: Mask
    value: Floats
    # For the nodes that split on categories instead: the values that go left.
    members: Mapping[int, Sequence[int]] = field(default_factory=dict)


def trees_of(
    trees: Sequence[Tree], columns: list[Column], features: int, *, base: float, scale: Scale
) -> Trees:
    forest, order = _joined(trees)
    splits = order[forest.left[order] >= 0]
    splits = splits[np.argsort(forest.column[splits], kind="stable")]
    used, starts = np.unique(forest.column[splits], return_index=True)
    pieces = pieces_of([columns[j] for j in used], features)
    route, threshold = np.full(len(forest.left), LEAF), np.zeros(len(forest.left))
    routes: dict[tuple[int, bytes], int] = {}
    groups = zip((columns[j] for j in used), np.split(splits, starts[1:]), strict=False)
    for column, nodes in sorted(groups, key=lambda group: group[0].feature):
        threshold[nodes], masks, which = _in_raw_terms(forest, nodes, column, pieces.cuts[column.feature])
        numbers = [routes.setdefault((column.feature, mask.tobytes()), len(routes)) for mask in masks]
        route[nodes] = np.array(numbers)[which]
    route_feature = np.array([feature for feature, _ in routes], dtype=np.intp)
    route_pieces = np.frombuffer(b"".join(mask for _, mask in routes), dtype=bool)
    laid_out = Nodes(pieces, route[order], threshold[order], route_feature, route_pieces)
    return Trees(laid_out, np.where(forest.left < 0, forest.value, 0.0)[order], base, scale)


def _joined(trees: Sequence[Tree]) -> tuple[Tree, Ints]:
    """All the trees in one set of arrays, and their nodes level by level."""
    sizes = np.array([len(tree.left) for tree in trees], dtype=np.intp)
    check_ensemble_size(trees=len(trees), nodes=int(sizes.sum()))
    roots = np.cumsum(sizes) - sizes
    left, right, column, threshold, missing_left, value = (
        np.concatenate([getattr(tree, name) for tree in trees])
        for name in ("left", "right", "column", "threshold", "missing_left", "value")
    )
    left, right = (np.where(left < 0, -1, child + roots.repeat(sizes)) for child in (left, right))
    members = {
        int(root) + node: found
        for root, t in zip(roots, trees, strict=True)
        for node, found in t.members.items()
    }
    levels, seen = [roots], len(roots)
    while len(splits := levels[-1][left[levels[-1]] >= 0]):
        levels.append(np.column_stack([left[splits], right[splits]]).ravel())
        check_ensemble_size(depth=len(levels) - 1)
        if (seen := seen + len(levels[-1])) > len(left):
            raise KyunError("The model is damaged: one of its trees has a loop.")
    return Tree(left, right, column, threshold, missing_left.astype(bool), value, members), np.concatenate(
        levels
    )


def _in_raw_terms(forest: Tree, nodes: Ints, column: Column, cuts: Floats) -> tuple[Floats, list[Mask], Ints]:
    """For the splits on one column: their raw thresholds, their distinct routes, and which each takes."""
    levels = column.value(samples(cuts)).astype(float)
    threshold, missing_left = forest.threshold[nodes], forest.missing_left[nodes]
    raw = np.full(len(nodes), -np.inf)
    compared = quantity_pieces(cuts) & bool(column.slope)
    if column.slope:
        distinct, inverse = np.unique(threshold, return_inverse=True)
        raw = column.crossings(distinct)[inverse]
    all_left = raw == np.inf
    # Splits share a route where they divide the pieces alike, so each is worked out once.
    case = np.sort(levels[~compared]).searchsorted(threshold, side="right") * 4 + all_left * 2 + missing_left
    if forest.members:
        case = np.where([node in forest.members for node in nodes.tolist()], -1 - nodes, case)
    _, first, which = np.unique(case, return_index=True, return_inverse=True)
    masks = []
    for at in first:
        members = forest.members.get(nodes[at])
        goes_left = levels <= threshold[at] if members is None else np.isin(levels, members)
        masks.append(
            np.where(compared, all_left[at], np.where(np.isnan(levels), missing_left[at], goes_left))
        )
    return np.where(all_left, -np.inf, raw), masks, which
