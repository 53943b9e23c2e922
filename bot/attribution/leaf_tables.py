"""Shapley values of short leaves by table look-up, at a cost that the baseline's size does not affect.

Take a leaf with k conditions, and an applicant who meets the set P of them. A coalition S reaches the
leaf if S lies within P and the baseline row meets the rest, which has some chance M[S]. Collecting the
terms of Shapley's formula gives condition i the value

    c - T[P without i],    where T[P] = the sum over S within P of M[S] (s-1)! (k-s-1)! / (k-1)!

and c is the same for every i, so it follows from the values having to add up. A leaf therefore needs
one table of 2^k numbers, and two passes of subset sums make it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from bot.arrays import Floats, Ints
from bot.attribution.games import subsets
from bot.attribution.leaf_blocks import WORKING_CELLS, Block, Packed

_CACHED_CELLS = 1 << 16  # What stays in a processor's cache between two steps.


@dataclass(frozen=True)
class Table:
    block: Block
    sums: Floats  # T times the leaf's value, as (patterns, leaves).
    reached: Floats  # The share of the baseline that reaches each leaf.

    @cached_property
    def _layout(self) -> tuple[Ints, Ints]:
        """Where each leaf's sums begin, and how far each condition that is met moves on from there."""
        return np.arange(len(self.block)), (len(self.block) << np.arange(self.block.length))[:, np.newaxis]

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        """What a leaf's shares add up to, for an applicant who reaches it and for one who does not."""
        return (1 - self.reached) * self.block.value, -self.reached * self.block.value

    def shares(self, met: Ints) -> Floats:
        """Each condition's Shapley value, from 1 where it is met. Both are (..., length, leaves)."""
        starts, strides = self._layout
        steps = met * strides
        cell = np.add.reduce(steps, axis=-2, keepdims=True)
        cell += starts
        without = self.sums.take(np.subtract(cell, steps, out=steps), mode="wrap")
        common = np.add.reduce(without, axis=-2, keepdims=True)
        common += np.where(cell >= self.sums.size - len(starts), *self._totals)
        common *= 1 / len(strides)
        return np.subtract(common, without, out=without)

    def add_many(self, applicants: Packed, values: Floats) -> None:
        """Add these leaves' part to the values, as (features, applicants), of many applicants."""
        length = self.block.length
        add = Table._add_looked_up if 1 << length < applicants.rows else Table._add_worked_out
        size = _CACHED_CELLS // length // min(1 << length, applicants.rows)
        for part, block in self.block.split(min(size, WORKING_CELLS // applicants.rows)):
            add(Table(block, self.sums[:, part].copy(), self.reached[part]), applicants, values)

    def _add_worked_out(self, applicants: Packed, values: Floats) -> None:
        met = applicants.met(self.block.conditions).transpose(2, 0, 1).astype(np.intp)
        shares = self.shares(met).reshape(applicants.rows, -1).T
        for feature, share in zip(self.block.features.flat, shares, strict=True):
            values[feature] += share

    def _add_looked_up(self, applicants: Packed, values: Floats) -> None:
        """Where applicants outnumber patterns, each pattern is worked out once."""
        every_pattern = subsets(self.block.length).astype(np.intp)[:, :, np.newaxis]
        shares = np.ascontiguousarray(self.shares(every_pattern.repeat(len(self.block), axis=2)).T)
        patterns, totals = applicants.patterns(self.block.conditions), list(values)
        for leaf, features in enumerate(self.block.features.T.tolist()):
            pattern = patterns[leaf].astype(np.intp)
            for feature, share in zip(features, shares[leaf], strict=True):
                totals[feature] += share.take(pattern, mode="wrap")  # No index wraps; the mode is quickest.


def tabulate(block: Block, baseline: Iterable[Packed]) -> Table:
    counts = np.zeros((1 << block.length, len(block)))
    for packed in baseline:
        for part, some in block.split(_CACHED_CELLS // packed.rows):
            cells = packed.patterns(some.conditions) + (np.arange(len(some)) << block.length)[:, np.newaxis]
            found = np.bincount(cells.ravel(), minlength=len(some) << block.length)
            # Reversed, so that a pattern stands for the conditions that are not met.
            counts[::-1, part] += found.reshape(len(some), -1).T
    counts /= counts[:, 0].sum()
    reached = counts[0].copy()
    _sum_subsets(counts)
    counts *= _weights(block.length)[:, np.newaxis]
    _sum_subsets(counts)
    counts *= block.value
    return Table(block, counts, reached)


def _weights(length: int) -> Floats:
    between = [1 / ((length - 1) * comb(length - 2, size - 1)) for size in range(1, length)]
    return np.array([0.0, *between, 0.0])[np.bitwise_count(np.arange(1 << length))]


def _sum_subsets(table: Floats) -> None:
    for bit in range(len(table).bit_length() - 1):
        halves = table.reshape(-1, 2, table.shape[1] << bit)
        halves[:, 1] += halves[:, 0]
