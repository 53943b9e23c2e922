"""The nodes of a tree ensemble, laid out level by level."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Ints, Mask
from bot.models.pieces import Pieces

LEAF = -1


@dataclass(frozen=True, eq=False)
class Nodes:
    """Every root, then every root's children, and so on. The order alone gives the links, so none can loop.

    A value goes left where its piece is on the node's route, or where it is a quantity no greater than the
    node's threshold. A split on categories has a threshold of minus infinity. The route of a split on a
    number holds only the special codes, and the missing value, that go left.
    """

    pieces: Pieces
    route: Ints  # For each node; LEAF for a leaf.
    threshold: Floats  # For each node.
    route_feature: Ints  # For each route, ascending.
    route_pieces: Mask  # Route after route, with one entry for each piece of the route's feature.

    def __len__(self) -> int:
        return len(self.route)

    @cached_property
    def splits(self) -> Ints:
        return np.flatnonzero(self.route != LEAF)

    @cached_property
    def leaves(self) -> Ints:
        """The leaves, tree after tree."""
        leaves = np.flatnonzero(self.route == LEAF)
        return leaves[np.argsort(self.tree[leaves], kind="stable")]

    @property
    def tree_count(self) -> int:
        return len(self) - 2 * len(self.splits)

    @cached_property
    def left(self) -> Ints:
        """Each split's left child, which its right child follows. A leaf points to itself."""
        left = np.arange(len(self))
        left[self.splits] = np.arange(self.tree_count, len(self), 2)
        return left

    @cached_property
    def feature(self) -> Ints:
        """The feature that each node reads; LEAF for a leaf."""
        return np.append(self.route_feature, LEAF)[self.route]

    @cached_property
    def levels(self) -> list[tuple[Ints, slice]]:
        """For each depth: the splits there, and the span of their children."""
        levels, first, end = [], 0, self.tree_count
        while (last := int(self.splits.searchsorted(end))) > first:
            levels.append((self.splits[first:last], slice(end, end + 2 * (last - first))))
            first, end = last, end + 2 * (last - first)
        return levels

    @cached_property
    def tree(self) -> Ints:
        """The tree that each node belongs to."""
        tree = np.arange(len(self))
        for splits, children in self.levels:
            tree[children] = tree[splits].repeat(2)
        return tree

    @cached_property
    def route_starts(self) -> Ints:
        counts = self.pieces.counts[self.route_feature]
        return np.cumsum(counts) - counts

    def routes_of(self, feature: int) -> Mask:
        """One feature's routes by its pieces."""
        first, last = self.route_feature.searchsorted([feature, feature + 1])
        count = self.pieces.counts[feature]
        start = self.route_starts[first] if last > first else 0
        return self.route_pieces[start : start + (last - first) * count].reshape(-1, count)

    @cached_property
    def thresholds(self) -> list[Floats]:
        """Each feature's distinct thresholds, ascending."""
        compared = self.splits[self.threshold[self.splits] > -np.inf]
        compared = compared[np.argsort(self.feature[compared], kind="stable")]
        ends = self.feature[compared].searchsorted(np.arange(1, len(self.pieces)))
        return [distinct(part) for part in np.split(self.threshold[compared], ends)]


def distinct(values: Floats) -> Floats:
    """The sorted distinct values. `np.unique` would import `numpy.ma`, which a chat has no time for."""
    values = np.sort(values)
    return values[np.append(True, values[1:] != values[:-1])[: len(values)]]
