"""LIME's neighbours: how each feature varies around one applicant, and the terms that describe it."""

from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Mask, Row
from bot.product.features import Feature
from bot.product.product import Product, per_product
from bot.product.schema import is_quantity

_MOST_LEVELS = 24  # Rarer categories than these are not tried.
_TAIL = 0.01  # The share at each end that is too wild to set the neighbourhood's size.
_CHANCE_OF_STAYING = 0.5  # For a category, a missing value or a special code.
_CHANCE_OF_A_CODE = (0.01, 0.03)  # For a quantity to become missing, or one special code.


@dataclass(frozen=True)
class Spread:
    """How a feature varies in the reference. A level is a category, a special code or a missing value."""

    feature: Feature
    column: int
    levels: Floats
    shares: Floats  # Of the reference, for each level.
    quantities: Floats  # Sorted.
    quantity_share: float
    deviation: float
    usual_deviation: float  # The same without the tails.


@per_product
def spreads(product: Product) -> tuple[Spread, ...]:
    """For each feature that the model reads, or from which one that it reads is derived."""
    schema = product.schema
    read = {schema.names[column] for column in product.model.used}
    names = read.union(*map(schema.sources, read))
    return tuple(
        _spread(feature, column, product.reference[:, column])
        for column, feature in enumerate(schema)
        if feature.name in names
    )


def _spread(feature: Feature, column: int, values: Floats) -> Spread:
    numeric = _is_number(feature, values)
    levels, counts = np.unique(values[~numeric], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_LEVELS]
    quantities = np.sort(values[numeric])
    deviation = usual = 0.0
    if quantities.size and quantities[0] < quantities[-1]:
        tail = int(_TAIL * len(quantities))
        low, high = quantities[tail], quantities[-1 - tail]
        deviation = float(quantities.std())
        usual = float(quantities.clip(low, high).std()) if low < high else deviation
    shares = counts[commonest] / len(values)
    return Spread(feature, column, levels[commonest], shares, quantities, float(numeric.mean()), deviation, usual)


def _is_number(feature: Feature, values: Floats) -> Mask:
    return is_quantity(feature, values) & (not feature.is_category)


def _same(values: Floats, levels: Floats) -> Mask:
    """As (levels, values), with a missing value equal to itself."""
    levels = levels[:, np.newaxis]
    return (values == levels) | (np.isnan(values) & np.isnan(levels))


class Axis:
    """One feature around one applicant. Every term is zero at the applicant's own value."""

    def __init__(self, spread: Spread, row: Row, width: float) -> None:
        own = row[spread.column, np.newaxis]
        others = ~_same(own, spread.levels)[:, 0]
        self.spread = spread
        self.value = float(own[0])
        self.is_number = bool(_is_number(spread.feature, own)[0])
        self._levels, self._shares = spread.levels[others], spread.shares[others]
        self._reach = width * spread.usual_deviation
        self._may_become_number = not self.is_number and spread.quantity_share > 0
        self._centre = float(spread.quantities.mean()) if self._may_become_number else self.value
        self.term_count = len(self._levels) + self._may_become_number + bool(spread.deviation)

    def draw(self, uniform: Floats) -> Floats:
        """The feature's values among the neighbours, from numbers spread evenly over 0 to 1."""
        if self.is_number:
            chances = self._shares.clip(*_CHANCE_OF_A_CODE)
        else:
            # Square roots give a rare level enough neighbours to be measured.
            odds = np.sqrt(np.append(self._shares, self.spread.quantity_share))
            chances = (1 - _CHANCE_OF_STAYING) * odds[:-1] / (odds.sum() or 1)
        rest = 1 - chances.sum()
        values = self._nearby(uniform / rest) if self.is_number else self._own_or_any(uniform, rest)
        if chances.size:
            moved = np.flatnonzero(uniform >= rest)
            values[moved] = self._levels[np.searchsorted(rest + chances.cumsum()[:-1], uniform[moved])]
        return values

    def _nearby(self, uniform: Floats) -> Floats:
        feature, value = self.spread.feature, self.value
        low = max(value - self._reach, min(feature.low, value))
        high = min(value + self._reach, max(feature.high, value))
        if not (feature.whole and self._reach):
            return low + uniform * (high - low)
        low = np.ceil(max(min(low, value - 1), min(feature.low, value)))
        high = np.floor(min(max(high, value + 1), max(feature.high, value)))
        return np.floor(low + uniform * (high - low + 1))

    def _own_or_any(self, uniform: Floats, rest: float) -> Floats:
        if not self._may_become_number:
            return np.full(len(uniform), self.value)
        quantities = self.spread.quantities
        ranks = (uniform - _CHANCE_OF_STAYING) / (rest - _CHANCE_OF_STAYING) * len(quantities)
        return np.where(ranks < 0, self.value, quantities.take(ranks.astype(np.intp), mode="clip"))

    def terms(self, values: Floats) -> Floats:
        """As (terms, values): each other level, being a quantity at all, then the quantity in deviations."""
        terms = np.empty((self.term_count, len(values)))
        levels = len(self._levels)
        if levels:
            terms[:levels] = _same(values, self._levels)
        if self.term_count > levels:
            numeric = is_quantity(self.spread.feature, values)
            terms[levels] = numeric
            if self.spread.deviation:
                terms[-1] = np.where(numeric, (values - self._centre) / self.spread.deviation, 0)
        return terms

    def remoteness(self, terms: Floats) -> Floats:
        """Each neighbour's squared distance: 1 for another level, and for the edge of a quantity's window."""
        if not self.spread.deviation:
            return terms.sum(axis=0)
        if not self.is_number:
            return terms[:-1].sum(axis=0)
        return terms[:-1].sum(axis=0) + np.minimum(1, (terms[-1] * self.spread.deviation / self._reach) ** 2)

    def weight(self, coefficients: Floats) -> float:
        """A quantity's slope for each deviation, or the effect of this level against the others."""
        if self.is_number:
            return float(coefficients[-1]) if self.spread.deviation else 0.0
        shares = np.append(self._shares, [self.spread.quantity_share] * self._may_become_number)
        return float(-coefficients[: len(shares)] @ shares / (shares.sum() or 1))

    def mean_terms(self, values: Floats, windows: float) -> Floats:
        """The mean of each term, with quantities counted no further than so many windows away."""
        terms = self.terms(values)
        if self.is_number and self.spread.deviation:
            furthest = windows * self._reach / self.spread.deviation
            terms[-1].clip(-furthest, furthest, out=terms[-1])
        return terms.mean(axis=1)

    def distance(self, mean_terms: Floats) -> float:
        """How many times its weight the feature is worth, against people whose mean terms are given."""
        if self.is_number:
            return float(-mean_terms[-1]) if self.spread.deviation else 0.0
        return float(mean_terms[: len(self._levels) + self._may_become_number].sum())
