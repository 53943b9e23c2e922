"""The passage between one value, as an applicant gives it, and its number in a row."""

import math
import reprlib
from typing import Any

import numpy as np

from bot.arrays import Floats, Mask
from bot.errors import KyunError
from bot.product.features import Category, Feature, Value
from bot.product.sections import nearest

LARGEST = 1e30  # Tree models compare in 32 bits, which end not far beyond.
_FLOATS, _FLAGS = (float, np.floating), (bool, np.bool_)


def encode_value(feature: Feature, value: Any) -> float:
    try:
        code = feature.codes.get(value)
    except TypeError:
        raise KyunError(f"{feature.name!r} takes one value, not {reprlib.repr(value)}.") from None
    if code is not None:
        return code
    if _is_missing(value):
        if not feature.takes_missing:
            raise KyunError(f"{feature.name!r} is missing, and this model cannot decide without it.")
        return math.nan
    return _category(feature, value) if feature.categories else _number(feature, value)


def decode_value(feature: Feature, number: float) -> Value:
    if math.isnan(number):
        return None
    if feature.is_category:
        return feature.categories[int(number)].value
    named = next((code.name for code in feature.special if code.value == number), None)
    return named or (int(number) if float(number).is_integer() else float(number))


def is_quantity(feature: Feature, numbers: Floats) -> Mask:
    """Where a number's values are real quantities: neither missing nor a special code."""
    found = ~np.isnan(numbers)
    for code in feature.special:
        found &= numbers != code.value
    return found


def spellings(category: Category) -> tuple[str, ...]:
    """The ways to write a category as text, TOML's own first."""
    if isinstance(category, bool):
        return str(category).lower(), str(category)
    if isinstance(category, str) or not float(category).is_integer():
        return (str(category),)
    return str(int(category)), str(float(category))


def _is_missing(value: Any) -> bool:
    if isinstance(value, _FLOATS):
        return math.isnan(value)
    # pandas' two are known by name, since a chat never imports it.
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _category(feature: Feature, value: Any) -> float:
    written = str(value).strip().casefold()
    alike = [
        code
        for category, code in feature.codes.items()
        if written in [spelling.strip().casefold() for spelling in spellings(category)]
    ]
    if len(alike) != 1:
        known = [str(category) for category in feature.codes]
        hint = nearest(str(value), known, always_list=True)
        raise KyunError(f"{feature.name!r} cannot be {_shown(value)}.{hint}")
    return alike[0]


def _number(feature: Feature, value: Any) -> float:
    try:
        # "3+" is 3, as in a file.
        number = float(value.removesuffix("+") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    is_stray_flag = isinstance(value, _FLAGS) and not (feature.low >= 0 and feature.high <= 1)
    if not abs(number) <= LARGEST or is_stray_flag:
        raise KyunError(f"{feature.name!r} must be {_allowed(feature)}, not {_shown(value)}.")
    below = feature.minimum is not None and number < feature.minimum
    above = feature.maximum is not None and number > feature.maximum
    if (below or above) and number not in feature.codes:
        raise KyunError(f"{feature.name!r} must be {_allowed(feature)}, not {number:.15g}.")
    return number


def _allowed(feature: Feature) -> str:
    low, high = feature.minimum, feature.maximum
    number = "a number"
    if low is not None and high is not None:
        number += f" from {low:.15g} to {high:.15g}"
    elif low is not None or high is not None:
        number += f" of at most {high:.15g}" if low is None else f" of at least {low:.15g}"
    return " or ".join([number, *(repr(code.name or code.value) for code in feature.special)])


def _shown(value: Any) -> str:
    return reprlib.repr(value.item() if isinstance(value, np.generic) else value)
