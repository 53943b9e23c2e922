"""Bounds for an ensemble: the sum of each tree's best leaf among those that a box can reach.

Leaves that the applicant's frozen features rule out are dropped first. The rest become bits, best first
in each tree, and each end of a range looks up the bits that it excludes. The first clear bit is the best.
"""

from typing import Any, NamedTuple

import numpy as np

from bot.arrays import Floats, Ints, Mask
from bot.models.trees import Trees
from bot.product.product import Product
from bot.recourse.bounds.base import Bound, Region, Side
from bot.recourse.bounds.leaf_index import LeafIndex, leaf_index
from bot.recourse.moves import is_movable

_CHUNK_WORDS = 40_000  # Small enough for the processor's cache.
_MOST_TABLE_WORDS = 2_000_000


class _Axis(NamedTuple):
    """For one column, the leaves excluded by a range whose low or high end is in each cell."""

    column: int
    cuts: Floats
    by_low: Any
    by_high: Any


class _Bits(NamedTuple):
    """Where each live leaf is kept. The top bit of every word stays clear, and stands for no leaf."""

    word: Ints
    bit: Any
    values: Any  # Words by one more than the bit's place.
    first_words: Ints  # Of each tree.


class TreeBound(Bound):
    def __init__(self, product: Product, model: Trees, region: Region, side: Side) -> None:
        index = leaf_index(product, model)
        live = np.flatnonzero(_possible(product, model, index, region).take(index.conditions).all(axis=0))[
            ::side
        ]
        # A tree with one leaf left is a constant.
        boundary = np.diff(index.tree[live], prepend=-1, append=-1) != 0
        alone = boundary[:-1] & boundary[1:]
        self._base = model.base + index.value[live[alone]].sum()
        live, starts = live[~alone], np.flatnonzero(boundary[:-1][~alone])
        values = side * index.value[live]
        self._side, self._bits = side, _as_bits(values, starts)
        self._rounding = 1e-9 + 2e-7 * len(starts) ** 1.5 * np.abs(values).max(initial=0.0)
        conditions = index.conditions.take(live, axis=1)
        self._axes = _number_axes(model, index, region, conditions, self._bits)
        for column in np.flatnonzero(region.free[: len(model.leaves.pieces)]).tolist():
            if levels := len(product.schema.features[column].categories):
                self._axes.append(_category_axis(model, column, levels, conditions, self._bits))
        self.work = 0.1 + len(self._bits.values) * (10 + len(self._axes)) / 4000

    def over(self, low: Floats, high: Floats) -> Floats:
        bits, count = self._bits, low.shape[1]
        words, places = bits.values.shape
        lookups = []
        for axis in self._axes:
            cells = axis.cuts.searchsorted(low[axis.column])
            high_cells = cells if low is high else axis.cuts.searchsorted(high[axis.column])
            if axis.by_high is axis.by_low:  # A category: a range of several excludes nothing.
                lookups.append((axis.by_low, np.where(cells == high_cells, cells, -1)))
            else:
                lookups += [(axis.by_low, cells), (axis.by_high, high_cells)]
        total, offsets = np.zeros(count), np.arange(words) * places
        chunk = max(1, _CHUNK_WORDS // max(words, 1))
        for start in range(0, count if words else 0, chunk):
            excluded = np.zeros((min(chunk, count - start), words), dtype=bits.bit.dtype)
            for table, cells in lookups:
                excluded |= table.take(cells[start : start + chunk], axis=0)
            best = bits.values.take(np.bitwise_count(excluded ^ (excluded + 1)) + offsets)
            if words > len(bits.first_words):
                best = np.maximum.reduceat(best, bits.first_words, axis=1)
            total[start : start + chunk] = best.sum(axis=1)
        return self._base + self._side * (total + self._rounding)


def _possible(product: Product, model: Trees, index: LeafIndex, region: Region) -> Mask:
    """Which conditions anyone in the region could meet."""
    leaves = model.leaves
    possible = ~((index.low >= region.high[leaves.feature]) | (index.high < region.low[leaves.feature]))
    for column, cuts in enumerate(leaves.pieces.cuts):
        feature, value = product.schema.features[column], region.row[column]
        if not region.free[column] and (len(cuts) or not is_movable(feature, value)):
            possible[leaves.span(column)] = leaves.meets(column, value[np.newaxis])[0]
    possible[0] = True
    return possible


def _as_bits(values: Floats, starts: Ints) -> _Bits:
    sizes = np.diff(starts, append=len(values))
    width = next((width for width in (8, 16, 32) if sizes.max(initial=0) < width), 64)
    words = -(-sizes // (width - 1))
    first_words = np.cumsum(words) - words
    word, place = np.divmod(np.arange(len(values)) - starts.repeat(sizes), width - 1)
    word += first_words.repeat(sizes)
    table = np.full((words.sum(), width + 1), -np.inf, dtype=np.float32)
    table[word, place + 1] = values
    return _Bits(word, (1 << place).astype(f"uint{width}"), table, first_words)


def _number_axes(
    model: Trees, index: LeafIndex, region: Region, conditions: Ints, bits: _Bits
) -> list[_Axis]:
    """One table for all the columns, filled by adding a bit where its exclusion starts and summing down."""
    column, words = model.leaves.feature, len(bits.values)
    free = region.free[column] & (column >= 0)
    cuts_low = free & (index.low > -np.inf) & ~(index.low < region.low[column])
    cuts_high = free & (index.high < np.inf) & ~(index.high >= region.high[column])
    needed = np.zeros(len(index.cuts), dtype=bool)
    entries = []
    for inside, cut_of in ((cuts_low, index.low_cut), (cuts_high, index.high_cut)):
        slots = np.flatnonzero(inside.take(conditions))
        condition = conditions.take(slots)
        entries.append((slots % conditions.shape[1], column.take(condition), cut_of.take(condition)))
        needed[entries[-1][2]] = True
    # Dropping cuts makes cells wider, which loosens the bound and keeps it true.
    needed[
        np.flatnonzero(needed)[np.arange(needed.sum()) % (1 + needed.sum() * words // _MOST_TABLE_WORDS) > 0]
    ] = False
    needed[index.starts[1:] - 1] = needed[index.starts[1:] - 2] = True
    upto = np.cumsum(needed)
    before = upto - needed
    first, end = before[index.starts[:-1]], upto[index.starts[1:] - 1]
    (low_leaf, low_column, low_cut), (high_leaf, high_column, high_cut) = entries
    by_high = _excluding(bits, low_leaf, first.take(low_column), upto.take(low_cut), end[-1])
    by_low = _excluding(bits, high_leaf, before.take(high_cut) + 1, end.take(high_column) - 1, end[-1])
    cuts = index.cuts[needed]
    cut_columns = np.flatnonzero(np.bincount(np.append(low_column, high_column))).tolist()
    spans = {column: slice(first[column], end[column]) for column in cut_columns}
    return [_Axis(column, cuts[span], by_low[span], by_high[span]) for column, span in spans.items()]


def _excluding(bits: _Bits, leaf: Ints, start: Ints, stop: Ints, cells: int) -> Any:
    """Cells by words, with each leaf's bit set from its `start` cell up to its `stop`."""
    table = np.zeros((cells, len(bits.values)), dtype=bits.bit.dtype)
    word, bit = bits.word.take(leaf), bits.bit.take(leaf)
    np.add.at(table.reshape(-1), start * table.shape[1] + word, bit)
    np.subtract.at(table.reshape(-1), stop * table.shape[1] + word, bit)
    return np.cumsum(table, axis=0, dtype=table.dtype, out=table)


def _category_axis(model: Trees, column: int, levels: int, conditions: Ints, bits: _Bits) -> _Axis:
    span, codes = model.leaves.span(column), np.arange(levels, dtype=np.float64)
    slot, leaf = np.nonzero((conditions >= span.start) & (conditions < span.stop))
    code, entry = np.nonzero(~model.leaves.meets(column, codes)[:, conditions[slot, leaf] - span.start])
    table = _excluding(bits, leaf[entry], code, code + 1, levels + 1)
    return _Axis(column, codes, table, table)
