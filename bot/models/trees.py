"""A tree, a forest or a boosted ensemble, over the lender's features."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Rows
from bot.models.base import Model, Scale
from bot.models.leaves import Leaves, leaves_of
from bot.models.nodes import LEAF, Nodes, distinct
from bot.models.sliced import Sliced, suits_slicing
from bot.models.walk import Walk

# 50 votes of 100 must come to 0.5 exactly, as they do in the original, or a tie at the cut-off would flip.
_PROBABILITY_DECIMALS = 12


@dataclass(frozen=True, eq=False)
class Trees(Model):
    """The output is `base` plus one leaf from each tree."""

    nodes: Nodes
    node_value: Floats  # Only the leaves' entries count.
    base: float
    leaf_scale: Scale
    refuses_missing: tuple[int, ...] = ()

    @property
    def scale(self) -> Scale:
        return self.leaf_scale

    @cached_property
    def used(self) -> tuple[int, ...]:
        return tuple(sorted(set(self.nodes.route_feature.tolist())))

    def edges(self, feature: int) -> Floats:
        """Sorted cut points: the output is constant on each `edges[i-1] < x <= edges[i]`."""
        return self._edges[feature]

    @cached_property
    def _edges(self) -> list[Floats]:
        both = zip(self.nodes.thresholds, self.nodes.pieces.cuts, strict=True)
        return [distinct(np.concatenate(pair)) for pair in both]

    @cached_property
    def leaves(self) -> Leaves:
        return leaves_of(self.nodes, self._value)

    @cached_property
    def _value(self) -> Floats:
        """The leaves' values, moved in their last bits onto a grid where any sum of one a tree is exact.

        So the order of adding never matters, and a row scores the same alone, in a batch or in a search.
        """
        value = np.where(self.nodes.route == LEAF, self.node_value, 0.0)
        largest = np.zeros(self.nodes.tree_count)
        np.maximum.at(largest, self.nodes.tree, np.abs(value))
        grid = 2 * np.spacing(max(largest.sum(), 1.0))
        return np.rint(value / grid) * grid

    @cached_property
    def _walk(self) -> Walk:
        return Walk(self.nodes, self._value)

    @cached_property
    def _sliced(self) -> Sliced:
        return Sliced(self.nodes, self._value)

    def output(self, rows: Rows) -> Floats:
        scorer = self._sliced if suits_slicing(self.nodes, len(rows)) else self._walk
        return self.from_total(self._in_chunks(scorer.total, rows, scorer.chunk))

    def from_total(self, total: Floats) -> Floats:
        """The output, to the last bit, where the leaves reached add up to `total`."""
        output = total + self.base
        return output if self.scale == "log_odds" else output.round(_PROBABILITY_DECIMALS).clip(0.0, 1.0)

    def rescaled(self, factor: float, shift: float) -> "Trees":
        return replace(self, node_value=self.node_value * factor, base=self.base * factor + shift)
