"""A formula from the spec, over ranges of the features that it reads."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bot.product.formula import Columns, Formula
from bot.product.schema import Schema
from bot.recourse.intervals import UNKNOWN, Interval, apply
from bot.recourse.moves import is_movable


def bound(formula: Formula, schema: Schema, ranges: Mapping[str, Interval], before: Columns) -> Interval:
    """`ranges` holds the features that vary, and the others are as `before`."""
    with np.errstate(all="ignore"):
        return _Reader(schema, ranges, before).walk(formula.tree)


def passes_on_unknowns(formula: Formula) -> bool:
    """Whether the formula is plain arithmetic, and so is unknown whenever anything that it reads is."""
    return not any(
        isinstance(node, ast.Compare | ast.BoolOp | ast.IfExp)
        or (isinstance(node, ast.Name) and node.id in ("where", "missing"))
        for node in ast.walk(formula.tree)
    )


@dataclass(frozen=True)
class _Reader:
    schema: Schema
    ranges: Mapping[str, Interval]
    before: Columns

    def walk(self, node: ast.expr) -> Interval:
        match node:
            case ast.Name(id=name):
                return self.ranges.get(name) or self._was(name)
            case ast.Constant(value=int() | float() as number):
                return (np.float64(number),) * 2
            case ast.BinOp(left=left, op=op, right=right):
                return apply(type(op), self.walk(left), self.walk(right))
            case ast.UnaryOp(op=op, operand=operand):
                return apply(type(op), self.walk(operand))
            case ast.BoolOp(op=op, values=values):
                return apply(type(op), *map(self.walk, values))
            case ast.IfExp(test=test, body=yes, orelse=no):
                return apply("where", *map(self.walk, (test, yes, no)))
            case ast.Compare(left=left, ops=ops, comparators=others):
                pairs = zip(ops, pairwise([left, *others]), strict=True)
                return apply(ast.And, *(self._compare(type(op), *sides) for op, sides in pairs))
            case ast.Call(func=ast.Name(id="was" | "change" | "missing" as verb), args=[ast.Name(id=name)]):
                return self._about(verb, name)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return apply(name, *map(self.walk, arguments))
        return UNKNOWN

    def _was(self, name: str) -> Interval:
        value = self.before[name]
        return (value, value) if is_movable(self.schema[name], float(value)) else UNKNOWN

    def _about(self, verb: str, name: str) -> Interval:
        was = self._was(name)
        now = self.ranges.get(name, was)
        if verb == "missing":
            return (now[0] * 0.0,) * 2 if name in self.ranges else (np.isnan(was[0]) * np.float64(1),) * 2
        return (
            was if verb == "was" else apply(ast.NotEq if self.schema[name].is_category else ast.Sub, now, was)
        )

    def _compare(self, operator: type[ast.cmpop], left: ast.expr, right: ast.expr) -> Interval:
        if operator in (ast.Eq, ast.NotEq, ast.In, ast.NotIn):
            found = self._is_one_of(left, right) or self._is_one_of(right, left)
            if found:
                return found if operator in (ast.Eq, ast.In) else apply(ast.Not, found)
        return apply(operator, self.walk(left), self.walk(right))

    def _is_one_of(self, subject: ast.expr, written: ast.expr) -> Interval | None:
        """A feature against written values, which may be its categories or its special codes."""
        match subject:
            case ast.Name(id=name):
                values = self.ranges.get(name) or (self.before[name],) * 2
            case ast.Call(func=ast.Name(id="was"), args=[ast.Name(id=name)]):
                values = (self.before[name],) * 2
            case _:
                return None
        try:
            literal = ast.literal_eval(written)
        except ValueError:
            return None
        literals = literal if isinstance(literal, tuple | list) else [literal]
        codes = [np.float64(self.schema[name].codes.get(each, each)) for each in literals]
        return apply(ast.Or, *(apply(ast.Eq, values, (code, code)) for code in codes)) if codes else UNKNOWN
