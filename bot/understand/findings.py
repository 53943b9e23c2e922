"""What has been read from a message so far, and the checks that a figure passes before it is kept."""

from dataclasses import dataclass, field
from typing import Literal

from bot.product.features import Feature, Value
from bot.understand.meaning import Doubt
from bot.understand.quantities import Quantity
from bot.understand.usual import Usual, is_allowed


@dataclass
class Findings:
    values: dict[str, Value] = field(default_factory=dict)
    deltas: dict[str, float] = field(default_factory=dict)
    ratios: dict[str, float] = field(default_factory=dict)
    bounds: dict[str, Literal["min", "max"]] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def settled(self) -> set[str]:
        return {*self.values, *self.deltas, *self.ratios}

    def covers(self, name: str) -> bool:
        return name in self.settled or any(doubt.field == name for doubt in self.doubts)

    def absorb(self, later: "Findings") -> None:
        for name in later.settled:
            self.values.pop(name, None)
        self.values |= later.values
        self.deltas |= later.deltas
        self.ratios |= later.ratios
        self.bounds |= later.bounds
        self.doubts += later.doubts

    def keep(self, name: str, found: Value | Doubt) -> None:
        if isinstance(found, Doubt):
            self.doubts.append(found)
        else:
            self.values[name] = found


def tidy(number: float) -> int | float:
    """Without the dust of floating-point arithmetic."""
    rounded = float(f"{number:.12g}")
    return int(rounded) if float(rounded).is_integer() else rounded


def checked(
    value: float, quantity: Quantity, feature: Feature, usual: Usual, *, period: str | None
) -> Value | Doubt:
    """The value, or else the doubt that a careful person would have about it."""
    name, heard = feature.name, tidy(value)
    signed = -value if quantity.sign < 0 else value
    for code in feature.special:
        # A bureau prints 0 as well as -1 for someone with no record.
        if code.value == signed or (
            value == 0 and feature.role == "credit_score" and not is_allowed(feature, 0)
        ):
            return code.name or code.value
    if quantity.ranged:
        return Doubt("vague", name)
    if quantity.kind == "date":
        return Doubt("unit", name, heard)
    if signed < 0:
        fine = is_allowed(feature, signed) and usual.low <= signed
        return tidy(signed) if fine else Doubt("out_of_range", name, -heard)
    if doubt := _misread_unit(value, quantity, feature, usual) or _odd(
        value, quantity, feature, usual, period
    ):
        return doubt
    if not feature.whole or feature.unit not in ("years", "months", "count"):
        return heard
    return (
        int(value) if feature.role in ("age", "time_in_job") else round(value)
    )  # Years are counted when complete.


def _likely(guess: float, feature: Feature, usual: Usual) -> Value:
    return tidy(round(guess, 2)) if is_allowed(feature, guess) and usual.holds(guess) else None


def _misread_unit(value: float, quantity: Quantity, feature: Feature, usual: Usual) -> Doubt | None:
    """A figure that makes more sense in thousands, in years or in per cent."""
    allowed = is_allowed(feature, value)
    guess: Value = None
    if value and feature.unit == "money" and quantity.scale < 1000 and (value < usual.low or not allowed):
        guess = meant_sum(value, feature, usual)
    elif quantity.kind == "bare" and feature.unit == "percent" and 0 < value < 1:
        guess = _likely(100 * value, feature, usual)
    elif quantity.kind == "bare" and feature.unit == "months" and not (allowed and value.is_integer()):
        guess = _likely(12 * value, feature, usual)
    return (
        Doubt("unit" if feature.unit == "months" else "scale", feature.name, tidy(value), guess)
        if guess
        else None
    )


def _odd(
    value: float, quantity: Quantity, feature: Feature, usual: Usual, period: str | None
) -> Doubt | None:
    name, heard = feature.name, tidy(value)
    earned = feature.role in ("income", "co_applicant_income")
    if not is_allowed(feature, value):
        return Doubt("out_of_range", name, heard)
    if quantity.unsure or (period in ("per_day", "per_week") and feature.per):
        return Doubt("scale", name, heard, heard)
    if feature.per == "month" and value > usual.rare and period is None:
        return Doubt("unit", name, heard, _likely(value / 12, feature, usual) if earned else heard)
    if earned and period == "per_year" and feature.per is None:  # The spec does not say which it holds.
        return Doubt("unit", name, heard, _likely(value / 12, feature, usual))
    if feature.role == "savings" and period == "per_month":
        return Doubt("unit", name, heard)
    return Doubt("not_a_value", name, heard) if feature.unit == "count" and not value.is_integer() else None


def meant_sum(value: float, feature: Feature, usual: Usual) -> int | float | None:
    """The thousands or lakhs that a small bare figure most likely stands for."""
    guesses = [value * scale for scale in (1_000, 100_000) if value and is_allowed(feature, value * scale)]
    nearest = min(guesses, key=lambda guess: max(guess / usual.middle, usual.middle / guess), default=None)
    return tidy(nearest) if nearest and value < 1000 else None
