"""What kind of thing a feature's value is, and the size at which it is shown."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from bot.narrate.figures import exactly, places_for, rounded
from bot.product.features import Feature, Level, Value

NUMBERS = (int, float, Decimal, np.integer, np.floating)


def special_code(feature: Feature, value: Value) -> Level | None:
    return next(
        (code for code in feature.special if value is not None and value in (code.value, code.name)), None
    )


def is_amount(feature: Feature, value: Value) -> bool:
    """Whether a value is a real quantity: not a category, a special code or missing."""
    is_number = isinstance(value, NUMBERS) and value == value
    return is_number and not feature.is_category and not special_code(feature, value)


def direction(old: Any, new: Any) -> Literal["higher", "lower"]:
    """Where `new` lies from `old`. Only a larger quantity is higher."""
    return "higher" if new > old else "lower"


def as_shown(feature: Feature, value: Any) -> Decimal:
    return exactly(value, 100 if feature.unit == "ratio" else feature.multiplier)


def naturally_rounded(feature: Feature, number: Decimal, *, apart_from: Iterable[Decimal] = ()) -> Decimal:
    """What a person typed is shown as typed. What was computed is shown to a few digits."""
    if not feature.is_derived and number == rounded(number, 2):
        return number
    places = places_for(number, 2 if feature.unit in ("percent", "ratio") else 3)
    return rounded(number, places, apart_from=apart_from, money=feature.unit == "money")
