"""An ensemble as a list of boxes: each leaf's value, and what it asks of each feature."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Floats, Ints, Mask, Row, Rows
from bot.models.nodes import Nodes
from bot.models.pieces import Pieces, quantity_pieces


@dataclass(frozen=True, eq=False)
class Leaves:
    value: Floats
    tree: Ints  # Ascending.
    # Leaves by slots: indices into the table of distinct conditions below, at most one for each feature,
    # and then padding with condition 0, which is always true.
    conditions: NDArray[np.int32]
    # A condition holds where the value's piece is allowed and, for a quantity, `low < value <= high`.
    feature: Ints  # Ascending; -1 for condition 0.
    low: Floats
    high: Floats
    allowed_set: Ints  # A column of the feature's table in `allowed`.
    allowed: tuple[Mask, ...]  # For each feature: its pieces by its distinct sets of pieces.
    pieces: Pieces

    @cached_property
    def _starts(self) -> list[int]:
        return self.feature.searchsorted(np.arange(len(self.pieces) + 1)).tolist()

    def span(self, feature: int) -> slice:
        """The conditions on one feature."""
        return slice(self._starts[feature], self._starts[feature + 1])

    def meets(self, feature: int, values: Floats) -> Mask:
        """Values by the conditions on their feature."""
        span, piece = self.span(feature), self.pieces.of(feature, values)
        met = (self.low[span] < values[:, np.newaxis]) & (values[:, np.newaxis] <= self.high[span])
        met[~self.pieces.ordered[self.pieces.starts[feature] + piece]] = True
        met &= self.allowed[feature].take(piece, axis=0).take(self.allowed_set[span], axis=1)
        return met

    def met(self, rows: Rows) -> Mask:
        """Rows by all the conditions."""
        met = np.ones((len(rows), len(self.feature)), dtype=bool)
        for feature in range(len(self.pieces)):
            if (span := self.span(feature)).stop > span.start:
                met[:, span] = self.meets(feature, rows[:, feature])
        return met

    @cached_property
    def _allowed_cells(self) -> tuple[Mask, Ints, Ints]:
        """`allowed` as one flat table, with each real condition's first cell and its step for each piece."""
        sizes, widths = np.array([(table.size, table.shape[1]) for table in self.allowed]).T
        feature = self.feature[1:]
        first = (np.cumsum(sizes) - sizes)[feature] + self.allowed_set[1:]
        return np.concatenate([table.ravel() for table in self.allowed]), first, widths[feature]

    def met_by(self, row: Row) -> Mask:
        """The conditions that one row meets, all at once."""
        cells, first, step = self._allowed_cells
        piece, feature = self.pieces.locate(row[np.newaxis])[0], self.feature[1:]
        value, is_level = row.take(feature), ~self.pieces.ordered.take(self.pieces.starts + piece)
        within = (self.low[1:] < value) & (value <= self.high[1:]) | is_level.take(feature)
        return np.concatenate([[True], within & cells.take(first + step * piece.take(feature))])


def leaves_of(nodes: Nodes, value: Floats) -> Leaves:
    sets = _PieceSets(nodes)
    previous, paths = _paths(nodes)
    feature, low, high, piece_set = _narrowed(nodes, previous, sets)
    order = np.lexsort((high, low, piece_set, feature))
    keys = feature[order], low[order], high[order], piece_set[order]
    is_new = np.append(True, np.any([key[1:] != key[:-1] for key in keys], axis=0))
    condition = np.empty(len(nodes), dtype=np.int32)
    condition[order] = np.cumsum(is_new) - 1
    kept = order[is_new]
    feature, low, high, piece_set = feature[kept], low[kept], high[kept], piece_set[kept]
    allowed_set, allowed = sets.tables(feature, piece_set)
    leaves = nodes.leaves
    return Leaves(
        value[leaves],
        nodes.tree[leaves],
        condition[paths],
        feature,
        low,
        high,
        allowed_set,
        allowed,
        nodes.pieces,
    )


