"""Scoring many rows at once with a bit for each row, so that one machine word takes 64 rows down a branch."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Floats, Ints, Rows
from bot.models.base import CHUNK_CELLS
from bot.models.nodes import Nodes

# Sets of rows, one set to a line.
RowSets: TypeAlias = NDArray[np.uint64]

_FEWEST_ROWS = 128
# Every node is visited here, where a walk visits one a level. Past this many to a level, walking is faster.
_MOST_NODES_A_LEVEL = 25
_MOST_WORDS = 2**19
_MOST_ROWS = 4096


def suits_slicing(nodes: Nodes, rows: int) -> bool:
    is_small = len(nodes) <= min(_MOST_NODES_A_LEVEL * nodes.tree_count * len(nodes.levels), _MOST_WORDS // 2)
    return rows >= _FEWEST_ROWS and is_small


class Sliced:
    def __init__(self, nodes: Nodes, value: Floats) -> None:
        self._nodes = nodes
        self._features = [(f, routes) for f in range(len(nodes.pieces)) if len(routes := nodes.routes_of(f))]
        self.chunk = min(_MOST_ROWS, 64 * (_MOST_WORDS // len(nodes)))
        # Each split's line in the table of rows at or under a threshold. Line 0 is empty.
        line, first = np.zeros(len(nodes), dtype=np.intp), 1
        for feature, _ in self._features:
            splits = np.flatnonzero((nodes.feature == feature) & (nodes.threshold > -np.inf))
            line[splits] = first + nodes.thresholds[feature].searchsorted(nodes.threshold[splits])
            first += len(nodes.thresholds[feature])
        # Many splits make the same test, which is then worked out once.
        tests, test = np.unique(
            line[nodes.splits] * len(nodes) + nodes.route[nodes.splits], return_inverse=True
        )
        self._test_line, self._test_route = np.divmod(tests, len(nodes))
        self._tests = np.split(test, np.cumsum([len(splits) for splits, _ in nodes.levels])[:-1])
        # Leaves by trees, padded to a power of two with a node that no row reaches.
        tree = nodes.tree[nodes.leaves]
        place = np.arange(len(tree)) - tree.searchsorted(tree)
        self._leaves = np.full((1 << max(1, int(place.max()).bit_length()), nodes.tree_count), len(nodes))
        self._leaves[place, tree] = nodes.leaves
        self._values = np.append(value, 0.0)[self._leaves.T]

    def total(self, rows: Rows) -> Floats:
        """The sum of the leaves that each row reaches."""
        reached = self._reached(self._going_left(rows))
        total = np.zeros(reached.shape[1] * 64)
        step = max(1, CHUNK_CELLS // max(len(total), len(self._leaves) * reached.shape[1]))
        for first in range(0, self._nodes.tree_count, step):
            values = self._values[first : first + step]
            place = _places(reached.take(self._leaves[:, first : first + step], axis=0))
            total += values.take(place + np.arange(0, values.size, values.shape[1])[:, np.newaxis]).sum(
                axis=0
            )
        return total[: len(rows)]

    def _going_left(self, rows: Rows) -> RowSets:
        """The rows that pass each distinct test."""
        pieces = self._nodes.pieces
        under, on_route = [np.zeros((1, -(-len(rows) // 64)), dtype=np.uint64)], []
        for feature, routes in self._features:
            values, thresholds = np.ascontiguousarray(rows[:, feature]), self._nodes.thresholds[feature]
            piece = pieces.of(feature, values)
            # No row is in two sets, so adding sets joins them.
            on_route.append(routes.astype(np.uint64) @ _grouped(piece, routes.shape[1]))
            if len(thresholds):
                is_quantity = pieces.ordered.take(piece + pieces.starts[feature])
                rank = np.where(is_quantity, thresholds.searchsorted(values), len(thresholds))
                under.append(_grouped(rank, len(thresholds) + 1)[:-1].cumsum(axis=0, dtype=np.uint64))
        return np.concatenate(under).take(self._test_line, axis=0) | np.concatenate(on_route).take(
            self._test_route, axis=0
        )

    def _reached(self, going_left: RowSets) -> RowSets:
        """The rows that reach each node, and one last empty set."""
        nodes = self._nodes
        reached = np.empty((len(nodes) + 1, going_left.shape[1]), dtype=np.uint64)
        reached[: nodes.tree_count], reached[-1] = ~np.uint64(0), 0
        for (splits, children), tests in zip(nodes.levels, self._tests, strict=True):
            here, left = reached.take(splits, axis=0), going_left.take(tests, axis=0)
            left &= here
            here ^= left
            reached[children][0::2], reached[children][1::2] = left, here
        return reached


def _grouped(group: Ints, count: int) -> RowSets:
    """The rows in each of `count` groups."""
    row, words = np.arange(len(group)), -(-len(group) // 64)
    sets = np.zeros(count * words, dtype=np.uint64)
    np.add.at(sets, group * words + (row >> 6), np.uint64(1) << (row & 63).astype(np.uint64))
    return sets.reshape(count, words)


def _places(leaves: RowSets) -> NDArray[np.unsignedinteger]:
    """From the rows at each leaf of each tree, the place of each row's leaf in each tree, a bit at a time."""
    place = np.zeros((leaves.shape[1], leaves.shape[2] * 64), dtype=np.min_scalar_type(len(leaves) - 1))
    while half := len(leaves) // 2:
        in_upper_half = np.bitwise_or.reduce(leaves[half:], axis=0)
        place += place
        place |= np.unpackbits(in_upper_half.view(np.uint8), axis=1, bitorder="little")
        leaves = leaves[:half] | leaves[half:]
    return place
