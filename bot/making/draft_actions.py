"""The moves that a drafted spec allows, and the conditions that keep them sensible."""

import keyword
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bot.making.observe import Observed, round_number
from bot.product.values import spellings
from bot.tables.cells import truth

_MONTHS_IN = {"months": 1, "years": 12}
_COMMON_SHARE = 0.01
_MOST_TENURES = 12


def named(name: str) -> str:
    """A feature's name as a formula writes it."""
    return name if name.isascii() and name.isidentifier() and not keyword.iskeyword(name) else f"`{name}`"


def actions(observed: Sequence[Observed]) -> dict[str, dict[str, Any]]:
    """Only for what is known to be both within a person's power and wise."""
    clock = _clock(observed)
    found = {
        each.column.name: _wait(each)
        if each is clock
        else _addition(each)
        if each.column.categories
        else _move(each)
        for each in observed
        if _hints(each) and (each is clock or "wait" not in _hints(each))
    }
    return {name: action for name, action in found.items() if action}


def requirements(each: Observed) -> Iterator[tuple[str, str]]:
    """What a plan that moves this feature must keep true, by name."""
    hints, name, key = _hints(each), named(each.column.name), each.column.name
    if "keep" in hints:
        yield f"{key}_not_too_low", f"{name} >= {hints['keep']} * was({name})"
    if "grow" in hints:
        yield f"{key}_not_too_high", f"{name} <= {hints['grow']} * was({name})"
    if usual := _usual_tenures(each):
        yield f"{key}_on_offer", f"change({name}) == 0 or {name} in {usual}"


def passing_time(observed: Sequence[Observed]) -> Iterator[dict[str, str]]:
    """Waiting is one action. Age, and all else that grows with time alone, follows from it."""
    clock = _clock(observed)
    for each in observed:
        if (
            clock
            and each is not clock
            and ("wait" in _hints(each) or each.column.inferred.get("role") == "age")
        ):
            waited = f"change({named(clock.column.name)})"
            units = clock.column.inferred["unit"], each.column.inferred["unit"]
            gain = {("months", "years"): f"floor({waited} / 12)", ("years", "months"): f"12 * {waited}"}
            formula = f"{named(each.column.name)} + {gain.get(units, waited)}"
            yield {"cause": clock.column.name, "feature": each.column.name, "formula": formula}


def _hints(each: Observed) -> dict[str, float]:
    # Without a name that a formula can hold, nothing could keep its moves within bounds.
    is_nameable = not {"`", "\\"} & set(each.column.name)
    return dict(each.found.concept.action) if each.found and is_nameable and each.quantities.any() else {}


def _clock(observed: Sequence[Observed]) -> Observed | None:
    """The feature that stands for waiting: time in the job, or else the one that most people have."""
    timed = [each for each in observed if "wait" in _hints(each)]
    return max(timed, key=lambda each: (_hints(each)["wait"], each.quantities.size), default=None)


def _wait(each: Observed) -> dict[str, Any]:
    unit = _MONTHS_IN[each.column.inferred["unit"]]
    return {
        "step": 1,
        "up": _hints(each)["wait"] // unit,
        "scale": _tidy(6 / unit),
        "months": 0,
        "months_per_unit": unit,
    }


def _addition(each: Observed) -> dict[str, Any] | None:
    """From having no guarantor to having one."""
    categories = each.column.categories
    without = [value for value in categories if truth(str(value)) is False or str(value).lower() == "none"]
    with_one = [value for value in categories if truth(str(value)) or "guarant" in str(value).lower()]
    moves = {spellings(value)[0]: with_one for value in without if with_one}
    return {"moves": moves, **_hints(each)} if moves else None


def _move(each: Observed) -> dict[str, Any] | None:
    hints, keys = _hints(each), each.column.inferred
    if "effort" not in hints:
        return None
    assert each.found
    typical = float(np.median(each.quantities[each.quantities > 0]))
    effort = hints["effort"] * typical
    step = max(round_number(effort / 2), 1.0 if keys["whole"] else 0.0)
    if each.found.concept.role == "tenure":
        step = float(np.gcd.reduce(_usual_tenures(each) or [6 if keys["unit"] == "months" else 1]))
    reach: dict[str, float] = {
        key: _tidy(step * max(1, round(hints[key] * typical / step)))
        for key in ("up", "down")
        if key in hints
    }
    # Entries leave a counted window once it has passed.
    months = each.found.heading.window_months or hints["months"]
    return {"step": _tidy(step), **reach, "scale": _tidy(float(f"{effort:.2g}")), "months": months}


def _usual_tenures(each: Observed) -> list[int]:
    """The terms that the lender seems to offer. Empty where there is no short list of them."""
    if not each.found or each.found.concept.role != "tenure":
        return []
    values, counts = np.unique(each.quantities, return_counts=True)
    common = (counts >= _COMMON_SHARE * counts.sum()) & (values % 1 == 0) & (values > 0)
    is_short_list = common.sum() <= _MOST_TENURES and counts[common].sum() >= 0.8 * counts.sum()
    return [int(value) for value in values[common]] if is_short_list else []


def _tidy(number: float) -> float:
    number = float(f"{number:.12g}")
    return int(number) if number.is_integer() else number
