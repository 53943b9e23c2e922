"""Categories that are bands of a number, such as "1 to 4 years": a figure picks its band."""

import math
from collections.abc import Sequence

from bot.product.features import Feature, Value
from bot.understand.lexicon import lexicon
from bot.understand.meaning import Doubt
from bot.understand.quantities import Quantity, find_quantities
from bot.understand.tokens import tokenise


def band_of(text: str) -> Quantity | None:
    """The band that a category's name describes, as a quantity from `least` to `value`."""
    line = tokenise(text, lexicon(), str)
    found = [q for q in find_quantities(line, lexicon().numbers, ()) if q.kind != "other"]
    if not found:
        return None
    first, last = found[0], found[-1]
    least, most = first.value if first.least is None else first.least, last.value
    if len(found) == 2 and first.kind == "bare":
        least *= last.per_unit
    if line.preceded(first.start, "below"):
        least, most = -math.inf, math.nextafter(most, -math.inf)
    elif line.preceded(first.start, "above") or line.followed(
        last.end, "at_least", "plus", "further", reach=2
    ):
        most = math.inf
    return Quantity(0, 0, most, last.kind, last.unit, least=least)


def in_band(figures: Sequence[Quantity], feature: Feature) -> Value | Doubt:
    """The one category that holds the figure. None where the categories are not bands."""
    bands = {level.value: band for level in feature.categories if (band := band_of(str(level.value)))}
    if len(bands) < 2:
        return None
    figure = figures[0]
    holding = []
    for value, band in bands.items():
        size = figure.value * (band.per_unit if figure.kind == "bare" else 1)
        alike = (figure.kind == "duration") <= (band.kind == "duration")
        if alike and band.least is not None and band.least <= size <= band.value:
            holding.append(value)
    sure = len(holding) == len(figures) == 1 and not figure.ranged
    return holding[0] if sure else Doubt("vague", feature.name, guess=holding[-1] if holding else None)
