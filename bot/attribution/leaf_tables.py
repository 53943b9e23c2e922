"""Shapley values of short leaves by table look-up, at a cost that the baseline's size does not affect.

Take a leaf with k conditions, and an applicant who meets the set P of them. A coalition S reaches the
leaf if S lies within P and the baseline row meets the rest, which has some chance M[S]. Collecting the
terms of Shapley's formula gives condition i the value

    c - T[P without i],    where T[P] = the sum over S within P of M[S] (s-1)! (k-s-1)! / (k-1)!

and c is the same for every i, so it follows from the values having to add up. A leaf therefore needs
one table of 2^k numbers, and two passes of subset sums make it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from bot.arrays import Floats, Mask
from bot.attribution.games import subsets
from bot.attribution.leaf_blocks import WORKING_CELLS, Block, Packed

_CACHED_CELLS = 1 << 16  # What stays in a processor's cache between two steps.
_LEAVES_AT_ONCE = 32


@dataclass(frozen=True)
class Table:
    block: Block
    sums: Floats  # T times the leaf's value, as (patterns, leaves).
    reached: Floats  # The share of the baseline that reaches each leaf.

    def shares(self, met: Mask) -> Floats:
        """Each condition's Shapley value, from whether it is met. Both are (..., length, leaves)."""
        length, leaves = self.block.conditions.shape
        steps = met * (leaves << np.arange(length))[:, np.newaxis]
        pattern = steps.sum(axis=-2, keepdims=True)
        without = self.sums.take(pattern + np.arange(leaves) - steps)
        total = ((pattern == self.sums.size - leaves) - self.reached) * self.block.value
        return np.subtract((total + without.sum(axis=-2, keepdims=True)) / length, without, out=without)

    def add_many(self, applicants: Packed, values: Floats) -> None:
        """Add these leaves' part to the values of many applicants."""
        length = self.block.length
        patterns_repeat = 1 << length < applicants.rows
        shares_of = Table._looked_up if patterns_repeat else Table._worked_out
        size = WORKING_CELLS // length // min(1 << length, applicants.rows)
        for part, block in self.block.split(min(_LEAVES_AT_ONCE, size)):
            table = Table(block, self.sums[:, part].copy(), self.reached[part])
            present = np.flatnonzero(np.bincount(block.features.ravel()))
            # A matrix product adds the shares up by feature several times faster than a scatter does.
            by_feature = (block.features.T.reshape(-1, 1) == present).astype(np.float64)
            added = [shares.reshape(len(shares), -1) @ by_feature for shares in shares_of(table, applicants)]
            values[:, present] += np.concatenate(added)

    def _worked_out(self, applicants: Packed) -> Iterator[Floats]:
        met = applicants.met(self.block.conditions).view(bool)
        yield self.shares(met.transpose(2, 0, 1)).transpose(0, 2, 1)

    def _looked_up(self, applicants: Packed) -> Iterator[Floats]:
        """The same shares, as (some applicants, leaves, length), working out each pattern only once."""
        length, leaves = self.block.conditions.shape
        shares = self.shares(subsets(length)[:, :, np.newaxis]).transpose(2, 0, 1).reshape(-1, length)
        patterns = applicants.patterns(self.block.conditions).T
        starts = np.arange(leaves) << length
        step = _CACHED_CELLS // (length * leaves)
        for start in range(0, applicants.rows, step):
            yield shares.take(np.add(patterns[start : start + step], starts, order="C"), axis=0)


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
