"""Formulas from product.toml, evaluated over whole columns and never as Python.

A formula is checked and turned into nested numpy calls once, since the plan search evaluates it constantly.
"""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from bot.arrays import Floats, Mask
from bot.errors import KyunError, did_you_mean
from bot.product.arithmetic import FUNCTIONS, OPERATORS, Operation, both, choose, finite

MAX_LENGTH = 1000
MAX_DEPTH = 50

Columns = Mapping[str, Floats]
_Part = Callable[[Columns, Columns], Any]  # Of the columns now, and before a plan.

_LOOKING_BACK = ("was", "change")
_OF_A_NAME = (*_LOOKING_BACK, "missing")
# Text in quotes is matched too, so that a backtick inside it is left alone.
_QUOTED = re.compile(r"""`([^`]+)`|'[^']*'|"[^"]*\"""")


@dataclass(frozen=True)
class Coding:
    """The values of a feature that are not quantities, and the number that stands for each in a row."""

    codes: Mapping[Any, float] = field(default_factory=dict)
    is_category: bool = False


class Formula:
    """With `codings`, only those features may be named. Without, every name is a plain number."""

    def __init__(
        self, text: str, codings: Mapping[str, Coding] | None = None, *, looks_back: bool = True
    ) -> None:
        self.text = text
        builder = _Builder(codings, looks_back)
        self.tree = _parse(text)
        self._part = builder.build(self.tree, 0)
        self._codings = builder.named
        self.names = frozenset(builder.named)

    def evaluate(self, columns: Columns, before: Columns | None = None) -> Floats:
        """The formula over columns that broadcast together, and NaN where it is unknown.

        `was(x)` and `change(x)` read `before`.
        """
        with np.errstate(all="ignore"):
            return np.asarray(finite(self._part(columns, before or columns)), dtype=np.float64)

    def holds(self, columns: Columns, before: Columns | None = None) -> Mask:
        """Where a condition is not known to be false."""
        return self.evaluate(columns, before) != 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.text, self._codings)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"


class _Builder:
    def __init__(self, codings: Mapping[str, Coding] | None, looks_back: bool) -> None:
        self._codings = codings
        self._looks_back = looks_back
        self.named: dict[str, Coding] = {}

    def build(self, node: ast.expr, depth: int) -> _Part:
        if depth > MAX_DEPTH:
            raise KyunError(f"The formula is nested more than {MAX_DEPTH} deep.")

        def parts(*nodes: ast.expr) -> list[_Part]:
            return [self.build(inner, depth + 1) for inner in nodes]

        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                constant = np.float64(number)
                return lambda _now, _before: constant
            case ast.Name() | ast.Call(func=ast.Name(id="was" | "change" | "missing")):
                return self._feature(node)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return _apply(_function(name, len(node.args)), parts(*node.args))
            case ast.BinOp() if type(node.op) in OPERATORS:
                return _apply(OPERATORS[type(node.op)], parts(node.left, node.right))
            case ast.UnaryOp() if type(node.op) in OPERATORS:
                return _apply(OPERATORS[type(node.op)], parts(node.operand))
            case ast.BoolOp():
                return _chain(OPERATORS[type(node.op)], parts(*node.values))
            case ast.IfExp():
                return _apply(choose, parts(node.test, node.body, node.orelse))
            case ast.Compare():
                pairs = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
                return _chain(both, [self._compare(*pair, depth + 1) for pair in pairs])
        raise KyunError(
            "A formula may hold only numbers, features, arithmetic, comparisons, and, or, not and functions."
        )

    def _compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr, depth: int) -> _Part:
        if isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
            equal = self._is_one_of(left, right) or self._is_one_of(right, left)
            if equal:
                wanted = isinstance(operator, ast.Eq | ast.In)
                return equal if wanted else _apply(OPERATORS[ast.Not], [equal])
        if type(operator) not in OPERATORS:
            raise KyunError("Compare with ==, !=, <, <=, > or >=, or write: feature in ('this', 'that').")
        return _apply(OPERATORS[type(operator)], [self.build(left, depth), self.build(right, depth)])

    def _is_one_of(self, subject: ast.expr, values: ast.expr) -> _Part | None:
        """A feature against written values: the one place where categories and special codes are read."""
        literals = _literals(values)
        if literals is None or _verb(subject) not in ("", "was"):
            return None
        name, coding = self._named(subject)
        codes = [_code(name, coding, literal) for literal in literals]
        read = _column(name, was=_verb(subject) == "was")
        return _apply(lambda column: np.isin(column, codes) + column * 0.0, [read])

    def _feature(self, node: ast.expr) -> _Part:
        name, coding = self._named(node)
        verb = _verb(node) or ""
        now, before = _column(name, was=False), _column(name, was=True)
        if coding.is_category and verb == "change":
            return _apply(OPERATORS[ast.NotEq], [now, before])
        if coding.is_category and verb != "missing":
            example = f"{name} == {next(iter(coding.codes))!r}"
            raise KyunError(f"{name!r} is a category, not a quantity. Compare it, as in {example}.")
        if not coding.is_category:
            now, before = _quantity(now, coding), _quantity(before, coding)
        if verb == "missing":
            return _apply(lambda column: np.isnan(column) * 1.0, [now])
        return {"": now, "was": before, "change": _apply(np.subtract, [now, before])}[verb]

    def _named(self, node: ast.expr) -> tuple[str, Coding]:
        """The feature in `x`, `was(x)`, `change(x)` or `missing(x)`."""
        if _verb(node) in _LOOKING_BACK and not self._looks_back:
            raise KyunError(f"{_verb(node)}() is only for effects and recourse.require.")
        match node:
            case ast.Name(id=name) | ast.Call(args=[ast.Name(id=name)], keywords=[]):
                pass
            case _:
                raise KyunError(f"{_verb(node)}() takes the name of one feature.")
        if self._codings is not None and name not in self._codings:
            raise KyunError(f"There is no feature {name!r}.{did_you_mean(name, self._codings)}")
        self.named[name] = Coding() if self._codings is None else self._codings[name]
        return name, self.named[name]


