"""The quantities in a line: each number with its unit, before it is known which field it belongs to."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from bot.understand.lexicon import NumberWords
from bot.understand.numerals import Numeral, Numerals
from bot.understand.tokens import Gap, Line

# "multiple" is half or double. "accounts" counts loans, cards or banks. "other" measures nothing asked.
Kind = Literal[
    "bare",
    "money",
    "percent",
    "duration",
    "times",
    "points",
    "multiple",
    "accounts",
    "instalments",
    "date",
    "other",
]

_MONTHS_IN = {"decade": 120.0, "years": 12.0, "months": 1.0, "weeks": 12 / 52, "days": 1 / 30}
_KINDS: dict[str, Kind] = {
    "ordinal": "other", "percent": "percent", "currency": "money", "times": "times", "points": "points",
    "instalments": "instalments", "accounts": "accounts", "things": "other",
}  # fmt: skip
_WORDS: dict[str, tuple[float, Kind]] = {
    "once": (1, "times"), "twice": (2, "times"), "thrice": (3, "times"), "half": (0.5, "multiple"),
    "double": (2, "multiple"), "triple": (3, "multiple"), "quarter": (0.25, "multiple"),
}  # fmt: skip
_YEARS = range(1940, 2061)


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    value: float  # Months, for a duration.
    kind: Kind
    unit: str | None = None  # A duration's, as it was said.
    scale: float = 1.0
    unsure: bool = False
    least: float | None = None  # Set for a range, "20 to 30 thousand", whose upper end is `value`.
    sign: int = 0  # A plus or minus written against it.

    @property
    def ranged(self) -> bool:
        return self.least is not None

    @property
    def per_unit(self) -> float:
        """What one of its units, as said, comes to."""
        return self.scale * _MONTHS_IN.get(self.unit or "", 1)


def find_quantities(line: Line, words: NumberWords, taken: Collection[int]) -> list[Quantity]:
    """`taken` holds the positions inside a field's name, whose numbers are part of the name."""
    found: list[Quantity] = []
    for quantity in _scan(line, Numerals(line, words), taken):
        if found and _is_period(line, found[-1], quantity):
            continue
        if found and (merged := _merge(line, found[-1], quantity)):
            found[-1] = merged
        else:
            found.append(quantity)
    return found


def _is_period(line: Line, amount: Quantity, quantity: Quantity) -> bool:
    """Whether it is the "a year" of "3 lakh a year"."""
    said = line.marked(quantity.start, "article") and not line.preceded(quantity.start, "for", "over", "wait")
    return said and amount.kind in ("money", "bare") and quantity.start - amount.end <= 4


def _scan(line: Line, numerals: Numerals, taken: Collection[int]) -> Iterator[Quantity]:
    at = 0
    while at < len(line):
        quantity = None
        if at not in taken:
            numeral = numerals.at(at)
            quantity = _measured(line, at, numeral) if numeral else _single_word(line, at)
        if quantity:
            yield quantity
        at = quantity.end if quantity else at + 1


def _single_word(line: Line, at: int) -> Quantity | None:
    for mark in line[at].marks & _WORDS.keys():
        return Quantity(at, at + 1, *_WORDS[mark])
    if line.marked(at, "one_year") and line.marked(at + 1, "one_year"):
        return Quantity(at, at + 2, 12, "duration", "years")
    return None


def _measured(line: Line, start: int, numeral: Numeral) -> Quantity:
    end, value = numeral.end, numeral.value
    bare = Quantity(start, end, value, "bare", None, numeral.scale, numeral.unsure, sign=_sign(line, start))
    if line.marked(start - 1, "vague") and line.runs_on(start) and numeral.value == numeral.scale > 1:
        return replace(bare, kind="money", least=value)  # "A few lakh".
    if line.marked(end, "quarter") and value in (1, 3):
        return replace(bare, end=end + 1, value=value / 4, kind="multiple")
    if line.marked(end, "something"):
        bare = replace(bare, least=value)
    if line.marked(end, "foreign"):
        return replace(bare, kind="money", least=value)
    if numeral.scale >= 1000 or line.marked(start - 1, "currency"):
        return replace(bare, kind="money")
    at = end + line.marked(end, "dash", "plus", "further", "whole")
    recurring = value >= 100 and line.marked(at, "per_month", "per_year", "per_day")  # "500 mahina".
    if not recurring and (measured := _with_unit(line, bare, at)):
        return measured
    if line.runs_on(start) and line.marked(start - 1, "numbered"):
        return replace(bare, kind="other")
    # The 80 of "80C".
    coded = line.runs_on(end) and line[end].glued and len(line[end].word) == 1 and not line[end].marks
    if coded or (value <= 12 and line.marked(end, "clock")):
        return replace(bare, kind="other")
    dated = line.preceded(start, "date_before") or line.followed(end, "date_after")
    # "2000 ki EMI" is a sum.
    if value in _YEARS and dated and (value % 50 or not line.within(start - 1, end + 1, "of")):
        return replace(bare, kind="date")
    if line[start].digits and len(line[start].word) >= 10 and "." not in line[start].word:
        return replace(bare, kind="other")  # A phone or account number.
    return replace(bare, kind="multiple") if value == 0.5 and not line[start].digits else bare


