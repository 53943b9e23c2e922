"""lending.toml and each language's columns.toml, and a heading as the words that they use."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from bot.languages import languages

_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+|[^\x00-\x7f\s₹€£]+")
_LONGEST_COMPOUND = 40


@dataclass(frozen=True)
class Concept:
    """One of the usual lending columns. lending.toml explains the fields."""

    key: str
    names: list[str]
    kind: str
    also: str = ""
    median: tuple[float, float] = (0, float("inf"))
    role: str | None = None
    unit: str | None = None
    per: str | None = None
    better: str | None = None
    action: Mapping[str, float] = field(default_factory=dict)


@cache
def lending() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("lending.toml").read_text("utf-8"))


@cache
def concepts() -> tuple[Concept, ...]:
    return tuple(Concept(key, **table) for key, table in lending()["concepts"].items())


@cache
def phrasebooks() -> dict[str, dict[str, Any]]:
    """Each language's words for the concepts, by its code."""
    files = {code: language.folder / "columns.toml" for code, language in languages().items()}
    return {code: tomllib.loads(file.read_text("utf-8")) for code, file in files.items() if file.exists()}


def plain_words(heading: str) -> list[str]:
    """`LoanAmount_2` as loan, amount, 2."""
    return [word.lower() for word in _WORD.findall(heading)]


def words(heading: str) -> list[str]:
    """The heading in lending.toml's own words: `loanamt` as loan, amount."""
    spelt = lending()["abbreviations"]
    pieces = [piece for word in plain_words(heading.replace("%", " percent ")) for piece in _pieces(word)]
    return [word for piece in pieces for word in spelt.get(piece, piece).split()]


@cache
def _vocabulary() -> frozenset[str]:
    known = lending()
    lists = [*known["protected"].values(), known["identifiers"]]
    texts = [
        known["filler"], "day last past",
        *known["abbreviations"],
        *(table.get(key, "") for table in lists for key in ("words", "alone")),
        *(name for table in lists for name in table.get("names", ())),
        *(text for concept in concepts() for text in (*concept.names, concept.also)),
    ]  # fmt: skip
    return frozenset(" ".join(texts).replace("|", " ").split())


def _known(word: str) -> str | None:
    singulars = (word, word.removesuffix("s"), re.sub("ies$", "y", word))
    return next((each for each in singulars if each in _vocabulary()), None)


def _pieces(word: str) -> list[str]:
    """A word as the fewest known words that it is made of, or else as it is."""
    if known := _known(word):
        return [known]
    endings: dict[int, list[str]] = {0: []}
    for end in range(2, len(word) + 1) if len(word) <= _LONGEST_COMPOUND else ():
        splits = [
            [*before, piece]
            for start, before in endings.items()
            # Shorter pieces turn up by chance: "paid" is not a yearly ID.
            if (piece := _known(word[start:end])) and (len(piece) > 2 or piece in ("co", "to", "of"))
        ]
        if splits:
            endings[end] = min(splits, key=len)
    return endings.get(len(word), [word])
