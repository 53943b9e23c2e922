"""Arithmetic and logic over ranges of values: bounds that hold for every value inside the ranges.

A truth is a range too: (1, 1) is surely true, (0, 0) surely false and (0, 1) either.
NaN at the ends means that nothing is known, which is also the answer for any operation not listed here.
"""

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from bot.product.arithmetic import FUNCTIONS, emi

# The lowest and highest values, as arrays or as numbers. A single value is the same object twice.
Interval: TypeAlias = tuple[Any, Any]
UNKNOWN: Interval = (np.float64("nan"),) * 2


def surely(truth: Interval) -> Any:
    return (truth[0] > 0) | (truth[1] < 0)


def possibly(truth: Interval) -> Any:
    return (truth[0] != 0) | (truth[1] != 0)


def choose(truth: Interval, yes: Interval, no: Interval) -> Interval:
    """`yes` where the truth is sure, `no` where it is ruled out, and a range covering both otherwise."""
    sure, possible, unknown = surely(truth), possibly(truth), truth[0] * 0.0
    return (
        np.minimum(np.where(possible, yes[0], no[0]), np.where(sure, yes[0], no[0])) + unknown,
        np.maximum(np.where(possible, yes[1], no[1]), np.where(sure, yes[1], no[1])) + unknown,
    )


def unequal(left: Interval, right: Interval) -> Interval:
    return _negate(_equal(left, right))


def apply(operation: object, *arguments: Interval) -> Interval:
    return _OPERATIONS[operation](*arguments) if operation in _OPERATIONS else UNKNOWN


def _truth(sure: Any, possible: Any, *operands: Interval) -> Interval:
    # A truth about what may be missing may be missing too.
    unknown = reduce(np.add, [low for low, _ in operands]) * 0.0
    return sure + unknown, possible + unknown


def _corners(function: Callable[..., Any], *arguments: Interval, defined: Any = np.True_) -> Interval:
    """For a function that is monotone in each argument wherever `defined` holds."""
    ends = [(low,) if low is high else (low, high) for low, high in arguments]
    values = [function(*corner) for corner in product(*ends)]
    low, high = reduce(np.minimum, values), reduce(np.maximum, values)
    return (low, high) if defined.all() else (np.where(defined, low, np.nan), np.where(defined, high, np.nan))


def _rising(function: Callable[..., Any]) -> Callable[..., Interval]:
    """For a function that never falls as any argument rises."""

    def over(*arguments: Interval) -> Interval:
        lows, highs = zip(*arguments, strict=True)
        low = function(*lows)
        return low, low if all(each[0] is each[1] for each in arguments) else function(*highs)

    return over


def _subtract(left: Interval, right: Interval) -> Interval:
    return left[0] - right[1], left[1] - right[0]


def _absolute(value: Interval) -> Interval:
    return np.maximum(np.maximum(value[0], -value[1]), 0.0), np.maximum(-value[0], value[1])


def _below(left: Interval, right: Interval) -> Interval:
    return _truth(left[1] < right[0], left[0] < right[1], left, right)


def _at_most(left: Interval, right: Interval) -> Interval:
    return _truth(left[1] <= right[0], left[0] <= right[1], left, right)


def _equal(left: Interval, right: Interval) -> Interval:
    return _truth(
        (left[1] <= right[0]) & (right[1] <= left[0]),
        (left[0] <= right[1]) & (right[0] <= left[1]),
        left,
        right,
    )


def _negate(truth: Interval) -> Interval:
    return _truth(~possibly(truth), ~surely(truth), truth)


def _both(left: Interval, right: Interval) -> Interval:
    return _truth(surely(left) & surely(right), possibly(left) & possibly(right), left, right)


def _either(left: Interval, right: Interval) -> Interval:
    return _truth(surely(left) | surely(right), possibly(left) | possibly(right), left, right)


_OPERATIONS: Mapping[object, Callable[..., Interval]] = {
    ast.Add: _rising(np.add),
    ast.Sub: _subtract,
    ast.Mult: lambda left, right: _corners(np.multiply, left, right),
    ast.Div: lambda left, right: _corners(np.divide, left, right, defined=surely(right)),
    ast.Pow: lambda left, right: _corners(np.power, left, right, defined=(left[0] >= 0) & (right[0] > 0)),
    ast.USub: lambda value: (-value[1], -value[0]),
    ast.UAdd: lambda value: value,
    ast.Lt: _below,
    ast.LtE: _at_most,
    ast.Gt: lambda left, right: _below(right, left),
    ast.GtE: lambda left, right: _at_most(right, left),
    ast.Eq: _equal,
    ast.NotEq: unequal,
    ast.Not: _negate,
    ast.And: lambda *truths: reduce(_both, truths),
    ast.Or: lambda *truths: reduce(_either, truths),
    "abs": _absolute,
    "ceil": _rising(np.ceil),
    "exp": _rising(np.exp),
    "floor": _rising(np.floor),
    "log": lambda value: _corners(np.log, value, defined=value[0] > 0),
    "round": _rising(FUNCTIONS["round"].operation),
    "sqrt": lambda value: _corners(np.sqrt, value, defined=value[0] >= 0),
    "max": _rising(lambda *values: reduce(np.maximum, values)),
    "min": _rising(lambda *values: reduce(np.minimum, values)),
    "where": choose,
    "emi": lambda amount, rate, months: _corners(
        emi, amount, rate, months, defined=(rate[0] >= 0) & (months[0] > 0)
    ),
}
