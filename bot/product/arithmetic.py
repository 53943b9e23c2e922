"""The operations that a formula may use, over arrays. NaN means unknown, and truth is 1 or 0."""

import ast
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

Operation = Callable[..., Any]


def emi(amount: Any, annual_rate: Any, months: Any) -> Any:
    """The level monthly payment that repays `amount`, at `annual_rate` per cent on the reducing balance."""
    rate = np.asarray(annual_rate) / 1200
    with np.errstate(all="ignore"):
        payment = amount * rate / (1 - np.power(1 + rate, -months))
        return payment if rate.all() else np.where(rate == 0, np.divide(amount, months), payment)


def finite(numbers: Any) -> Any:
    """Infinities, which come of dividing by zero, become unknown."""
    return numbers + numbers * 0.0


def _guarded(operation: Operation) -> Operation:
    return lambda *operands: finite(operation(*operands))


def _known(operation: Operation) -> Operation:
    # Adding zero times each side carries an unknown into the result.
    return lambda left, right: operation(left, right) + (left * 0.0 + right * 0.0)


def truth(condition: Any) -> Any:
    return np.sign(np.abs(condition))


def both(left: Any, right: Any) -> Any:
    return np.where((left == 0) | (right == 0), 0.0, truth(left * right))


def either(left: Any, right: Any) -> Any:
    return np.where((np.abs(left) > 0) | (np.abs(right) > 0), 1.0, left + right)


def choose(condition: Any, then: Any, otherwise: Any) -> Any:
    return np.where(condition != 0, then, otherwise) + condition * 0.0


class Function(NamedTuple):
    operation: Operation
    fewest: int  # Arguments.
    most: int


FUNCTIONS = {
    "abs": Function(np.abs, 1, 1),
    "ceil": Function(np.ceil, 1, 1),
    "emi": Function(_guarded(emi), 3, 3),
    "exp": Function(_guarded(np.exp), 1, 1),
    "floor": Function(np.floor, 1, 1),
    "log": Function(_guarded(np.log), 1, 1),
    "max": Function(lambda *values: reduce(np.maximum, values), 2, 20),
    "min": Function(lambda *values: reduce(np.minimum, values), 2, 20),
    "round": Function(lambda value: np.floor(value + 0.5), 1, 1),
    "sqrt": Function(np.sqrt, 1, 1),
    "where": Function(choose, 3, 3),
}

OPERATORS: dict[type[ast.AST], Operation] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: _guarded(np.divide),
    ast.FloorDiv: _guarded(np.floor_divide),
    ast.Mod: np.mod,
    ast.Pow: _guarded(_known(np.power)),  # In floats, so a huge power overflows at once.
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: lambda condition: 1 - truth(condition),
    ast.And: both,
    ast.Or: either,
    ast.Eq: _known(np.equal),
    ast.NotEq: _known(np.not_equal),
    ast.Lt: _known(np.less),
    ast.LtE: _known(np.less_equal),
    ast.Gt: _known(np.greater),
    ast.GtE: _known(np.greater_equal),
}
