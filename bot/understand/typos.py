"""Mends typos and SMS spelling. Number words are never mended, to or from: saat is 7, and saath is 60."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from bot.understand.lexicon import NumberWords
from bot.understand.spelling import fold

_INNER_VOWELS = re.compile(r"(?<=.)[aeiou]")
_SHORTEST = 5  # A shorter word with a slip in it is too often another word.
_TWO_SLIPS_FROM = 9


def _skeleton(word: str) -> str:
    return _INNER_VOWELS.sub("", fold(word))


def _is_within(short: str, full: str) -> bool:
    letters = iter(fold(full))
    return all(letter in letters for letter in short)


class Typos:
    def __init__(self, listed: Iterable[str], seen: Sequence[str], numbers: NumberWords) -> None:
        """`listed` are the words of the phrase lists, and `seen` those of the corpus, commonest first."""
        self._numbers = {*numbers.values, *numbers.scales, *numbers.shifts}
        self._listed = frozenset(listed)
        self._seen = dict.fromkeys(seen)

    def mend(self, word: str) -> str:
        if len(word) < 2 or word in self._listed or word in self._numbers or not word.isalpha():
            return word
        if word in self._seen and _skeleton(word) != word:
            return word
        return self._with_vowels(word) or self._nearest(word) or word

    def _with_vowels(self, word: str) -> str | None:
        """The commonest word that this is short for: "rjctd", "mhne"."""
        # The last vowel of an Indian word is often only its ending.
        stem = word[:-1] if _skeleton(word[:-1]) == word[:-1] and word[-1] in "aeiou" else word
        if len(word) < 4 and (_skeleton(word) != word or word[-2] in "aeiou"):
            return None
        fuller = (other for other in self._by_skeleton.get(_skeleton(word), ()) if len(other) > len(word))
        return next((other for other in fuller if _is_within(stem, other)), None)

    def _nearest(self, word: str) -> str | None:
        if len(word) < _SHORTEST:
            return None
        from rapidfuzz.distance import OSA

        slips = 1 + (len(word) >= _TWO_SLIPS_FROM)
        alike = (other for other in self._by_initial.get(word[0], ()) if abs(len(other) - len(word)) <= slips)
        distance, nearest = min(((OSA.distance(word, other), other) for other in alike), default=(9, word))
        # "Store" is not "score", though "socre" is, and "rasto" is "rasta".
        another = len(word) == len(nearest) == _SHORTEST and sorted(word) != sorted(nearest)
        return nearest if distance <= slips and not (another and word[:-1] != nearest[:-1]) else None

    @cached_property
    def _by_skeleton(self) -> dict[str, list[str]]:
        grouped = defaultdict(list)
        for word in (*self._seen, *sorted(self._listed.difference(self._seen))):
            if word not in self._numbers:
                grouped[_skeleton(word)].append(word)
        return grouped

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        grouped = defaultdict(list)
        for word in self._listed - self._numbers:
            if len(word) >= _SHORTEST:
                grouped[word[0]].append(word)
        return grouped
