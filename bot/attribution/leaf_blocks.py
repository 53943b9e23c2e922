"""Leaves in blocks of equal length, and which of their conditions some rows meet, as packed bits."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Floats, Ints, Rows
from bot.models.leaves import Leaves

Bytes: TypeAlias = NDArray[np.uint8]

WORKING_CELLS = 1 << 20  # The most cells in any temporary array.
_PACKED_BYTES = 1 << 25
_LONGEST_REPEATED = 5  # Boosting grows the same short leaves many times over, and long ones seldom.


@dataclass(frozen=True)
class Block:
    """Leaves that each test the same number of features. The first two arrays are (length, leaves)."""

    conditions: Ints
    features: Ints
    value: Floats

    @property
    def length(self) -> int:
        return len(self.conditions)

    def __len__(self) -> int:
        return len(self.value)

    def split(self, size: int) -> Iterator[tuple[slice, "Block"]]:
        size = max(1, size)
        for start in range(0, len(self), size):
            part = slice(start, start + size)
            conditions, features = self.conditions[:, part].copy(), self.features[:, part].copy()
            yield part, Block(conditions, features, self.value[part])

    def by_table_size(self) -> Iterator["Block"]:
        """In parts small enough to tabulate."""
        return (part for _, part in self.split(WORKING_CELLS >> self.length))

    def credit(self, shares: Floats, values: Floats) -> None:
        """Add each condition's share to its feature's value."""
        values += np.bincount(self.features.ravel(), shares.ravel(), len(values))


def blocks_of(leaves: Leaves) -> Iterator[Block]:
    """Every leaf that a feature can lead to or away from, shortest first."""
    tests = leaves.conditions != 0
    lengths = np.where(leaves.value != 0, tests.sum(axis=1), 0)
    for length in range(1, int(lengths.max(initial=0)) + 1):
        chosen = np.flatnonzero(lengths == length)
        if chosen.size:
            boxes, value = leaves.conditions[chosen][tests[chosen]].reshape(-1, length), leaves.value[chosen]
            if length <= _LONGEST_REPEATED:
                boxes, value = _merged(boxes, value)
            conditions = boxes.T.astype(np.intp, order="C")
            yield Block(conditions, leaves.feature[conditions], value)


def _merged(boxes: NDArray[np.int32], value: Floats) -> tuple[NDArray[np.int32], Floats]:
    """Leaves with the same conditions, as one leaf."""
    boxes = np.sort(boxes, axis=1)
    order = np.lexsort(boxes.T)
    firsts = np.flatnonzero(np.diff(boxes[order], axis=0, prepend=-1).any(axis=1))
    return boxes[order[firsts]], np.add.reduceat(value[order], firsts)


@dataclass(frozen=True)
class Packed:
    """A bit for each condition and row, set where the row meets the condition."""

    bits: Bytes
    rows: int

    def met(self, conditions: Ints) -> Bytes:
        """1 or 0 for each of the conditions, along a new last axis of rows."""
        return np.unpackbits(self.bits[conditions], axis=-1, count=self.rows)

    def patterns(self, conditions: Ints) -> NDArray[np.unsignedinteger]:
        """For each leaf and row, the number whose binary digits say which conditions are met."""
        kind = np.min_scalar_type((1 << len(conditions)) - 1)
        patterns = np.zeros((conditions.shape[1], self.rows), dtype=kind)
        for slot in conditions[::-1]:
            patterns += patterns
            patterns += self.met(slot)
        return patterns


def rows_per_pack(leaves: Leaves) -> int:
    return max(8, min(1 << 15, 8 * _PACKED_BYTES // len(leaves.feature)))


def pack(leaves: Leaves, rows: Rows) -> Packed:
    step = 8 * max(1, WORKING_CELLS // len(leaves.feature))
    parts = (leaves.met(rows[start : start + step]) for start in range(0, len(rows), step))
    return Packed(np.hstack([np.packbits(np.ascontiguousarray(met.T), axis=1) for met in parts]), len(rows))