def _with_unit(line: Line, bare: Quantity, at: int) -> Quantity | None:
    at += bare.value == 0.5 and line.marked(at, "article")
    if not line.runs_on(at) or (line.marked(at, "needs_glue") and not line[at].glued):
        return None
    marks, end = line[at].marks, at + 1
    for unit in marks & _MONTHS_IN.keys():
        if bare.value >= 1000:
            return None
        value = bare.value + 0.5 * line.marked(end, "and_half")
        while line.marked(end, "and_half"):
            end += 1
        return replace(bare, end=end, value=value * _MONTHS_IN[unit], kind="duration", unit=unit)
    if "fold" in marks:
        return replace(bare, end=end, kind="multiple")
    mark = next((mark for mark in _KINDS if mark in marks), None)
    if (
        mark is None
        or (bare.value == 0.5 and mark != "percent")
        or (mark == "things" and not bare.value.is_integer() and "measure" not in marks)
        or (mark in ("accounts", "instalments", "things") and bare.value >= 100 and "measure" not in marks)
    ):
        return None
    # The noun after a count may also name the field.
    return replace(bare, end=bare.end if mark in ("accounts", "instalments") else end, kind=_KINDS[mark])


def _sign(line: Line, start: int) -> int:
    if start == 1 and line.marked(0, "minus"):
        return -1
    if start and line[start].glued and not line[start - 1].glued:
        return line.marked(start - 1, "plus") - line.marked(start - 1, "dash")
    return 0


def _merge(line: Line, first: Quantity, second: Quantity) -> Quantity | None:
    """Two neighbours as one quantity: "2 years 3 months", "20-25k", "do teen baar"."""
    between = range(first.end, second.start)
    if len(between) > 2:
        return None
    joined = all(line.marked(at, "joins") for at in between) and line[second.start].gap < Gap.STOP
    if joined and (first.unit, second.unit) == ("years", "months") and second.value < 12:
        if not line.runs_on(second.start) and line.preceded(first.start, "term_of_contract", reach=3):
            return replace(second, start=first.start, unsure=True)  # "A contract for 2 years, 7 months done".
        return replace(first, end=second.end, value=first.value + second.value, unit="months")
    if first.kind == second.kind == "duration" and between and (short := _shortfall(line, first, second)):
        return short
    if not between and line[second.start].glued and line[second.start - 1].digits:
        if second.kind in ("bare", "other") and first.value <= 24 and second.value < 60:
            return replace(second, start=first.start, kind="other")  # A time of day.
        return replace(second, start=first.start, unsure=True) if first.value < 10 else None
    spoken = (
        not between and first.kind == "bare" and not line[first.start].digits and line.runs_on(second.start)
    )
    if spoken and second.kind == "money" and 1 <= second.value / second.scale / (first.value or 1) <= 5:
        return replace(second, start=first.start, least=first.value * second.scale)  # "Bees pachas hazar".
    if _is_range(line, first, second):
        least = first.value * (second.per_unit if first.kind == "bare" else 1)
        return replace(second, start=first.start, least=least, sign=0)
    return None


def _shortfall(line: Line, first: Quantity, second: Quantity) -> Quantity | None:
    """ "A month short of a year", or "do saal me chaar mahine kam"."""
    before = line.marked(first.end, "short_of") and first.value < second.value
    after = line.marked(second.start - 1, "in_after") and line.marked(second.end, "short_after")
    if not (before or (after and first.value > second.value)):
        return None
    return replace(first, end=second.end + after, value=abs(first.value - second.value), unit="months")


def _is_range(line: Line, first: Quantity, second: Quantity) -> bool:
    between = range(first.end, second.start)
    said = second.value / second.per_unit
    close = first.kind == "bare" and first.value < said <= max(2 * first.value, first.value + 2)
    if not between:
        return (
            close
            and line.runs_on(second.start)
            and (said < 10 or second.kind == "money" or not line[first.start].digits)
        )
    if not (close or first.kind == second.kind):
        return False
    if line.preceded(first.start, "between") or line.followed(second.end, "between"):
        return True
    if line.within(first.end, second.start, "or") or (len(between) == 1 and line.marked(first.end, "dash")):
        return close or first.value < second.value or not line.marked(first.end, "dash")
    # "From 3 to 5 lakh" may be a change, which the words around it show.
    changed = line.preceded(first.start, "from", "up", "down", reach=3) or line.followed(
        second.end, "up", "down", "becomes", reach=2
    )
    rising = close or first.value < second.value
    return rising and not changed and all(line.marked(at, "range") for at in between)
