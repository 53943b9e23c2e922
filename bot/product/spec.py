"""Everything that product.toml settles, once read and completed from the reference applicants."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bot.arrays import Floats
from bot.product.features import Category, Text, closed
from bot.product.formula import Columns, Formula
from bot.product.schema import Schema

# Whether this model makes the lender's decisions, only imitates them, or belongs to no lender.
Standing = Literal["decides", "estimate", "demo"]
Realism = Literal["nearest", "autoencoder", "rules"]


@dataclass(frozen=True)
class Rule:
    """A fixed policy on one feature. A special code is exempt from it; a missing value fails it."""

    name: str
    feature: str
    minimum: float | None = None
    maximum: float | None = None
    allowed: tuple[Category, ...] = ()
    when: Formula | None = None  # The rule binds only those for whom this holds.

    @property
    def bounds(self) -> tuple[float, float]:
        return closed(self.minimum, self.maximum)


@dataclass(frozen=True)
class Effect:
    """An edge of the causal graph: where `cause` changes, `feature` becomes `formula`."""

    cause: str
    feature: str
    formula: Formula
    assumed: bool = False  # False for arithmetic, which is certain.
    special: tuple[float, ...] = ()  # The special codes of `feature`.

    def apply(self, columns: Columns, before: Columns) -> Floats:
        """The new column of `feature`. It stays where the cause did, or where anything is unknown."""
        present, result = columns[self.feature], self.formula.evaluate(columns, before)
        moves = (np.abs(columns[self.cause] - before[self.cause]) > 0) & ~np.isnan(result + present)
        for code in self.special:
            moves = moves & (present != code)
        return np.where(moves, result, present)


@dataclass(frozen=True)
class RecourseSettings:
    max_changes: int = 3
    per_change: float = 0.0
    margin: float = 0.0
    plausible: bool = False
    realism: Realism = "nearest"  # The measure behind `plausible`.
    require: Mapping[str, Formula] = field(default_factory=dict)  # What a plan must keep true, by name.
    valid: Mapping[str, Formula] = field(default_factory=dict)  # What is true of any real person, by name.


@dataclass(frozen=True)
class Lender:
    name: str | None = None
    address: str | None = None
    phone: str | None = None
    email: str | None = None
    grievance_officer: str | None = None
    regulator: str | None = None  # The agency that a Regulation B notice must name, with its address.


@dataclass(frozen=True)
class Spec:
    schema: Schema
    threshold: float = 0.5
    standing: Standing = "estimate"
    title: Text = field(default_factory=dict)
    currency: str | None = None  # An ISO 4217 code. Without one, money is a bare number.
    interest_rate: float | None = None  # Per cent a year, for the EMI and interest of a plan.
    baseline: Literal["just_approved", "all"] = "just_approved"
    rules: tuple[Rule, ...] = ()
    effects: tuple[Effect, ...] = ()  # Causes come before what they cause.
    recourse: RecourseSettings = field(default_factory=RecourseSettings)
    lender: Lender = field(default_factory=Lender)
