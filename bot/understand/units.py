"""A quantity in a field's own unit: 6 LPA as a monthly income, dhai saal as months."""

from collections.abc import Mapping

from bot.product.features import Feature, Unit
from bot.understand.parsing import Parsed
from bot.understand.quantities import Kind, Quantity
from bot.understand.subjects import Strength
from bot.understand.tokens import Gap

_FITS: Mapping[Unit, tuple[Kind, ...]] = {
    "money": ("money",),
    "percent": ("percent", "multiple", "points"),
    "ratio": ("percent", "multiple"),
    "years": ("duration", "date"),
    "months": ("duration", "date"),
    "count": ("times", "accounts"),
    "points": ("points",),
    "plain": ("money", "percent", "duration", "times", "points", "accounts"),
}
# Times a year. A daily earner works about 26 days a month.
_PERIODS = {"per_year": 1, "per_quarter": 4, "per_month": 12, "per_week": 52, "per_day": 312}


def fits(quantity: Quantity, feature: Feature) -> bool:
    if quantity.kind == "accounts" and feature.role == "late_payments":
        return False
    if quantity.kind == "instalments":
        return feature.role == "late_payments" or (feature.role == "tenure" and quantity.value >= 6)
    if feature.role == "age" and quantity.kind == "duration" and quantity.value < 120:
        return False
    if feature.role == "card_use" and quantity.kind == "money":
        return True  # A balance or a limit.
    return not feature.is_category and (quantity.kind == "bare" or quantity.kind in _FITS[feature.unit])


def in_unit(quantity: Quantity, feature: Feature, period: str | None = None) -> float:
    value = quantity.value
    if quantity.kind == "duration":
        in_years = feature.unit == "years" or (feature.unit == "plain" and quantity.unit == "years")
        return value / 12 if in_years else value
    if feature.unit == "ratio" and (quantity.kind == "percent" or (quantity.kind == "bare" and value > 2)):
        return value / 100
    if feature.unit == "percent" and quantity.kind == "multiple":
        return value * 100
    if period and (per := recurs(feature)):
        value = round(value * _PERIODS[period] / _PERIODS[f"per_{per}"], 2)
    # Where money is kept in thousands, "128" is the figure as kept and "128k" the sum itself.
    in_full = quantity.kind == "money" or value >= feature.multiplier
    return value / feature.multiplier if in_full else value


def recurs(feature: Feature) -> str | None:
    return feature.per if feature.unit == "money" else None


def periods(parsed: Parsed) -> dict[Quantity, str]:
    """Which sums are said to be yearly, monthly, weekly or daily. Each such word serves its nearest sum."""
    line = parsed.line
    sums = [quantity for quantity in parsed.quantities if quantity.kind in ("money", "bare")]
    # "Saal me" is a period in "ek saal me 5 lakh", and not in "teen saal me".
    spans = [q for q in parsed.quantities if q.kind == "duration" and q.value not in (1, 12)]
    inside = {at for quantity in spans for at in range(quantity.start, quantity.end)}
    names = {mention.start for mention in parsed.mentions if mention.strength == Strength.NAME}
    found: dict[Quantity, tuple[float, str]] = {}
    for at, token in enumerate(line):
        period = next((period for period in _PERIODS if period in token.marks), None)
        if period is None or at in inside or line.preceded(at, "not") or line.marked(at - 1, period):
            continue
        # "Annual income" looks ahead to its figure, as "6 lakh per year" looks back.
        leads = bool(names & {at, at + 1}) and not line.marked(at, "trails")
        choices = [
            (_distance(parsed, at, quantity, leads=leads), quantity.start, quantity) for quantity in sums
        ]
        distance, _, quantity = min(choices, default=(99.0, 0, None))
        if quantity and line.marked(at, "beside_sum") and not 0 <= at - quantity.end <= 1:
            continue
        if quantity and distance < found.get(quantity, (9.0, ""))[0]:
            found[quantity] = distance, period
    return {quantity: period for quantity, (_, period) in found.items()}


def _distance(parsed: Parsed, at: int, quantity: Quantity, *, leads: bool) -> float:
    ahead = quantity.start > at
    first, last = (at, quantity.start) if ahead else (quantity.end - 1, at)
    if last - first > 9:
        return 99.0
    gaps = sum(2.5 for token in parsed.line[first + 1 : last + 1] if token.gap >= Gap.JOINED)
    return last - first + gaps + (2.5 if leads != ahead else 0)
