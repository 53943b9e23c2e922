"""Scoring by walking every tree at once, a level at a time: best for a few rows, or for huge trees."""

import numpy as np

from bot.arrays import Floats, Ints, Rows
from bot.models.base import CHUNK_CELLS
from bot.models.nodes import LEAF, Nodes

# Paths in an unpruned tree differ widely in length, so the finished ones are set aside this often.
_LEVELS_BETWEEN_SWEEPS = 4
_FEWEST_TO_SWEEP = 4096
_LOWEST = np.finfo(np.float64).min


class Walk:
    def __init__(self, nodes: Nodes, value: Floats) -> None:
        self._nodes, self._value = nodes, value
        self._is_split = nodes.route != LEAF
        self._route = np.maximum(nodes.route, 0)
        # A walker moves to `right`, less one where it goes left. Nothing is at most NaN, so a leaf keeps it.
        self._right = nodes.left + self._is_split
        self._threshold = np.where(self._is_split, nodes.threshold, np.nan)
        self.chunk = max(1, CHUNK_CELLS // max(nodes.tree_count, len(nodes.route_feature)))

    def total(self, rows: Rows) -> Floats:
        """The sum of the leaves that each row reaches."""
        views = self._views(rows)
        node, row = self._at_roots(len(rows))
        start = row * views.shape[1]
        total = np.zeros(len(rows))
        for depth in range(len(self._nodes.levels)):
            if depth > _LEVELS_BETWEEN_SWEEPS and depth % _LEVELS_BETWEEN_SWEEPS == 0:
                walking = np.flatnonzero(self._is_split.take(node))
                if not len(walking):
                    break
                if len(node) >= _FEWEST_TO_SWEEP:
                    total += np.bincount(row, self._value.take(node), len(rows))
                    node, row, start = node.take(walking), row.take(walking), start.take(walking)
            node = self._step(views, start, node)
        return total + np.bincount(row, self._value.take(node), len(rows))

    def visitors(self, rows: Rows) -> Ints:
        """For each node, one of the rows that reach it or, where none does, its nearest ancestor."""
        views, visitor = self._views(rows), np.zeros(len(self._nodes), dtype=np.intp)
        node, row = self._at_roots(len(rows))
        for splits, children in self._nodes.levels:
            visitor[children] = visitor[splits].repeat(2)
            node = self._step(views, row * views.shape[1], node)
            visitor[node] = row
        return visitor

    def _at_roots(self, rows: int) -> tuple[Ints, Ints]:
        """The node and the row of each walker: one for every tree and row."""
        return np.divmod(np.arange(self._nodes.tree_count * rows), rows)

    def _step(self, views: Floats, start: Ints, node: Ints) -> Ints:
        return self._right.take(node) - (
            views.take(start + self._route.take(node)) <= self._threshold.take(node)
        )

    def _views(self, rows: Rows) -> Floats:
        """Each row as each route sees it, so that one comparison with a threshold settles any split."""
        nodes = self._nodes
        piece = nodes.pieces.locate(rows)
        ordered = nodes.pieces.ordered.take(piece + nodes.pieces.starts)
        quantities = np.where(ordered, np.maximum(rows, _LOWEST), np.nan)
        on_route = nodes.route_pieces.take(piece.take(nodes.route_feature, axis=1) + nodes.route_starts)
        return np.where(on_route, -np.inf, quantities.take(nodes.route_feature, axis=1))
