"""The five measures of a set of plans. docs/methods.md defines each."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Row
from bot.product.decision import approves
from bot.product.product import Product, per_product
from bot.recourse.nearest import distance_to_approved
from bot.recourse.results import Measures, Plan, Recourse
from bot.recourse.space import space


class MeasuredRecourse(Recourse):
    """A search's answer, whose measures cost nothing until they are read."""

    def __init__(self, found: Recourse, product: Product, row: Row) -> None:
        super().__init__(found.plans, found.complete, found.method)
        self._product, self._row = product, row

    @cached_property
    def measures(self) -> Measures | None:
        return measure(self._product, self._row, self.plans)


def measure(product: Product, row: Row, plans: Sequence[Plan]) -> Measures | None:
    """From the plans' changes as they are shown, trusting nothing else in them. None without plans."""
    if not plans:
        return None
    rows = np.array([row, *(product.schema.with_changes(row, plan.changes) for plan in plans)])
    after = rows[1:]
    points = space(product).place(rows)
    apart = np.sqrt(np.square(points[:, np.newaxis] - points) @ _axes_by_inputs(product)).sum(axis=-1)
    return Measures(
        validity=float(approves(product, after).mean()),
        proximity=float(apart[0, 1:].mean()),
        sparsity=sum(len(plan.actions) for plan in plans) / len(plans),
        plausibility=float(distance_to_approved(product, after).mean()),
        diversity=float(apart[1:, 1:].sum()) / max(len(plans) * (len(plans) - 1), 1),
    )


@per_product
def _axes_by_inputs(product: Product) -> Floats:
    """Derived features are left out: they would count the same change twice."""
    inputs = [product.schema.index(feature.name) for feature in product.schema.inputs]
    return np.equal.outer(space(product).source, inputs).astype(np.float64)
