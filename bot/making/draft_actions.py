"""The moves that a drafted spec allows, and the conditions that keep them sensible."""

import keyword
from collections.abc import Iterator
from typing import Any

import numpy as np

from bot.making.observe import Observed, round_number

_MONTHS_IN = {"months": 1, "years": 12}
_COMMON_SHARE = 0.01
_MOST_TENURES = 12


def named(name: str) -> str:
    """A feature's name as a formula writes it."""
    return name if name.isascii() and name.isidentifier() and not keyword.iskeyword(name) else f"`{name}`"


def action(each: Observed) -> dict[str, Any] | None:
    """None for anything that is not known to be both within a person's power and wise."""
    positive = each.quantities[each.quantities > 0]
    if not (each.found and each.found.concept.action and positive.size) or each.column.inferred.get(
        "protected"
    ):
        return None
    if "`" in each.column.name or "\\" in each.column.name:
        return None  # No formula could name it, to keep its moves within bounds.
    hints, keys = each.found.concept.action, each.column.inferred
    if "wait" in hints:
        unit = _MONTHS_IN[keys["unit"]]
        return {
            "step": 1,
            "up": hints["wait"] // unit,
            "scale": 6 / unit,
            "months": 0,
            "months_per_unit": unit,
        }
    typical = float(np.median(positive))
    effort = hints["effort"] * typical
    step = max(round_number(effort / 4), 1.0 if keys["whole"] else 0.0)
    if each.found.concept.role == "tenure":
        step = float(np.gcd.reduce(_usual_tenures(each) or [6 if keys["unit"] == "months" else 1]))
    reach = {
        key: _tidy(step * max(1, round(hints[key] * typical / step)))
        for key in ("up", "down")
        if key in hints
    }
    # Entries leave a counted window once it has passed.
    months = each.found.heading.window_months or hints["months"]
    return {"step": _tidy(step), **reach, "scale": _tidy(float(f"{effort:.2g}")), "months": months}


def requirements(each: Observed) -> Iterator[tuple[str, str]]:
    """What a plan that moves this feature must keep true, by name."""
    assert each.found
    hints, name, key = each.found.concept.action, named(each.column.name), each.column.name
    if "keep" in hints:
        yield f"{key}_not_too_low", f"{name} >= {hints['keep']} * was({name})"
    if "grow" in hints:
        yield f"{key}_not_too_high", f"{name} <= {hints['grow']} * was({name})"
    if each.found.concept.role == "tenure" and (usual := _usual_tenures(each)):
        yield f"{key}_on_offer", f"change({name}) == 0 or {name} in {usual}"


def ageing(each: Observed, age: Observed) -> dict[str, Any] | None:
    """Waiting in a job makes a person older."""
    if each.column.inferred.get("role") != "time_in_job":
        return None
    per_year = " / 12" if each.column.inferred["unit"] == "months" else ""
    formula = f"{named(age.column.name)} + change({named(each.column.name)}){per_year}"
    return {"cause": each.column.name, "feature": age.column.name, "formula": formula}


def _usual_tenures(each: Observed) -> list[int]:
    """The terms that the lender seems to offer. Empty where there is no short list of them."""
    values, counts = np.unique(each.quantities, return_counts=True)
    common = (counts >= _COMMON_SHARE * counts.sum()) & (values % 1 == 0) & (values > 0)
    is_short_list = common.sum() <= _MOST_TENURES and counts[common].sum() >= 0.8 * counts.sum()
    return [int(value) for value in values[common]] if is_short_list else []


def _tidy(number: float) -> float:
    number = float(f"{number:.12g}")
    return int(number) if number.is_integer() else number
