"""Which of a plan's actions may be told as "at least" or "or less"."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from bot.product.features import Feature, Value
from bot.product.values import encode_value
from bot.recourse.problem import Problem
from bot.recourse.results import Plan
from bot.recourse.verdicts import Verdicts

_MOST_ACTIONS = 5


def with_open_ends(problem: Problem, plans: list[Plan]) -> list[Plan]:
    """Mark the most actions that can all go further at once, to the end of their range, and stay approved.

    The proof covers every number on the way, and not only the allowed ones.
    """
    certain = _marked(problem, [plan for plan in plans if not plan.conditional])
    conditional = _marked(replace(problem, assumed=True), [plan for plan in plans if plan.conditional])
    return [next(conditional if plan.conditional else certain) for plan in plans]


def _marked(problem: Problem, plans: list[Plan]) -> Iterator[Plan]:
    schema, row = problem.product.schema, problem.row
    trials = [(number, names) for number, plan in enumerate(plans) for names in _choices(problem, plan)]
    proved: dict[int, tuple[str, ...]] = {}
    if trials:
        low = np.tile(row[:, np.newaxis], len(trials))
        high = low.copy()
        for box, (number, names) in enumerate(trials):
            for name, value in plans[number].actions.items():
                feature, column = schema[name], schema.index(name)
                start = encode_value(feature, value)
                end = (feature.high if start > row[column] else feature.low) if name in names else start
                low[column, box], high[column, box] = sorted((start, end))
        columns = [schema.index(name) for plan in plans for name in plan.actions]
        verdicts = Verdicts(problem, columns, (low.min(axis=1), high.max(axis=1)), with_effects=True)
        sure = verdicts.surely(low, high, approved=True)
        proved = dict(trial for trial, is_sure in zip(trials, sure, strict=True) if is_sure)
    return (replace(plan, open_ended=proved.get(number, ())) for number, plan in enumerate(plans))


def _choices(problem: Problem, plan: Plan) -> list[tuple[str, ...]]:
    """The sets of actions that have somewhere further to go, smallest first."""
    schema = problem.product.schema
    names = [name for name, value in plan.actions.items() if _has_further(schema[name], value)][
        :_MOST_ACTIONS
    ]
    return [chosen for size in range(1, len(names) + 1) for chosen in combinations(names, size)]


def _has_further(feature: Feature, value: Value) -> bool:
    bounded = math.isfinite(feature.high - feature.low)
    return not feature.is_category and bounded and value not in (feature.low, feature.high)
