"""How one feature varies among LIME's neighbours, and the terms that describe it to the fit.

Every term is zero at the applicant's own value. A quantity's term is counted in standard deviations of
the reference, and each other level has a term that is 1 or 0.
"""

from abc import ABC, abstractmethod
from math import ceil, floor

import numpy as np

from bot.arrays import Floats, Row
from bot.attribution.spread import Spread, level_of
from bot.product.values import is_quantity

_MOST_LEVELS = 64  # Rarer categories than these are not tried.
_CHANCE_OF_STAYING = 0.5  # For a category, a missing value or a special code.


class Axis(ABC):
    term_count: int
    window: tuple[float, float] | None = None

    def __init__(self, spread: Spread, value: float) -> None:
        self.spread, self.value = spread, value
        self._unit = spread.deviation or 1.0
        own = level_of(value)
        self._others = [level for level in spread.levels if level != own][:_MOST_LEVELS]
        self.levels = np.array(self._others, dtype=np.float64)

    @abstractmethod
    def draw(self, uniform: Floats) -> Floats:
        """Values for neighbours, from numbers spread evenly over 0 to 1."""

    @abstractmethod
    def describe(self, values: Floats, terms: Floats) -> Floats:
        """Fill in the terms of neighbours, and give their squared distances, which are at most 1."""

    @abstractmethod
    def mean_terms(self, group: Spread) -> Floats:
        """The mean of each term over a group, with its quantities brought within the window."""

    @abstractmethod
    def weight(self, coefficients: Floats) -> float: ...

    @abstractmethod
    def distance(self, group: Spread) -> float:
        """How many times its weight the applicant's value is worth, against a group."""

    def _mark_levels(self, values: Floats, terms: Floats) -> None:
        for level, term in zip(self._others, terms, strict=False):
            term[:] = np.isnan(values) if level is None else values == level

    def _level_shares(self, group: Spread) -> list[float]:
        return [group.levels.get(level, 0.0) for level in self._others]


class QuantityAxis(Axis):
    """The applicant has a quantity, and the neighbours are in a window around it."""

    def __init__(self, spread: Spread, value: float, width: float) -> None:
        super().__init__(spread, value)
        feature = spread.feature
        self.term_count = len(self.levels) + 1
        self._whole = feature.whole and value.is_integer()
        self._reach = max(width * spread.usual_deviation, float(self._whole)) if spread.deviation else 0.0
        self._low = max(value - self._reach, min(feature.low, value))
        self._high = min(value + self._reach, max(feature.high, value))
        if self._whole:
            self._low, self._high = float(ceil(self._low)), float(floor(self._high))
        self.window = self._low, self._high

    def draw(self, uniform: Floats) -> Floats:
        if self._whole:
            return np.floor(uniform * (self._high - self._low + 1)) + self._low
        return uniform * (self._high - self._low) + self._low

    def describe(self, values: Floats, terms: Floats) -> Floats:
        self._mark_levels(values, terms)
        moves, is_level = values - self.value, ~is_quantity(self.spread.feature, values)
        moves[is_level] = 0
        np.divide(moves, self._unit, out=terms[-1])
        return np.square(moves / (self._reach or 1.0)) + is_level

    def mean_terms(self, group: Spread) -> Floats:
        moves = group.quantities.clip(self._low, self._high) - self.value
        mean = group.quantity_share * moves.sum() / max(1, len(moves))
        return np.array([*self._level_shares(group), mean / self._unit])

    def weight(self, coefficients: Floats) -> float:
        return float(coefficients[-1])

    def distance(self, group: Spread) -> float:
        return (self.value - group.mean) * group.quantity_share / self._unit


class LevelAxis(Axis):
    """The applicant has a level. A neighbour has it too, or another, or any quantity in the reference."""

    def __init__(self, spread: Spread, value: float) -> None:
        super().__init__(spread, value)
        self._has_quantities = spread.quantity_share > 0
        # Two more terms: being a quantity at all, and how far that is from the reference's mean.
        self.term_count = len(self.levels) + 2 * self._has_quantities
        self._shares = np.array(self._level_shares(spread) + [spread.quantity_share] * self._has_quantities)

    def draw(self, uniform: Floats) -> Floats:
        if not self.term_count:
            return np.full(len(uniform), self.value)
        starts = 1 - (1 - _CHANCE_OF_STAYING) * self._shares[::-1].cumsum()[::-1] / self._shares.sum()
        chosen = starts.searchsorted(uniform)
        values = np.concatenate([[self.value], self.levels]).take(chosen, mode="clip")
        if self._has_quantities:
            quantities, numeric = self.spread.quantities, chosen > len(self.levels)
            ranks = (uniform[numeric] - starts[-1]) / (1 - starts[-1]) * len(quantities)
            values[numeric] = quantities.take(ranks.astype(np.intp), mode="clip")
        return values

    def describe(self, values: Floats, terms: Floats) -> Floats:
        self._mark_levels(values, terms)
        if self._has_quantities:
            terms[-2] = numeric = is_quantity(self.spread.feature, values)
            terms[-1] = np.where(numeric, (values - self.spread.mean) / self._unit, 0)
        return terms[: len(self._shares)].sum(axis=0)

    def mean_terms(self, group: Spread) -> Floats:
        means = self._level_shares(group)
        if self._has_quantities:
            means += [
                group.quantity_share,
                group.quantity_share * (group.mean - self.spread.mean) / self._unit,
            ]
        return np.array(means)

    def weight(self, coefficients: Floats) -> float:
        """The effect of this level against the others."""
        return float(-coefficients[: len(self._shares)] @ self._shares / (self._shares.sum() or 1.0))

    def distance(self, group: Spread) -> float:
        return float(sum(self._level_shares(group))) + group.quantity_share


def axis_of(spread: Spread, row: Row, width: float) -> Axis:
    value, feature = float(row[spread.column]), spread.feature
    if feature.is_category or not is_quantity(feature, row[spread.column]):
        return LevelAxis(spread, value)
    return QuantityAxis(spread, value, width)
