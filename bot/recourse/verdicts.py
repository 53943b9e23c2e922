"""The lender's own decision, with no margin, over whole ranges of an applicant's values."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Mask, Row, Rows
from bot.product.decision import approves
from bot.recourse.bounds.base import Bound
from bot.recourse.problem import Problem
from bot.recourse.ranges import Ranges, needed_output

_FIRST_CHECKS = 8


class Verdicts:
    """For boxes of actions on `columns` that lie within `extent`. Boxes are columns by boxes."""

    def __init__(
        self, problem: Problem, columns: Sequence[int], extent: tuple[Row, Row], *, with_effects: bool
    ) -> None:
        self._problem, self._extent, self._with_effects = problem, extent, with_effects
        self.ranges = Ranges(problem.product, problem.row, columns, problem.effects if with_effects else ())
        self._needed = needed_output(problem.product, problem.product.spec.threshold)

    @cached_property
    def _whole(self) -> tuple[Floats, Floats]:
        return self.ranges.whole(*self._extent)

    @cached_property
    def ceiling(self) -> Bound:
        return self.ranges.bound(self._whole, 1)

    @cached_property
    def floor(self) -> Bound:
        return self.ranges.bound(self._whole, -1)

    def surely(self, low: Floats, high: Floats, *, approved: bool) -> Mask:
        """Where everyone in the box is sure to get this decision. Consequences are written into the boxes."""
        self.ranges.follow(low, high)
        broken, met = self.ranges.rules(low, high)
        open_ = met if approved else ~broken
        sure = ~open_ & (not approved)
        if open_.any():
            least = low.compress(open_, axis=1)
            most = least if low is high else high.compress(open_, axis=1)
            if approved:
                sure[open_] = self.floor.over(least, most) > self._needed + 1e-9
            else:
                sure[open_] = self.ceiling.over(least, most) < self._needed
        return sure

    def apply(self, moved: Rows) -> Rows:
        problem = self._problem
        return problem.apply(moved) if self._with_effects else problem.product.schema.derive(moved.copy())

    def first(self, moved: Rows, *, approved: bool) -> int | None:
        """The first of these rows to get this decision."""
        points = np.array(moved.T, order="C")
        unsure = np.flatnonzero(~self.surely(points, points, approved=not approved))
        start, size = 0, _FIRST_CHECKS if len(unsure) < len(moved) else len(moved)
        while len(trying := unsure[start : start + size]):
            after = self.apply(moved[trying])
            decisions = approves(self._problem.product, after)
            if self._with_effects:
                decisions &= self._problem.is_possible(after)
            if len(found := trying[decisions == approved]):
                return int(found[0])
            start, size = start + size, size * 8
        return None
