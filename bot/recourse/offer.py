"""The largest loan that is approved today: the decision itself, without the margin that plans carry."""

import math

import numpy as np

from bot.arrays import Floats, Row
from bot.product.features import Feature
from bot.product.product import Product
from bot.product.values import is_quantity
from bot.recourse.grid import multiples, round_step
from bot.recourse.problem import Problem, changed_inputs, pose
from bot.recourse.results import NO_CONSTRAINTS, Constraints, Offer
from bot.recourse.verdicts import Verdicts

_MOST_AMOUNTS = 200_000
_MOST_TENURES = 400
_MOST_ROWS = 20_000
_BLOCKS = 48


def most_today(product: Product, row: Row, constraints: Constraints = NO_CONSTRAINTS) -> Offer | None:
    """Over the amount's whole range and the allowed tenures. None if no amount passes, or there is no amount.

    A lock or limit on the amount is set aside, since the question is what the lender would give.
    """
    constraints.check(product.schema)
    amount = product.schema.with_role("loan_amount")
    if amount is None or amount.is_derived or amount.is_category or not math.isfinite(amount.high):
        return None
    limits = {name: limit for name, limit in constraints.limits.items() if name != amount.name}
    problem = pose(product, row, Constraints(constraints.locked - {amount.name}, limits))
    terms = _Terms(problem, amount)
    best = terms.largest(terms.tenures)
    if best is None:
        return None
    same_tenure = best if terms.keeps_tenure(best) else terms.largest(terms.tenures[:1])
    after = problem.apply(best[np.newaxis])
    return Offer(
        float(best[terms.amount]),
        changed_inputs(product, row, after[0]),
        None if same_tenure is None else float(same_tenure[terms.amount]),
        advisable=bool(problem.serves(after)[0]),
        ends_with_data=amount.maximum is None and terms.is_largest(best),
    )


class _Terms:
    """Every round amount, largest first, with every allowed tenure, the present one first."""

    def __init__(self, problem: Problem, amount: Feature) -> None:
        schema, row = problem.product.schema, problem.row
        self._row, self.amount = row, schema.index(amount.name)
        self._amounts = _amounts(amount, row[self.amount])
        low, high = row.copy(), row.copy()
        low[self.amount], high[self.amount] = (
            self._amounts.min(initial=amount.high),
            self._amounts.max(initial=0),
        )
        tenure = schema.with_role("tenure")
        column = schema.index(tenure.name) if tenure else -1
        self._tenure = [column] if column in problem.moves.columns else []
        self.tenures = _tenures(problem, column)[:, np.newaxis] if self._tenure else np.empty((1, 0))
        low[self._tenure], high[self._tenure] = self.tenures.min(axis=0), self.tenures.max(axis=0)
        self._verdicts = Verdicts(problem, [self.amount, *self._tenure], (low, high), with_effects=True)

    def keeps_tenure(self, moved: Row) -> bool:
        return bool((moved[self._tenure] == self._row[self._tenure]).all())

    def is_largest(self, moved: Row) -> bool:
        return bool(moved[self.amount] == self._amounts[0])

    def largest(self, tenures: Floats) -> Row | None:
        amounts = self._not_ruled_out(tenures)
        at_once = _MOST_ROWS // len(tenures)
        for start in range(0, len(amounts), at_once):
            moved = self._rows(amounts[start : start + at_once], tenures)
            if (first := self._verdicts.first(moved, approved=True)) is not None:
                return moved[first]
        return None

    def _not_ruled_out(self, tenures: Floats) -> Floats:
        """Most of the range fails at every tenure, which bounds show for a block of amounts at a time."""
        if not len(self._amounts):
            return self._amounts
        size = -(-len(self._amounts) // _BLOCKS)
        tops = np.arange(0, len(self._amounts), size)
        bottoms = np.minimum(tops + size, len(self._amounts)) - 1
        low, high = (self._rows(self._amounts[ends], tenures).T.copy() for ends in (bottoms, tops))
        denied = self._verdicts.surely(low, high, approved=False).reshape(len(tops), -1).all(axis=1)
        return self._amounts[~denied.repeat(bottoms - tops + 1)]

    def _rows(self, amounts: Floats, tenures: Floats) -> Floats:
        rows = np.tile(self._row, (len(amounts), len(tenures), 1))
        rows[..., self.amount], rows[..., self._tenure] = amounts[:, np.newaxis], tenures
        return rows.reshape(-1, len(self._row))


def _amounts(feature: Feature, asked: float) -> Floats:
    step, low = round_step(feature), max(feature.low, 0.0)
    while (feature.high - low) / step > _MOST_AMOUNTS:
        step *= 10
    amounts = multiples(low, feature.high, step)
    amounts = np.append(amounts[amounts != asked], asked)
    return np.sort(amounts[is_quantity(feature, amounts) & (amounts > 0)])[::-1]


def _tenures(problem: Problem, column: int) -> Floats:
    moves, present = problem.moves, problem.row[column]
    values = [np.array([present])]
    for run in np.flatnonzero(moves.column == column):
        positions = np.linspace(0, moves.length[run] - 1, min(moves.length[run], _MOST_TENURES)).round()
        values.append(moves.value(np.array([run]), positions.astype(np.intp)))
    tenures = np.concatenate(values)
    return tenures[np.argsort(np.abs(tenures - present), stable=True)]
