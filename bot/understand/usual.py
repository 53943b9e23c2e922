"""What is usual for each field among the reference applicants, so that an odd figure is asked about."""

import math
from dataclasses import dataclass

import numpy as np

from bot.product.features import Feature
from bot.product.product import Product, per_product
from bot.product.values import is_quantity

# How far past nearly every reference applicant a figure may lie before it is odd.
_ROOM_ABOVE, _ROOM_BELOW = 2.0, 20.0


@dataclass(frozen=True)
class Usual:
    low: float = -math.inf  # Apart from zero.
    middle: float = 1.0
    rare: float = math.inf  # Few go past it, so a monthly figure that does may well be a yearly one.
    high: float = math.inf
    may_be_blank: bool = False

    def holds(self, value: float) -> bool:
        return value == 0 or self.low <= value <= self.high


@per_product
def usual_values(product: Product) -> dict[str, Usual]:
    found = dict.fromkeys(product.schema.names, Usual())
    for feature, column in zip(product.schema, product.reference.T, strict=True):
        values = np.sort(column[is_quantity(feature, column) & (column != 0)])
        if len(values) and not feature.is_category:
            low, middle, rare, high = values[
                [len(values) // 100, len(values) // 2, -1 - len(values) // 100, -1]
            ].tolist()
            least = low / _ROOM_BELOW if low > 0 else -math.inf
            most, blank = max(high * _ROOM_ABOVE, 0), bool(np.isnan(column).any())
            found[feature.name] = Usual(least, middle, rare * _ROOM_ABOVE, most, blank)
    return found


def is_allowed(feature: Feature, value: float) -> bool:
    above = feature.minimum is None or value >= feature.minimum
    return above and (feature.maximum is None or value <= feature.maximum)
