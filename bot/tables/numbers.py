"""Reading a column of numbers: its decimal mark, its unit and its special words."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.errors import KyunError
from bot.tables.cells import fold, is_missing, quoted, truth
from bot.tables.figures import Figure, Mark, Suffix, parse_figure
from bot.tables.kinds import Number

_ZERO = re.compile(r"nil|zero|(₹|rs\.?|[$€£])-")  # Excel's accounting format shows 0 as "₹ -".
_MONTHS_IN: dict[str, int] = {"months": 1, "years": 12}


@dataclass(frozen=True)
class NumberReader:
    kind: Number
    names: Mapping[str, float]
    mark: Mark | None
    unit: str

    def __call__(self, text: str) -> float:
        """NaN for a missing value. The error's message is the cause alone."""
        figure = parse_figure(text)
        if figure is None:
            return self._word(text)
        number = self._settled(figure, text)
        if figure.in_full and self.kind.multiplier != 1:
            raise KyunError(
                f"{quoted(text)} looks like a full amount, and this column is in units of "
                f"{self.kind.multiplier:,.0f}; write a bare number in those units"
            )
        return self._in_unit(number, figure.suffix, text) if figure.suffix else number

    def _word(self, text: str) -> float:
        word = fold(text)
        if word in self.names:
            return self.names[word]
        if is_missing(text):
            return math.nan
        if _ZERO.fullmatch(word):
            return 0.0
        if (answer := truth(text)) is not None and "yes" in self.names:
            return float(answer)
        raise KyunError(f"{quoted(text)} is not a number")

    def _settled(self, figure: Figure, text: str) -> float:
        if self.mark in figure.readings:
            return figure.readings[self.mark]
        number, *others = sorted(set(figure.readings.values()))
        if self.mark:
            mark = "point" if self.mark == "." else "comma"
            raise KyunError(f"{quoted(text)} does not fit this file's numbers, which use a decimal {mark}")
        if others:
            raise KyunError(
                f"{quoted(text)} could be {number:g} or {others[0]:g}, and nothing in the file settles it; "
                "write it with no thousands separator, or with a fourth decimal"
            )
        return number

    def _in_unit(self, number: float, suffix: Suffix, text: str) -> float:
        if suffix == "percent" and self.kind.percent:
            return float(Decimal(repr(number)) / 100) if self.kind.percent == "fraction" else number
        if suffix in _MONTHS_IN and self.unit in _MONTHS_IN:
            return number if suffix == self.unit else number * _MONTHS_IN[suffix] / _MONTHS_IN[self.unit]
        raise KyunError(f"{quoted(text)} is in {suffix}, and this column is not known to be")


def number_readers(
    kinds: Mapping[str, Number], samples: Mapping[str, Sequence[str]], implied: Mark | None
) -> dict[str, NumberReader]:
    """A column's own figures settle its decimal mark; failing that the file's, then the format's."""
    figures = {name: list(filter(None, map(parse_figure, set(samples[name])))) for name in kinds}
    votes = {name: _votes(figures[name], None if implied else kind) for name, kind in kinds.items()}
    file_votes = sum(votes.values(), Counter[Mark]())
    return {
        name: NumberReader(
            kind,
            {fold(word): float(number) for word, number in kind.names.items()},
            _winner((votes[name] or file_votes) + Counter([implied] if implied else [])),
            kind.unit or _time_unit(name, figures[name]),
        )
        for name, kind in kinds.items()
    }


def _votes(figures: Sequence[Figure], kind: Number | None) -> Counter[Mark]:
    """A figure votes for a decimal mark if no other reads it, or gives a value that the column can hold."""
    votes = Counter[Mark]()
    for figure in figures:
        marks = list(figure.readings)
        if kind and figure.is_ambiguous:
            marks = [mark for mark in marks if kind.fits(figure.readings[mark])]
        if len(marks) == 1:
            votes[marks[0]] += 1
    return votes


def _winner(votes: Counter[Mark]) -> Mark | None:
    return None if votes["."] == votes[","] else "." if votes["."] > votes[","] else ","


def _time_unit(name: str, figures: Sequence[Figure]) -> str:
    """The unit of a column that has none declared: the one in its name, or on most of its cells."""
    named = re.search(r"(?<![a-z])(month|year)s(?![a-z])", name.casefold())
    return named[0] if named else next(iter(Counter(f.suffix for f in figures).most_common(1)), ("", 0))[0]
