"""One column on its way through a pipeline, as an exact function of the feature that it came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Floats, Mask
from bot.models.encoding import Encoding
from bot.models.inputs import Input
from bot.models.pieces import Pieces

Cells: TypeAlias = NDArray[Any]  # Floats, or objects while categories are still words.
Step: TypeAlias = Callable[[Cells], Cells]

# Beyond any amount of money, yet far enough within float32 that scaling does not overflow.
FARTHEST = 1e30
# No applicant's figure is nearer zero than this without being zero.
NEGLIGIBLE = 1e-30
_MOST_FLOATS_IN_A_POINT = 64


class UncompilableError(Exception):
    """The model has a part with no plain-array form. The message names it."""


@dataclass(frozen=True, eq=False)
class Column:
    feature: int
    value: Step  # Repeats the pipeline's arithmetic in its order, and so has its rounding.
    trend: Step  # `value` without its exceptions at single points. Where there is a slope, it never falls.
    slope: float  # 0 for a column that is constant between its cuts.
    cuts: Floats  # Raw values just after which it jumps or bends.
    is_raw: bool = False  # It still holds the lender's own values, though perhaps imputed.
    is_sparse: bool = False

    def then(self, step: Step, *, factor: float = 1.0) -> "Column":
        """After a step that never falls, and multiplies the slope by `factor`."""
        value, trend = _after(self.value, step), _after(self.trend, step)
        return replace(self, value=value, trend=trend, slope=self.slope * factor, is_raw=False)

    def cut_at(self, levels: Sequence[float] | Floats, *, closed: bool = True) -> "Column":
        """With a cut where it passes each level, or with `closed` false, where it reaches it."""
        if not self.slope:
            return self
        levels = np.asarray(levels, dtype=float)
        cuts = self.crossings(levels if closed else np.nextafter(levels, -np.inf))
        return replace(self, cuts=np.union1d(self.cuts, cuts[np.isfinite(cuts)]))

    def isolating(self, levels: Sequence[Any] | Cells) -> "Column":
        """With a piece of its own for each raw value at which it equals one of `levels`."""
        numbers = np.array([level for level in levels if is_number(level) and level == level], dtype=float)
        if not self.slope or not len(numbers):
            return self
        below, last = self.crossings(np.nextafter(numbers, -np.inf)), self.crossings(numbers)
        cuts = [self.cuts]
        for low, high in zip(below[below < last], last[below < last], strict=True):
            if max(abs(low), abs(high)) < NEGLIGIBLE:
                low, high = np.nextafter(0.0, -1.0), 0.0
            first, end = _ranks(np.array([low, high])).tolist()
            if end - first > _MOST_FLOATS_IN_A_POINT:
                raise UncompilableError("a range of values that is treated as one special value")
            cuts.append(_floats(np.arange(first, end + 1)))
        return replace(self, cuts=np.unique(np.concatenate(cuts)))

    def replacing(self, old: Any, new: Any) -> "Column":
        def swap(cells: Cells) -> Cells:
            return np.where(equals(cells, old), new if is_number(new) else np.array(new, dtype=object), cells)

        return replace(self.isolating([old]), value=_after(self.value, swap))

    def levels(self) -> Cells:
        """Its value on each of its pieces."""
        return self.value(samples(self.cuts))

    def with_levels(self, levels: Cells) -> "Column":
        """A column with the same pieces, and a constant on each."""
        pieces = Pieces((self.cuts,))

        def look_up(raw: Floats) -> Cells:
            return levels[pieces.of(0, raw)]

        return replace(self, value=look_up, trend=look_up, slope=0.0, is_raw=False)

    def crossings(self, levels: Floats) -> Floats:
        """For each level, the greatest raw value at which the trend is no higher, found by bisection."""
        low, high = (np.full(len(levels), rank) for rank in _ranks(np.array([-FARTHEST, FARTHEST])))
        with np.errstate(over="ignore", under="ignore"):
            never, always = self.trend(_floats(low)) > levels, self.trend(_floats(high)) <= levels
            for _ in range(64):
                middle = (low >> 1) + (high >> 1) + (low & high & 1)
                within = self.trend(_floats(middle)) <= levels
                low, high = np.where(within, middle, low), np.where(within, high, middle)
        return np.select([never, always], [-np.inf, np.inf], _floats(low))


def raw_column(feature: int, given: Input) -> Column:
    column = Column(feature, _same, _same, 1.0, np.empty(0))
    if given.categories:
        kind = float if all(map(is_number, given.categories)) else object
        column = replace(column, cuts=np.arange(0.5, len(given.categories) - 1, dtype=np.float64))
        column = column.with_levels(np.array([*given.categories, np.nan], dtype=kind))
    return replace(column, is_raw=True)


def pieces_of(columns: Sequence[Column], features: int) -> Pieces:
    cuts: list[dict[int, Floats]] = [{} for _ in range(features)]
    for column in columns:
        # One-hot columns share one array of cuts.
        cuts[column.feature][id(column.cuts)] = column.cuts
    return Pieces(tuple(np.unique(np.concatenate([np.empty(0), *found.values()])) for found in cuts))


def encoding_of(columns: Sequence[Column], features: int) -> Encoding:
    pieces = pieces_of(columns, features)
    offsets, slopes = zip(*(_lines(column, pieces.cuts[column.feature]) for column in columns), strict=True)
    source = np.array([column.feature for column in columns], dtype=np.intp)
    return Encoding(pieces, source, np.concatenate(offsets), np.concatenate(slopes))


def _lines(column: Column, cuts: Floats) -> tuple[Floats, Floats]:
    """The offset and slope of a column on each piece."""
    low, high = np.nextafter(np.append(-FARTHEST, cuts), np.inf), np.append(cuts, FARTHEST)
    slope = np.append(np.where(column.value(low) != column.value(high), column.slope, 0.0), 0.0)
    anchor = np.append(np.clip(0.0, low, high), np.nan)
    value = column.value(anchor).astype(float)
    return value - slope * np.nan_to_num(anchor), np.where(np.isnan(value), 0.0, slope)


def samples(cuts: Floats) -> Floats:
    """One raw value from each piece."""
    return np.append(cuts, [np.nextafter(cuts[-1], np.inf) if len(cuts) else 0.0, np.nan])


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number | np.bool_)


def is_missing(value: Any) -> bool:
    """True of None, NaN and pandas' NA."""
    return bool(value != value) if is_number(value) else value is None or type(value).__name__ == "NAType"


def equals(cells: Cells, marker: Any) -> Mask:
    return np.asarray(cells != cells if is_missing(marker) else cells == marker, dtype=bool)


def as_float32(cells: Cells) -> Floats:
    with np.errstate(over="ignore"):
        return cells.astype(np.float32).astype(np.float64)


def _same(cells: Cells) -> Cells:
    return cells


def _after(first: Step, second: Step) -> Step:
    return lambda raw: second(first(raw))


def _ranks(floats: Floats) -> NDArray[np.int64]:
    """Floats as integers in the same order, with neighbours one apart."""
    magnitude = np.abs(floats).view(np.int64)
    return np.where(floats < 0, -magnitude, magnitude)


def _floats(ranks: NDArray[np.int64]) -> Floats:
    return np.copysign(np.abs(ranks).view(np.float64), ranks)
