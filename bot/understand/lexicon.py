"""The phrases and number words of every language under locales/, merged: people mix them freely."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Generic, TypeVar

from bot.languages import languages
from bot.understand.spelling import Script, Speller

Phrase = tuple[str, ...]
Tag = TypeVar("Tag", bound=Hashable)

# Letters, with the vowel signs of the Indian scripts, which `\w` leaves out.
WORD = r"(?:[^\W\d_]|[\u0900-\u0963\u0971-\u0dff])+"
_PIECE = re.compile(rf"{WORD}|\d+(?:\.\d+)?|[%₹$€£+/&-]")
# Apostrophes, the dot under ज़, and marks of no width.
_SILENT = re.compile("['’`\u093c\u200b-\u200f\ufeff]")


def plain(text: str) -> str:
    return _SILENT.sub("", unicodedata.normalize("NFKC", text).casefold())


class Phrases(Generic[Tag]):
    """Phrases, each with the things that it can stand for."""

    def __init__(self, entries: Iterable[tuple[Phrase, Tag]]) -> None:
        self.tags: dict[Phrase, tuple[Tag, ...]] = {}
        self._longest: dict[str, int] = {}
        for phrase, tag in entries:
            if phrase and tag not in (known := self.tags.get(phrase, ())):
                self.tags[phrase] = (*known, tag)
                self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def starting_at(self, words: Sequence[str], start: int) -> Iterator[tuple[int, tuple[Tag, ...]]]:
        """The end and the tags of each phrase that starts here, the longest first."""
        for end in range(min(len(words), start + self._longest.get(words[start], 0)), start, -1):
            if tags := self.tags.get(tuple(words[start:end])):
                yield end, tags

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, tuple[Tag, ...]]]:
        """Each phrase that does not lie inside a longer one."""
        reached = 0
        for start in range(len(words)):
            if words[start] in self._longest:
                end, tags = next(self.starting_at(words, start), (0, ()))
                if end > reached:
                    reached = end
                    yield start, end, tags


@dataclass(frozen=True)
class NumberWords:
    values: Mapping[str, float]  # Whole numbers to 99, and dedh and dhai.
    scales: Mapping[str, float]
    shifts: Mapping[str, float]  # What sawa, sadhe and paune add.


class Lexicon:
    def __init__(self, files: Mapping[str, Mapping[str, Any]]) -> None:
        """`files` holds what each language's phrases.toml and numbers.toml say, by language code."""
        self._files = files
        script = Script(**{part: dict(self._entries("script", part)) for part in Script.__dataclass_fields__})
        variants: dict[str, list[str]] = defaultdict(list)
        for standard, others in self._entries("spellings"):
            variants[standard] += plain(others).split()
        distinct = frozenset(word for file in files.values() for word in file.get("distinct", "").split())
        self.keys = lru_cache(maxsize=20_000)(Speller(script, distinct, variants).keys)
        self.scripts = {
            code: file["script"]["consonants"] for code, file in files.items() if "script" in file
        }
        self.numbers = NumberWords(*(self._numbers(table) for table in ("values", "scales", "shifts")))
        self.marks = Phrases(self.listed("marks"))
        self.ideas = Phrases(self.listed("ideas"))
        self.commands = dict(self.listed("commands"))
        self.terms = Phrases(self.listed("terms"))
        self.language_names = Phrases(self.listed("languages"))
        self.homographs = {
            code: {
                self.keys(word)[0]: self.keys(meant)[0] for word, meant in file.get("homographs", {}).items()
            }
            for code, file in files.items()
        }
        self.common_words = {
            code: frozenset(self.phrase(file.get("common", ""))) for code, file in files.items()
        }

    def language_of(self, words: Iterable[str]) -> tuple[str, int, int]:
        """The language with the most small words among these, how many, and the next language's count."""
        used = set(words)
        counts = sorted((len(used & common), code) for code, common in self.common_words.items())
        return counts[-1][1], counts[-1][0], counts[-2][0]

    def phrase(self, text: str) -> Phrase:
        return tuple(key for piece in _PIECE.findall(plain(text)) for key in self.keys(piece))

    def listed(self, *table: str) -> Iterator[tuple[Phrase, str]]:
        """Every phrase in a table of comma-separated lists, with its list's name."""
        for name, phrases in self._entries(*table):
            for phrase in plain(phrases).split(","):
                yield tuple([key for word in phrase.split() for key in self.keys(word)]), name

    def _entries(self, *table: str) -> Iterator[tuple[str, str]]:
        for found in self._files.values():
            for name in table:
                found = found.get(name, {})
            yield from found.items()

    def _numbers(self, table: str) -> dict[str, float]:
        return {
            self.keys(word)[0]: float(value)
            for value, words in self._entries(table)
            for word in plain(words).split()
        }


@cache
def lexicon() -> Lexicon:
    files: dict[str, dict[str, Any]] = {code: {} for code in languages()}
    for code, language in languages().items():
        for name in ("phrases.toml", "numbers.toml"):
            if (path := language.folder / name).exists():
                files[code] |= tomllib.loads(path.read_text("utf-8"))
    return Lexicon(files)
