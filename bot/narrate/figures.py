"""Numbers as they are shown: how far to round them, and how a locale writes them."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import lru_cache

from babel import Locale
from babel.numbers import NumberPattern, parse_pattern

# Wide enough for any float, so that rounding one never fails.
_WIDE = Context(prec=700, rounding=ROUND_HALF_UP)
_MOST_PLACES = 340
_GROUPED_FROM = 10_000  # So that a year is not written 2,019.


def exactly(number: float, times: float = 1) -> Decimal:
    """A float as the decimal that it was written as, so that 0.07 times 100 is 7."""
    decimal = Decimal(repr(float(number)))
    return decimal if times == 1 else _WIDE.multiply(decimal, Decimal(repr(float(times))))


def rounded(
    number: Decimal, places: int, *, apart_from: Iterable[Decimal] = (), money: bool = False
) -> Decimal:
    """Round to `places`, or to more where fewer would reach or cross one of `apart_from`, rounded or not."""
    if not number.is_finite():
        return number
    others = [other for other in apart_from if other.is_finite()]
    for more in range(places, _MOST_PLACES):
        unit = Decimal(1).scaleb(-2 if money and more == 1 else -more)  # Money has no tenths.
        near = _WIDE.quantize(number, unit)
        if near == number or all(
            number.compare(other) == near.compare(other) == near.compare(_WIDE.quantize(other, unit))
            for other in others
        ):
            return near
    return number


def places_for(number: Decimal, digits: int) -> int:
    """The decimal places that show so many significant digits."""
    return max(0, digits - 1 - number.adjusted())


@lru_cache(maxsize=4096)
def written(
    number: Decimal, locale: str, *, currency: str | None = None, money: bool = False, count: bool = False
) -> str:
    """Every digit of a number, in a locale's way."""
    if not number.is_finite():
        return "∞" if number > 0 else "-∞"
    places = max(0, -int(number.normalize(_WIDE).as_tuple().exponent))
    pattern = _pattern(locale, currency, money, 2 if money and places == 1 else places)
    grouped = money or count or abs(number) >= _GROUPED_FROM
    with localcontext(_WIDE):
        return pattern.apply(
            number or Decimal(0),  # Never "-0".
            _locale(locale),
            currency=currency if money else None,
            currency_digits=False,
            group_separator=grouped,
        )


_locale = lru_cache(Locale.parse)


@lru_cache
def _pattern(locale: str, currency: str | None, money: bool, places: int) -> NumberPattern:
    formats = _locale(locale)
    base = formats.currency_formats["standard"] if money and currency else formats.decimal_formats[None]
    pattern = parse_pattern(base.pattern)
    pattern.frac_prec = (places, places)
    if currency not in (None, "INR"):
        pattern.grouping = (3, 3)  # Dollars are not counted in lakhs.
    return pattern
