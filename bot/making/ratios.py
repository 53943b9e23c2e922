"""Finding the columns that are one amount divided by another, so that plans keep them true."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from bot.making.observe import Observed

_ROWS = 1000
_MOST_AMOUNTS = 12
# As a fraction or per cent, and with one amount a month's where the other is a year's.
_FACTORS = {"": 1, " * 100": 100, " * 12": 12, " * 1200": 1200, " / 12": 1 / 12, " * 100 / 12": 100 / 12}
_AGREEING_SHARE = 0.95


@dataclass(frozen=True)
class Ratio:
    top: str
    bottom: str
    scaling: str  # What follows the division in a formula.


def ratios(observed: Sequence[Observed]) -> dict[str, Ratio]:
    amounts = [each for each in observed if each.column.inferred.get("unit") == "money"][:_MOST_AMOUNTS]
    shares = [each for each in observed if each.found and each.found.concept.kind == "share"]
    return {
        share.column.name: Ratio(top.column.name, bottom.column.name, scaling)
        for share in shares
        for top, bottom in permutations(amounts, 2)
        for scaling, factor in _FACTORS.items()
        if _agrees(share, top, bottom, factor)
    }


def _agrees(share: Observed, top: Observed, bottom: Observed, factor: float) -> bool:
    given = share.values[:_ROWS]
    with np.errstate(all="ignore"):
        computed = factor * top.values[:_ROWS] / bottom.values[:_ROWS]
    # Tables round a share to a whole per cent at worst.
    rounding = 0.0051 * (100 if share.column.inferred["unit"] == "percent" else 1)
    return bool(np.mean((np.abs(computed - given) <= rounding) & (given > 0)) >= _AGREEING_SHARE)
