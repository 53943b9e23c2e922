"""Numbers as people write and say them: 1.2L, sadhe teen lakh, ek lakh bees hazar, seven fifty."""

from dataclasses import dataclass, replace

from bot.understand.lexicon import NumberWords
from bot.understand.tokens import Line

UNITS = (
    "decade",
    "years",
    "months",
    "weeks",
    "days",
    "percent",
    "times",
    "points",
    "things",
    "accounts",
    "instalments",
    "ordinal",
)
_LONGEST_FIGURE = 15  # Digits. Anything longer is an identifier, and is past what a float holds.


@dataclass(frozen=True)
class Numeral:
    end: int
    value: float
    scale: float = 1.0  # The largest that it names: 100,000 in "2 lakh 50 thousand".
    unsure: bool = False  # `value` is only the likeliest reading, as in "ek lakh bees".


class Numerals:
    def __init__(self, line: Line, words: NumberWords) -> None:
        self._line = line
        self._words = words

    def at(self, start: int) -> Numeral | None:
        whole = self._group(start)
        if whole is None:
            return self._bare_scale(start)
        last = whole
        while last.scale > 1 and (part := self._next_part(last)):
            whole = Numeral(part.end, whole.value + part.value, whole.scale, whole.unsure or part.unsure)
            last = part
        return whole

    def _bare_scale(self, start: int) -> Numeral | None:
        """ "Lakh" alone is one lakh, unless the word before was a number that is not listed."""
        line = self._line
        scale = self._words.scales.get(line[start].word)
        if scale is None or line.marked(start, "needs_number"):
            return None
        parted = any(line[at].digits for at in line.back(start, 3))  # "58 hai, hazar me".
        unlisted = line.runs_on(start) and not line[start - 1].marks
        return Numeral(start + 1, scale, scale, unsure=parted or unlisted)

    def _next_part(self, last: Numeral) -> Numeral | None:
        line = self._line
        if line.marked(last.end, "and_half"):
            return Numeral(self._past(last.end, "and_half"), last.scale / 2)
        joined = line.marked(last.end, "number_and")
        start = last.end + joined
        part = self._group(start, inside=last.scale == 100) if line.runs_on(start) else None
        if part is None or part.value >= last.scale:
            return None
        if part.scale == 1 and part.value < 100 and self._measures(part.end):
            return None
        if joined and (line[start].digits or line[last.end - 1].glued):
            return None
        if part.scale > 1 or last.scale == 100:
            return part
        if last.scale > 1000 and part.value < 100:
            return replace(part, value=part.value * last.scale / 100, unsure=True)
        # "45k 720" is two figures, and "45 hazar 500" one.
        return None if line[last.end - 1].glued else part

    def _group(self, start: int, *, inside: bool = False) -> Numeral | None:
        """A count and its scale, as in "two hundred and fifty thousand"."""
        count = self._count(start, inside=inside)
        if count is None:
            return None
        end = count.end + (self._line.marked(count.end, "article", "dash") and self._scale(count.end + 1) > 1)
        scale = self._scale(end)
        if scale == 1:
            return count
        group = Numeral(end + 1, count.value * scale, scale)
        if scale == 100:
            rest = self._count(group.end + self._line.marked(group.end, "number_and"), inside=True)
            rest = rest or Numeral(group.end, 0)
            if (larger := self._scale(rest.end)) == 1000:
                return Numeral(rest.end + 1, (group.value + rest.value) * larger, larger)
        return group

    def _scale(self, at: int) -> float:
        return self._words.scales.get(self._line[at].word, 1.0) if self._line.runs_on(at) else 1.0

    def _measures(self, at: int) -> bool:
        line = self._line
        more = line.marked(at, "further") and line.marked(at + 1, "years", "months")  # "One more year".
        return self._scale(at) > 1 or (line.runs_on(at) and (more or line.marked(at, *UNITS)))

    def _count(self, start: int, *, inside: bool) -> Numeral | None:
        line = self._line
        if start >= len(line) or line.marked(start, "not_number"):
            return None
        if shift := self._words.shifts.get(line[start].word):
            base = self._simple(start + 1) or (Numeral(start + 1, 1) if self._measures(start + 1) else None)
            return base and replace(base, value=base.value + shift)
        if line.marked(start, "article"):
            start += line.marked(start + 1, "further", "whole")  # "A further year".
            counted = self._scale(start + 1) > 1 or line.marked(start + 1, "decade", "years", "months")
            counted |= line.marked(start - 1, "and") and line.marked(start + 1, "accounts")
            return Numeral(start + 1, 1) if counted and not line.marked(start + 1, "needs_number") else None
        count = self._simple(start)
        count = count and self._with_fraction(count)
        if (
            count
            and count.end == start + 1
            and line.marked(start, "also_word")
            and (not inside or line.marked(start, "is"))
        ):
            return count if self._measures(count.end) or self._stands_alone(start) else None
        return count

    def _stands_alone(self, at: int) -> bool:
        """Whether a word like "do" or "saath" has nothing round it that would make it another word."""
        line = self._line
        before = not line.runs_on(at) or line.marked(at - 1, "filler", "is", "range", "dash")
        after = not line.runs_on(at + 1) or line.marked(at + 1, "filler", "is", "range")
        counted = (
            line.marked(at + 1, "countable")
            or line.marked(at - 1, "countable")
            or (line.runs_on(at + 1) and self._spoken(at + 1) is not None)
        )
        return (before and after) or counted

    def _spoken(self, at: int) -> float | None:
        return self._words.values.get(self._line[at].word) if at < len(self._line) else None

    def _simple(self, start: int) -> Numeral | None:
        line = self._line
        if start < len(line) and line[start].digits:
            figure, end = line[start].word, start + 1
            if len(line) == 3 and all(token.digits and len(token.word) == 1 for token in line):
                return Numeral(3, float("".join(line.words())), unsure=line[1].gap > 0)  # "7 5 0"
            while line.runs_on(end) and len(line[end].word) == 3 and line[end].word.startswith("00"):
                figure, end = figure + line[end].word.replace(".", ""), end + 1  # "50 000"
            return Numeral(end, float(figure)) if len(figure.partition(".")[0]) <= _LONGEST_FIGURE else None
        first = self._below_hundred(start)
        if first is None or first.value not in range(1, 10):
            return first
        if len(digits := self._digits(start)) >= 3:
            return Numeral(start + len(digits), float(digits))
        second = self._below_hundred(first.end) if line.runs_on(first.end) else None
        if second and second.value >= 10 and first.value > 1 and not self._measures(second.end):
            return Numeral(second.end, 100 * first.value + second.value)
        return first

    def _below_hundred(self, start: int) -> Numeral | None:
        value = self._spoken(start)
        if value is None:
            return None
        after = start + 1 + self._line.marked(start + 1, "dash")
        if self._line.marked(start, "tens") and self._line.runs_on(after):
            ones = self._spoken(after)
            if ones in range(1, 10) and not self._line.marked(after, "not_number"):
                return Numeral(after + 1, value + (ones or 0))
        return Numeral(start + 1, value)

    def _digits(self, start: int) -> str:
        """The digits said one by one from here."""
        digits = ""
        for at in range(start, min(start + _LONGEST_FIGURE, len(self._line))):
            digit = 0 if self._line.marked(at, "oh") else self._spoken(at)
            if digit not in range(10) or (digits and not self._line.runs_on(at)):
                break
            digits += str(int(digit or 0))
        return digits

    def _with_fraction(self, count: Numeral) -> Numeral:
        line, end = self._line, count.end
        if line.marked(end, "and_half"):
            return Numeral(self._past(end, "and_half"), count.value + 0.5)
        if line.marked(end, "decimal_point") and line.runs_on(end + 1):
            if digits := self._digits(end + 1):
                return Numeral(end + 1 + len(digits), count.value + float(f".{digits}"))
            if (part := self._simple(end + 1)) and part.value.is_integer():
                return Numeral(part.end, count.value + float(f".{int(part.value)}"))
        return count

    def _past(self, at: int, mark: str) -> int:
        while self._line.marked(at, mark):
            at += 1
        return at
