"""Formulas from product.toml, evaluated over whole columns and never as Python."""

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from simpleeval import SimpleEval

from bot.arrays import Floats

Columns = Mapping[str, Floats]


def emi(amount: Any, annual_rate: Any, months: Any) -> Any:
    """The level monthly payment that repays `amount`, at `annual_rate` per cent on the reducing balance."""
    rate = np.asarray(annual_rate) / 1200
    with np.errstate(all="ignore"):
        return np.where(rate == 0, np.divide(amount, months), amount * rate / (1 - (1 + rate) ** -months))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "ceil": np.ceil,
    "emi": emi,
    "floor": np.floor,
    "max": lambda *values: reduce(np.maximum, values),
    "min": lambda *values: reduce(np.minimum, values),
    "where": np.where,
}


class Formula:
    def __init__(self, text: str) -> None:
        self.text = text
        self._tree = ast.parse(text.strip(), mode="eval").body
        mentioned = {node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name)}
        self.names = frozenset(mentioned - _FUNCTIONS.keys() - {"was", "change"})

    def evaluate(self, columns: Columns, before: Columns | None = None) -> Floats:
        """The formula over columns that broadcast together. `was(x)` and `change(x)` read `before`."""
        evaluator = SimpleEval(names=columns, functions=dict(_FUNCTIONS))
        call = evaluator.nodes[ast.Call]

        def call_or_look_back(node: Any) -> Any:
            if node.func.id not in ("was", "change"):
                return call(node)
            name = node.args[0].id
            old = (before or columns)[name]
            return old if node.func.id == "was" else columns[name] - old

        evaluator.nodes[ast.Call] = call_or_look_back
        with np.errstate(all="ignore"):
            return np.asarray(evaluator.eval(self.text, self._tree), dtype=np.float64)