def _paths(nodes: Nodes) -> tuple[Ints, NDArray[np.int32]]:
    """Where the paths from the roots narrow each feature. Node 0, a root, stands for nowhere.

    For each split, the last node above it at which its feature was narrowed; and for each leaf, the last
    such node for each feature on its path.
    """
    slots = max(1, min(len(nodes.levels), len(nodes.pieces)))
    place = np.full(len(nodes), -1)
    place[nodes.leaves] = np.arange(len(nodes.leaves))
    narrows = np.concatenate([np.full(nodes.tree_count, -1), nodes.feature[nodes.splits].repeat(2)])
    narrows = narrows.astype(np.int16)
    paths = np.zeros((len(nodes.leaves), slots), dtype=np.int32)
    previous = np.zeros(len(nodes), dtype=np.intp)
    level, first, widest = np.zeros((nodes.tree_count, slots), dtype=np.int32), 0, 1
    for splits, children in nodes.levels:
        level = level[splits - first]
        # Slots fill from the left, so this finds the feature's own slot ahead of any empty one.
        slot = ((narrows[level] == nodes.feature[splits, np.newaxis]) | (level == 0)).argmax(axis=1)
        previous[splits] = level[np.arange(len(splits)), slot]
        level, first, widest = level.repeat(2, axis=0), children.start, max(widest, slot.max() + 1)
        level[np.arange(len(level)), slot.repeat(2)] = np.arange(children.start, children.stop)
        is_leaf = place[children] >= 0
        paths[place[children][is_leaf]] = level[is_leaf]
    return previous, paths[:, :widest]


def _narrowed(nodes: Nodes, previous: Ints, sets: "_PieceSets") -> tuple[Ints, Floats, Floats, Ints]:
    """The condition that holds at each node, on the feature that its parent read."""
    feature, piece_set = np.full(len(nodes), -1), np.zeros(len(nodes), dtype=np.intp)
    low, high = np.full(len(nodes), -np.inf), np.full(len(nodes), np.inf)
    for splits, children in nodes.levels:
        before, threshold = previous[splits], nodes.threshold[splits]
        compares = threshold > -np.inf
        feature[children] = nodes.feature[splits].repeat(2)
        low[children], high[children] = low[before].repeat(2), high[before].repeat(2)
        high[children][0::2] = np.minimum(high[before], np.where(compares, threshold, np.inf))
        low[children][1::2] = np.maximum(low[before], threshold)
        piece_set[children] = sets.divide(piece_set[before], nodes.route[splits], compares).ravel()
    return feature, low, high, piece_set


class _PieceSets:
    """Numbers the distinct sets of pieces. A set is the bits of an integer, and set 0 is everything."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._numbers = {-1: 0}
        self._routes: list[tuple[int, int, int]] = []
        for feature, cuts in enumerate(nodes.pieces.cuts):
            ordered, everything = _bits(quantity_pieces(cuts)), (1 << len(cuts) + 2) - 1
            self._routes += [(_bits(route), ordered, everything) for route in nodes.routes_of(feature)]

    def divide(self, before: Ints, route: Ints, compares: Mask) -> Ints:
        """The sets that go left and right, for each of some splits."""
        cases, case = np.unique((before * len(self._routes) + route) * 2 + compares, return_inverse=True)
        sets, divided = list(self._numbers), []
        for key in cases.tolist():
            number, route_number = divmod(key // 2, len(self._routes))
            on_route, ordered, everything = self._routes[route_number]
            for side in (on_route | ordered if key % 2 else on_route, everything & ~on_route):
                divided.append(self._numbers.setdefault(sets[number] & side, len(self._numbers)))
        return np.reshape(divided, (-1, 2))[case]

    def tables(self, feature: Ints, piece_set: Ints) -> tuple[Ints, tuple[Mask, ...]]:
        """Each condition's set, renumbered within its feature, and each feature's sets as a table."""
        sets, tables = list(self._numbers), []
        renumbered = np.zeros(len(feature), dtype=np.intp)
        starts = feature.searchsorted(np.arange(len(self._nodes.pieces) + 1))
        for count, start, end in zip(self._nodes.pieces.counts.tolist(), starts, starts[1:], strict=False):
            numbers, renumbered[start:end] = np.unique(piece_set[start:end], return_inverse=True)
            size = count // 8 + 1
            packed = np.frombuffer(b"".join(sets[n].to_bytes(size, "little") for n in numbers), np.uint8)
            table = np.unpackbits(packed.reshape(-1, size), axis=1, count=count, bitorder="little")
            tables.append(table.T.astype(bool, order="C"))
        return renumbered, tuple(tables)


def _bits(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
