"""One key for the many ways to spell a word: hazaar, hazar, hajar and हज़ार are all "hajar"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_SAME_SOUND = (
    ("ee", "i"), ("oo", "u"), ("w", "v"), ("z", "j"), ("q", "k"), ("ph", "f"), ("iye", "ie"), ("aye", "ae"),
    ("ayi", "ai"), ("nb", "mb"), ("np", "mp"), ("nv", "mv"),
)  # fmt: skip
_REPEATED = re.compile(r"([a-z])(?=\1)")
_UNWRITTEN = "A"  # The vowel that a consonant carries when no other is written.


def fold(word: str) -> str:
    """A lower-case Latin word without the differences that people do not hear."""
    for written, heard in _SAME_SOUND:
        if written in word:
            word = word.replace(written, heard)
    return _REPEATED.sub("", word)


@dataclass(frozen=True)
class Script:
    """How the letters of Indian scripts are written in Latin ones."""

    consonants: Mapping[str, str] = field(default_factory=dict)
    vowels: Mapping[str, str] = field(default_factory=dict)
    signs: Mapping[str, str] = field(default_factory=dict)  # Each replaces a consonant's own vowel.
    nasals: Mapping[str, str] = field(default_factory=dict)  # Silent at the end of a word.

    def romanise(self, word: str) -> str:
        sounds: list[tuple[str, bool]] = []  # Each with whether it is a vowel.
        for letter in word.rstrip("".join(self.nasals)):
            if letter in self.consonants:
                sounds += [(self.consonants[letter], False), (_UNWRITTEN, True)]
            elif letter in self.signs:
                if sounds and sounds[-1][0] == _UNWRITTEN:
                    sounds.pop()
                sounds += [(self.signs[letter], True)] if self.signs[letter] else []
            elif letter in self.vowels:
                sounds.append((self.vowels[letter], True))
            elif letter in self.nasals or letter.isalpha():
                sounds.append((self.nasals.get(letter, letter), False))
        return "".join(sound for sound, _ in _as_spoken(sounds)).lower()


def _as_spoken(sounds: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """Drop the unwritten vowel at the end, and between two open syllables: kitanaa is said kitnaa."""
    if len(sounds) > 2 and sounds[-1][0] == _UNWRITTEN:
        sounds.pop()
    for at in range(len(sounds) - 3, 1, -1):
        around = [vowel for _, vowel in sounds[at - 2 : at + 3]]
        if sounds[at][0] == _UNWRITTEN and around == [True, False, True, False, True]:
            del sounds[at]
    return sounds


class Speller:
    """Turns a typed word into its keys: one, or several for a short form such as "lpa"."""

    def __init__(self, script: Script, distinct: frozenset[str], variants: Mapping[str, list[str]]) -> None:
        self._script = script
        self._distinct = distinct  # Words that folding would confuse with another: kaam and kam.
        self._standard: dict[str, tuple[str, ...]] = {}
        for standard, others in variants.items():
            keys = tuple(map(self._key, standard.split()))
            # A word of another script keeps its own spelling: सर is "sir", and "sar" is still a head.
            self._standard |= {self._key(other) if other.isascii() else other: keys for other in others}

    def _key(self, word: str) -> str:
        latin = word if word.isascii() else self._script.romanise(word) or word
        return latin if latin in self._distinct else fold(latin)

    def keys(self, word: str) -> tuple[str, ...]:
        key = word if word in self._standard and not word.isascii() else self._key(word)
        return self._standard.get(key, (key,))
