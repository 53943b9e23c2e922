"""The bound that suits a model."""

import numpy as np

from bot.arrays import Floats
from bot.models.base import Model
from bot.models.calibrated import Calibrated
from bot.models.linear import Linear
from bot.models.network import Network
from bot.models.trees import Trees
from bot.product.product import Product
from bot.recourse.bounds.base import Bound, NoBound, Region, Side
from bot.recourse.bounds.layers import LayerBound
from bot.recourse.bounds.trees import TreeBound


def bound_for(product: Product, model: Model, region: Region, side: Side) -> Bound:
    match model:
        case Trees():
            return TreeBound(product, model, region, side)
        case Linear() | Network():
            return LayerBound(model, region, side)
        case Calibrated():
            return CalibratedBound(product, model, region, side)
    return NoBound()


class CalibratedBound(Bound):
    """Each member's bound, taken through its curve."""

    def __init__(self, product: Product, model: Calibrated, region: Region, side: Side) -> None:
        self._members, self._side = model.members, side
        self._bounds: list[Bound] = []
        for member in model.members:
            slopes = np.array([member.slope]) if member.knots is None else np.diff(member.knots[1])
            if (slopes >= 0).all():
                self._bounds.append(bound_for(product, member.model, region, side))
            elif (slopes <= 0).all():
                self._bounds.append(bound_for(product, member.model, region, -1 if side == 1 else 1))
            else:
                self._bounds.append(NoBound())
        self.work = sum(bound.work for bound in self._bounds)
        self.is_informative = all(bound.is_informative for bound in self._bounds)

    def over(self, low: Floats, high: Floats) -> Floats:
        pairs = zip(self._members, self._bounds, strict=True)
        limits = [member.calibrate(bound.over(low, high)) for member, bound in pairs]
        return np.mean(limits, axis=0) + self._side * 1e-12
