"""A message as a line of tokens: each a word's key, with the marks that the grammar reads."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from bot.understand.lexicon import WORD, Lexicon, plain

_TOKEN = re.compile(
    r"(?P<digits>(?:\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)"
    rf"|(?P<word>{WORD}|[%₹$€£+&]|/(?!-)|(?<!/)-)"
    r"|(?P<stop>[.?!;\n।|…]+)|(?P<pause>[,:()—])"
)
# A phrase hides the marks of the words inside it, except these.
_ALWAYS = frozenset(
    [
        "years",
        "months",
        "weeks",
        "days",
        "article",
        "self",
        "might",
        "third_person",
        "tens",
        "also_word",
        "generic",
        "not_after",
        "up",
        "down",
        "dash",
        "not",
        "of",
    ]
)
_DASHES = str.maketrans("–−‐", "---")


class Gap(IntEnum):
    """How surely a new clause starts at a token."""

    NONE = 0
    FAINT = 1  # Speech without punctuation: after "hai", before "why".
    JOINED = 2  # At "and" or "lekin".
    PAUSE = 3
    STOP = 4


@dataclass(slots=True)
class Token:
    word: str
    gap: Gap
    glued: bool = False  # No space comes before it.
    digits: bool = False
    asks: bool = False  # A question mark follows.
    count: float = 0  # Set where it counts loans or instalments.
    marks: frozenset[str] = frozenset()
    ideas: tuple[str, ...] = ()


class Line(list[Token]):
    def words(self) -> list[str]:
        return [token.word for token in self]

    def marked(self, at: int, *marks: str) -> bool:
        return 0 <= at < len(self) and not self[at].marks.isdisjoint(marks)

    def within(self, start: int, end: int, *marks: str) -> bool:
        return any(not token.marks.isdisjoint(marks) for token in self[max(start, 0) : max(end, 0)])

    def runs_on(self, at: int) -> bool:
        """Whether there is a token here, with no punctuation before it."""
        return 0 <= at < len(self) and self[at].gap < Gap.PAUSE

    def back(self, start: int, reach: int, stop: Gap = Gap.PAUSE) -> Iterator[int]:
        """The positions before `start` in its clause, the nearest first."""
        for at in range(start - 1, max(start - 1 - reach, -1), -1):
            if at + 1 < len(self) and self[at + 1].gap >= stop:
                return
            yield at

    def ahead(self, end: int, reach: int, stop: Gap = Gap.PAUSE) -> Iterator[int]:
        for at in range(end, min(end + reach, len(self))):
            if self[at].gap >= stop:
                return
            yield at

    def preceded(self, start: int, *marks: str, reach: int = 1, stop: Gap = Gap.PAUSE) -> bool:
        """Whether a mark is among the `reach` words before, not counting words like "about"."""
        return self._meets(self.back(start, reach + 3, stop), marks, reach)

    def followed(self, end: int, *marks: str, reach: int = 1, stop: Gap = Gap.PAUSE) -> bool:
        return self._meets(self.ahead(end, reach + 3, stop), marks, reach)

    def _meets(self, positions: Iterator[int], marks: tuple[str, ...], reach: int) -> bool:
        for at in positions:
            if not self[at].marks.isdisjoint(marks):
                return True
            reach -= "filler" not in self[at].marks
            if not reach:
                break
        return False


def tokenise(text: str, lexicon: Lexicon, correct: Callable[[str], str]) -> Line:
    line = _split(plain(text).translate(_DASHES), lexicon, correct)
    language, count, _ = lexicon.language_of(line.words())
    for token in line if count else ():
        token.word = lexicon.homographs[language].get(token.word, token.word)
    words = line.words()
    for start, end, marks in lexicon.marks.find(words):
        for token in line[start:end]:
            token.marks = token.marks.union(marks)
        if "joins" in marks or "opens" in marks:
            line[start].gap = max(line[start].gap, Gap.JOINED if "joins" in marks else Gap.FAINT)
        if "closes" in marks and end < len(line) and lexicon.marks.tags.get((words[end],)) != marks:
            line[end].gap = max(line[end].gap, Gap.FAINT)
    for start, token in enumerate(line):
        token.marks |= _ALWAYS.intersection(lexicon.marks.tags.get((token.word,), ()))
        _read_in_context(line, start)
        token.ideas = tuple(idea for _, ideas in lexicon.ideas.starting_at(words, start) for idea in ideas)
    return line


def _read_in_context(line: Line, at: int) -> None:
    token = line[at]
    # "Na" is only a tag in "hai na", and denies in "kaam na chale".
    if {"no", "filler"} <= token.marks and line.runs_on(at):
        if line.marked(at - 1, "is"):
            token.marks -= {"no"}
        elif line.runs_on(at + 1) and not line.marked(at + 1, "is"):
            token.marks |= {"not"}
    if token.gap == Gap.FAINT and line.marked(at - 1, "then", "and", "or"):
        token.gap = Gap.NONE


def _split(text: str, lexicon: Lexicon, correct: Callable[[str], str]) -> Line:
    line, gap, reached = Line(), Gap.STOP, -2
    for found in _TOKEN.finditer(text):
        piece, glued = found[0], found.start() == reached
        if found.lastgroup == "digits":
            # "2,5" and "10:30" are one figure in two parts, and neither part can be trusted.
            glued |= found.start() == reached + 1 and text[reached] in ",.:" and line[-1].digits
            line.append(Token(_ascii_digits(piece), gap, glued, digits=True))
        elif found.lastgroup == "word":
            ordinal = glued and piece == "nd"  # Anywhere else it is short for "and".
            for key in ("th",) if ordinal else lexicon.keys(piece):
                line.append(Token(correct(key), gap, glued))
                gap = Gap.NONE
        else:
            if line and not (piece == "." and _is_abbreviation(line[-1], lexicon)):
                gap = max(gap, Gap.STOP if found.lastgroup == "stop" else Gap.PAUSE)
                line[-1].asks |= "?" in piece
            continue
        gap, reached = Gap.NONE, found.end()
    return line


def _ascii_digits(piece: str) -> str:
    return "".join(digit if digit == "." else str(int(digit)) for digit in piece if digit != ",")


def _is_abbreviation(token: Token, lexicon: Lexicon) -> bool:
    return "abbreviation" in lexicon.marks.tags.get((token.word,), ())
