"""How each feature varies among a group of applicants."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Rows
from bot.product.features import Feature
from bot.product.population import baseline_rows
from bot.product.product import Product, per_product
from bot.product.values import is_quantity

_TAIL = 0.01  # The share at each end that is too wild to set the size of a neighbourhood.


@dataclass(frozen=True, eq=False)
class Spread:
    """A level is a category, a special code or the missing value (None). The rest are quantities."""

    feature: Feature
    column: int
    levels: dict[float | None, float]  # The share of each, commonest first.
    quantities: Floats  # Sorted.
    quantity_share: float

    @cached_property
    def mean(self) -> float:
        return float(self.quantities.mean()) if self.quantities.size else 0.0

    @cached_property
    def deviation(self) -> float:
        varies = self.quantities.size and self.quantities[0] < self.quantities[-1]
        return float(self.quantities.std()) if varies else 0.0

    @cached_property
    def usual_deviation(self) -> float:
        """The standard deviation with the tails pulled in."""
        if not self.deviation:
            return 0.0
        tail = int(_TAIL * len(self.quantities))
        low, high = self.quantities[tail], self.quantities[-1 - tail]
        return float(self.quantities.clip(low, high).std()) if low < high else self.deviation


@per_product
def reference_spreads(product: Product) -> tuple[Spread, ...]:
    return _spreads(product, product.reference)


@per_product
def baseline_spreads(product: Product) -> tuple[Spread, ...]:
    rows = baseline_rows(product)
    return reference_spreads(product) if rows is product.reference else _spreads(product, rows)


def _spreads(product: Product, rows: Rows) -> tuple[Spread, ...]:
    """For what the model reads and the inputs behind that, with the derived features last."""
    schema = product.schema
    read = {schema.names[column] for column in product.model.used}
    names = read.union(*map(schema.sources, read))
    features = [feature for feature in (*schema.inputs, *schema.derived) if feature.name in names]
    return tuple(_spread(feature, schema.index(feature.name), rows) for feature in features)


def _spread(feature: Feature, column: int, rows: Rows) -> Spread:
    values = rows[:, column]
    numeric = is_quantity(feature, values) & (not feature.is_category)
    levels, counts = np.unique(values[~numeric], return_counts=True)
    shares = {level_of(levels[i]): int(counts[i]) / len(values) for i in np.argsort(-counts, kind="stable")}
    return Spread(feature, column, shares, np.sort(values[numeric]), float(numeric.mean()))


def level_of(value: float) -> float | None:
    return None if value != value else float(value)
