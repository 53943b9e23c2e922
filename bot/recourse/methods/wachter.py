"""Wachter's method: distance, plus a hinge on approval, plus a realism term, by gradient steps."""

from itertools import islice

import numpy as np

from bot.recourse.methods.descent import minimise
from bot.recourse.methods.landing import different
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import Box
from bot.recourse.methods.survey import overview
from bot.recourse.results import Plan

# One descent finds one plan. So each of several holds still a different choice of the three steepest axes.
_HELD = ((), (), (), (0,), (1,), (2,), (0, 1), (0, 2), (0, 1, 2))


def search(box: Box, merit: Merit, count: int) -> list[Plan]:
    slopes = overview(box, merit).slopes[0]
    uphill = np.maximum(slopes * (box.high > 0), -slopes * (box.low < 0))
    rank = np.argsort(np.argsort(-uphill, stable=True))
    free = np.array([~np.isin(rank, held) for held in _HELD])
    found = minimise(box, merit, np.zeros(free.shape), free)
    return [plan for _, plan in islice(different(box, found), count)]