def _parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise KyunError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    if "\\" in text:
        raise KyunError("A formula cannot hold a backslash.")
    quoted = {f"_quoted_{match.start()}_": match[1] for match in _QUOTED.finditer(text) if match[1]}
    source = _QUOTED.sub(lambda match: f"_quoted_{match.start()}_" if match[1] else match[0], text)
    try:
        tree = ast.parse(source.replace("\n", " ").strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise KyunError(
            f"{text!r} is not a formula. Check its brackets, and put a name with spaces in `backticks`."
        ) from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = quoted.get(node.id, node.id)
    return tree


def _verb(node: ast.expr) -> str | None:
    """What is asked of a feature: "" for its value. None where the node is not about one feature."""
    match node:
        case ast.Name():
            return ""
        case ast.Call(func=ast.Name(id=verb)) if verb in _OF_A_NAME:
            return verb
    return None


def _literals(node: ast.expr) -> list[Any] | None:
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None
    values = list(value) if isinstance(value, tuple | list) else [value]
    return values if all(isinstance(each, str | int | float) for each in values) else None


def _code(name: str, coding: Coding, literal: Any) -> float:
    if literal in coding.codes:
        return coding.codes[literal]
    if coding.is_category or isinstance(literal, str) or abs(literal) > 1e300:
        hint = did_you_mean(str(literal), map(str, coding.codes))
        raise KyunError(f"{name!r} has no value {literal!r}.{hint}")
    return float(literal)


def _function(name: str, arguments: int) -> Operation:
    if name not in FUNCTIONS:
        raise KyunError(f"There is no function {name!r}.{did_you_mean(name, [*FUNCTIONS, *_OF_A_NAME])}")
    operation, fewest, most = FUNCTIONS[name]
    if not fewest <= arguments <= most:
        expected = fewest if fewest == most else f"{fewest} to {most}"
        raise KyunError(f"{name}() takes {expected} values, not {arguments}.")
    return operation


def _column(name: str, *, was: bool) -> _Part:
    return (lambda _now, before: before[name]) if was else (lambda now, _before: now[name])


def _quantity(read: _Part, coding: Coding) -> _Part:
    codes = set(coding.codes.values())

    def without_codes(column: Any) -> Any:
        for code in codes:
            column = np.where(column == code, np.nan, column)
        return column

    return _apply(without_codes, [read]) if codes else read


def _apply(operation: Operation, parts: list[_Part]) -> _Part:
    if len(parts) == 2:  # The usual case, spared a list on every call.
        left, right = parts
        return lambda now, before: operation(left(now, before), right(now, before))
    return lambda now, before: operation(*[part(now, before) for part in parts])


def _chain(operation: Operation, parts: list[_Part]) -> _Part:
    return parts[0] if len(parts) == 1 else _apply(lambda *values: reduce(operation, values), parts)
