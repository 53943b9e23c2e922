"""One feature of an application: its values, its words, and how a person can change it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from bot.product.formula import Formula

Category: TypeAlias = str | int | float | bool
Value: TypeAlias = Category | None
Applicant: TypeAlias = Mapping[str, Value]

# Both are keyed by language code: "en", "hinglish", "hindi".
Text: TypeAlias = Mapping[str, str]
Synonyms: TypeAlias = Mapping[str, tuple[str, ...]]

# A "percent" holds 72 for 72%, where a "ratio" holds 0.72.
Unit = Literal["money", "percent", "ratio", "years", "months", "count", "points", "plain"]

# What a feature means in lending, so that advice and parsing need not know its name.
Role = Literal[
    "age", "employment", "time_in_job", "income", "co_applicant_income", "existing_emi", "expenses",
    "debt", "savings", "credit_score", "card_use", "late_payments", "enquiries", "loan_amount",
    "tenure", "new_emi", "debt_to_income",
]  # fmt: skip


def closed(low: float | None, high: float | None) -> tuple[float, float]:
    """A range, with infinity for an end that is not given."""
    return -math.inf if low is None else low, math.inf if high is None else high


@dataclass(frozen=True)
class Level:
    """A category, or a special code: a number that stands for a fact and is never a quantity."""

    value: Category
    name: str | None = None  # What an applicant holds in place of a special code, as in "no_history".
    label: Text = field(default_factory=dict)
    synonyms: Synonyms = field(default_factory=dict)


@dataclass(frozen=True)
class Action:
    """The moves a person can make, what they cost in the search, and how long they take."""

    step: float = 1.0
    up: float = 0.0
    down: float = 0.0
    scale: float = 1.0
    moves: Mapping[Category, tuple[Category, ...]] = field(default_factory=dict)
    cost: float = 1.0
    # A move takes `months` plus `months_per_unit` times its size. None: the spec does not say.
    months: float | None = None
    months_per_unit: float = 0.0


@dataclass(frozen=True)
class Wording:
    """The lender's words for a feature. Any may be left out."""

    label: Text = field(default_factory=dict)  # A noun phrase in lower case: "monthly income".
    question: Text = field(default_factory=dict)
    synonyms: Synonyms = field(default_factory=dict)
    statement: Text = field(default_factory=dict)  # "Your EMIs take {value} of your income."
    step: Text = field(default_factory=dict)  # One move, with {old}, {new} and {change}.
    caution: Text = field(default_factory=dict)  # Said with any plan that makes the move.
    find_out: Text = field(default_factory=dict)  # For someone who does not know the answer.
    why_asked: Text = field(default_factory=dict)


@dataclass(frozen=True)
class Feature:
    name: str
    categories: tuple[Level, ...] = ()  # Empty for a number.
    special: tuple[Level, ...] = ()
    unit: Unit = "plain"
    per: Literal["month", "year"] | None = None  # For money that recurs.
    multiplier: float = 1.0  # 1000 where money is recorded in thousands.
    role: Role | None = None
    whole: bool = False
    # The declared range, which refuses a value outside it.
    minimum: float | None = None
    maximum: float | None = None
    # The declared range or else the reference's. It bounds plans and samples, and refuses nothing.
    low: float = float("-inf")
    high: float = float("inf")
    better: Literal["higher", "lower"] | None = None  # The direction a lender would favour.
    formula: Formula | None = None  # Set on a derived feature, which is computed and never asked.
    action: Action | None = None
    protected: bool = False
    wording: Wording = field(default_factory=Wording)
    takes_missing: bool = True  # False where the model cannot decide without a value.

    @cached_property
    def codes(self) -> Mapping[Category, float]:
        """The number in a row for each category, or for each special code by its value and by its name."""
        if self.categories:
            return {level.value: float(position) for position, level in enumerate(self.categories)}
        return {
            key: float(code.value)
            for code in self.special
            for key in (code.value, code.name)
            if key is not None
        }

    @property
    def declared_range(self) -> tuple[float, float]:
        return closed(self.minimum, self.maximum)

    @property
    def is_category(self) -> bool:
        return bool(self.categories)

    @property
    def is_derived(self) -> bool:
        return self.formula is not None
