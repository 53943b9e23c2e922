"""A quick test of many boxes of moves, which rules out only those that hold no plan."""

from functools import cached_property

import numpy as np

from bot.arrays import Floats, Mask
from bot.recourse.bounds.base import Bound
from bot.recourse.boxes import Boxes
from bot.recourse.intervals import possibly
from bot.recourse.problem import Problem
from bot.recourse.ranges import Ranges, needed_output


class Screen:
    def __init__(self, problem: Problem) -> None:
        product, moves = problem.product, problem.moves
        self._problem = problem
        self._ranges = Ranges(product, problem.row, moves.columns, problem.effects)
        self._whole = self._ranges.whole(*moves.extent)
        self._needed = needed_output(product, problem.target)
        fences = {**problem.declared_ranges, **problem.fences}
        self._fenced = list(fences)
        self._floors, self._ceilings = np.reshape(list(fences.values()), (-1, 2)).T[..., np.newaxis]

    @cached_property
    def bound(self) -> Bound:
        return self._ranges.bound(self._whole, 1)

    @cached_property
    def work(self) -> float:
        """Of screening one box."""
        problem = self._problem
        formulas = len(problem.effects) + len(problem.product.schema.derived) + len(problem.requirements)
        return self.bound.work + 0.002 * len(problem.row) + 0.03 * formulas

    def is_hopeless(self) -> bool:
        """Whether all the moves together, with no limit on how many, are sure to fall short."""
        return not self._allowed(*self._whole)[0] or bool(self.bound.over(*self._whole)[0] < self._needed)

    def admits(self, boxes: Boxes) -> Mask:
        low, high = self._corners(boxes)
        self._ranges.follow(low, high)
        admitted = self._allowed(low, high)
        if admitted.all():
            return ~(self.bound.over(low, high) < self._needed)
        if admitted.any():
            least = low.compress(admitted, axis=1)
            most = least if low is high else high.compress(admitted, axis=1)
            admitted[admitted] = ~(self.bound.over(least, most) < self._needed)
        return admitted

    def _corners(self, boxes: Boxes) -> tuple[Floats, Floats]:
        moves, count = self._problem.moves, len(boxes)
        places = moves.column.take(boxes.runs) * count + np.arange(count)
        near, low = moves.value(boxes.runs, boxes.near), self._ranges.blank(count)
        if boxes.far is boxes.near:
            low.reshape(-1)[places] = near
            return low, low
        far, high = moves.value(boxes.runs, boxes.far), low.copy()
        low.reshape(-1)[places], high.reshape(-1)[places] = np.minimum(near, far), np.maximum(near, far)
        return low, high

    def _allowed(self, low: Floats, high: Floats) -> Mask:
        allowed = ~self._ranges.rules(low, high)[0]
        if self._fenced:
            allowed &= ~((high[self._fenced] < self._floors) | (low[self._fenced] > self._ceilings)).any(
                axis=0
            )
        for formula in self._problem.requirements:
            allowed &= possibly(self._ranges.of(formula, low, high))
        return allowed
