"""A space in which applicants can be compared: numbers in units of their spread, the rest as flags."""

from dataclasses import dataclass

import numpy as np

from bot.arrays import Floats, Ints, Mask, Rows
from bot.product.product import Product, per_product
from bot.product.values import is_quantity

_SAMPLE = 1000
_MOST_LEVELS = 20
_FLAG = 0.5**0.5  # Two different categories lie one unit apart.


@dataclass(frozen=True)
class Space:
    """Each axis reads one column: as a quantity, or as a flag for one category, code or missing value."""

    source: Ints
    is_flag: Mask
    centre: Floats  # For a flag, the value that raises it.
    spread: Floats
    codes: Floats  # Axes by the special codes of their column, padded with NaN.

    def place(self, rows: Rows) -> Floats:
        """Rows by axes. A missing value or a special code sits at the centre of its quantity's axis."""
        values = rows[:, self.source]
        missing = np.isnan(values)
        raised = (values == self.centre) | (missing & np.isnan(self.centre))
        unmeasured = ~np.isfinite(values) | (values[..., np.newaxis] == self.codes).any(axis=-1)
        quantities = np.where(unmeasured, 0.0, (values - self.centre) / self.spread)
        return np.where(self.is_flag, raised * _FLAG, quantities)


def spread_evenly(rows: Rows, most: int = _SAMPLE) -> Rows:
    """A bounded sample of the rows, from all through the table, and always the same ones."""
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(np.intp)]


@per_product
def space(product: Product) -> Space:
    """Protected traits have no axis, so that they never decide whose advice is realistic."""
    sample = spread_evenly(product.reference)
    axes: list[tuple[int, bool, float, float]] = []
    for column, feature in enumerate(product.schema):
        if feature.protected:
            continue
        values = sample[:, column]
        measured = is_quantity(feature, values) & (not feature.is_category)
        levels, counts = np.unique(values[~measured], return_counts=True)
        axes += [
            (column, True, level, 1.0) for level in levels[np.argsort(-counts, stable=True)[:_MOST_LEVELS]]
        ]
        if measured.any():
            axes.append((column, False, *_centre_and_spread(values[measured])))
    source, is_flag, centre, spread = np.reshape(np.array(axes, dtype=np.float64), (-1, 4)).T
    special = [[code.value for code in product.schema.features[int(column)].special] for column in source]
    codes = np.full((len(special), max(map(len, special), default=0)), np.nan)
    for axis, found in enumerate(special):
        codes[axis, : len(found)] = found
    return Space(source.astype(np.intp), is_flag.astype(bool), centre, spread, codes)


def _centre_and_spread(values: Floats) -> tuple[float, float]:
    """The median, and the standard deviation once the wildest hundredth at each end is reined in."""
    ordered = np.sort(values[np.isfinite(values)]) if np.isfinite(values).any() else np.zeros(1)
    tail = len(ordered) // 100
    spread = np.clip(ordered, ordered[tail], ordered[-1 - tail]).std() or ordered.std() or 1.0
    return float(ordered[len(ordered) // 2]), float(spread)


def squared_distances(points: Floats, others: Floats) -> Floats:
    """Points by others."""
    lengths = np.square(points).sum(axis=1)[:, np.newaxis] + np.square(others).sum(axis=1)
    return np.maximum(lengths - 2 * points @ others.T, 0.0)
