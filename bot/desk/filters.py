"""What a filter selects, and how the desk says that it read it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from bot.arrays import Floats, Mask
from bot.desk.cases import NEAR, Cases, State
from bot.narrate.narrator import Narrator
from bot.product.features import Feature, Value
from bot.product.values import encode_value, is_quantity

Sign = Literal["below", "at_most", "above", "at_least", "is", "is_not"]

_TESTS: dict[Sign, Callable[[Floats, float], Mask]] = {
    "below": operator.lt, "at_most": operator.le, "above": operator.gt, "at_least": operator.ge,
    "is": operator.eq, "is_not": operator.ne,
}  # fmt: skip
OPPOSITES: dict[Sign, Sign] = {
    "below": "at_least", "at_least": "below", "above": "at_most", "at_most": "above",
    "is": "is_not", "is_not": "is",
}  # fmt: skip


@dataclass(frozen=True)
class InState:
    state: State

    def selects(self, cases: Cases) -> Mask:
        return cases.states[self.state]

    def described(self, narrator: Narrator) -> str:
        return narrator.say(f"desk.filter.{self.state}", points=round(100 * NEAR))


@dataclass(frozen=True)
class Comparison:
    """A blank or a special code is no quantity: "no history" is not a score under 650."""

    feature: Feature
    sign: Sign
    value: float

    def selects(self, cases: Cases) -> Mask:
        column = _column(cases, self.feature)
        return is_quantity(self.feature, column) & _TESTS[self.sign](column, self.value)

    def described(self, narrator: Narrator) -> str:
        value = narrator.exact(self.feature, self.value)
        return narrator.say(f"desk.filter.{self.sign}", label=narrator.label(self.feature), value=value)


@dataclass(frozen=True)
class OneOf:
    feature: Feature
    values: tuple[Value, ...]
    negated: bool = False

    def selects(self, cases: Cases) -> Mask:
        column = _column(cases, self.feature)
        codes = [encode_value(self.feature, value) for value in self.values]
        return np.isin(column, codes, invert=self.negated) & ~np.isnan(column)

    def described(self, narrator: Narrator) -> str:
        return narrator.say(
            "desk.filter.is_not" if self.negated else "desk.filter.is",
            label=narrator.label(self.feature),
            value=narrator.join((narrator.exact(self.feature, value) for value in self.values), "or"),
        )


Filter: TypeAlias = InState | Comparison | OneOf


def _column(cases: Cases, feature: Feature) -> Floats:
    return cases.applicants.rows[:, cases.product.schema.index(feature.name)]
