"""Finding the numbers in a column that stand for a fact, such as "no record", and are not quantities."""

import numpy as np

from bot.arrays import Floats, Ints

_NEGATIVE = frozenset([*range(-9, 0), -77, -88, *range(-99, -95), *range(-999, -995), -9999, -99999, -999999])
_HIGH = frozenset(
    [*range(96, 100), 666, 777, 888, *range(996, 1000), 9998, 9999, 99999, 365243, 999999, 9999999]
)
_MOST_CODES = 4
_FEWEST_ROWS = 3
_MANY_VALUES = 20


def special_codes(
    values: Floats, *, minimum: float | None = None, maximum: float | None = None
) -> list[float]:
    """The usual sentinels, where they stand apart from the rest or lie outside a declared range."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    negative = _negative_codes(distinct, counts, minimum)
    real = ~np.isin(distinct, negative)
    return [
        int(code) if code.is_integer() else code
        for code in (*negative, *_high_codes(distinct[real], counts[real], maximum))
    ]


def _negative_codes(distinct: Floats, counts: Ints, minimum: float | None) -> list[float]:
    codes, real = distinct[distinct < 0].tolist(), distinct[distinct >= 0]
    if not 0 < len(codes) <= _MOST_CODES or not _NEGATIVE.issuperset(codes):
        return []
    if minimum is not None:
        return [code for code in codes if code < minimum]
    rows = counts[: len(codes)].sum()
    if len(real) < 2 or rows < _FEWEST_ROWS:
        return []
    spacing = np.median(np.diff(real[:_MANY_VALUES]))
    stands_apart = real[0] - codes[-1] > max(2 * spacing, 1) and rows >= 2 * len(codes)
    is_a_spike = codes == [-1] and len(real) >= _MANY_VALUES and rows > 5 * counts[1:6].mean()
    return codes if stands_apart or is_a_spike else []


def _high_codes(distinct: Floats, counts: Ints, maximum: float | None) -> list[float]:
    first = len(distinct)
    while first and _is_high_code(distinct[first - 1]):
        first -= 1
    codes = distinct[first:].tolist()
    if not 0 < len(codes) <= _MOST_CODES or first < 2:
        return []
    largest = max(abs(distinct[0]), distinct[first - 1])  # Days may be counted backwards.
    stands_apart = 3 * largest < codes[0] and (counts[first:].sum() >= 2 or codes[0] > 9999)
    return [code for code in codes if stands_apart and (maximum is None or code > maximum)]


def _is_high_code(value: float) -> bool:
    # A long run of nines may have lost its last digits to single precision.
    return (int(value) if value > 99999 else value) in _HIGH
