"""What the classifier sees of a clause: words, their letters and their ideas, with particulars hidden."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise
from math import sqrt
from zlib import crc32

from bot.understand.lexicon import Lexicon
from bot.understand.quantities import Quantity
from bot.understand.subjects import Mention, Strength
from bot.understand.tokens import Line

Features = dict[int, float]  # Weights, by the hash of a feature's name.

_LENDING = frozenset(["field", "level", "term", "loan", "approve", "reject", "model"])
_MOST_IDEAS = 14  # In pairs; it keeps the work for a long clause bounded.
_IDEA, _IDEA_PAIR, _WORD_PAIR, _LETTERS = 1.2, 0.55, 0.7, 1.0


@dataclass(frozen=True, slots=True)
class Item:
    """One token as the classifier sees it. The later tokens of a name or a quantity have no word."""

    word: str
    ideas: tuple[str, ...]


def items_of(
    line: Line,
    mentions: Sequence[Mention],
    quantities: Sequence[Quantity],
    lexicon: Lexicon,
    known: Container[str],
) -> list[Item]:
    """One item a token. Fields and figures become placeholders, so that any product reads alike."""
    words = line.words()
    ideas = [[*token.ideas, *(["?"] * token.asks)] for token in line]
    for start, _, _ in lexicon.terms.find(words):
        ideas[start].append("term")
    for start, _, _ in lexicon.language_names.find(words):
        ideas[start].append("language")
    for mention in mentions:
        named = mention.strength == Strength.NAME
        if mention.value is not None:
            ideas[mention.start].append("level" if named else f"level {mention.strength}")
        elif mention.strength > Strength.WEAK and (
            mention.field or mention.role not in ("other", "expenses")
        ):
            ideas[mention.start] += ["field", f"={mention.role}"] if named else ["hint"]
            if named:
                words[mention.start : mention.end] = ["<field>"] + [""] * (mention.end - mention.start - 1)
    for quantity in quantities:
        size = quantity.end - quantity.start
        words[quantity.start : quantity.end] = [f"<{quantity.kind}>"] + [""] * (size - 1)
        ideas[quantity.start : quantity.end] = [[] for _ in range(size)]
        ideas[quantity.start].append("figure" if quantity.kind != "other" else "measure")
    for at, word in enumerate(words):
        if word.isalpha() and not ideas[at] and not line[at].marks and word not in known:
            ideas[at].append("unknown")
    return [Item(word, tuple(found)) for word, found in zip(words, ideas, strict=True)]


def features_of(items: Sequence[Item], *, asked: bool) -> Features:
    words = [item.word for item in items if item.word]
    features: Features = {}
    for word in words:
        features.update(_word_features(word))
    for pair in pairwise(["^", *words, "$"]):
        features[_hashed(*pair)] = _WORD_PAIR
    ideas = list(dict.fromkeys(idea for item in items for idea in item.ideas))
    for idea in ideas:
        features[_hashed("#", idea)] = _IDEA
    paired = sorted([idea for idea in ideas if idea[0] != "="][-_MOST_IDEAS:] + ["asked"] * asked)
    for pair in combinations(paired, 2):
        features[_hashed("&", *pair)] = _IDEA_PAIR
    for pair in pairwise(item.ideas[0] if item.ideas else item.word for item in items if item.word):
        features[_hashed(">", *pair)] = _IDEA_PAIR
    unknown = sum("unknown" in item.ideas for item in items)
    features[_hashed("unknown", str(round(4 * unknown / max(len(words), 1))))] = 1.0
    features[_hashed("anchored", str(is_anchored(items)), str(min(unknown, 3)), str(asked))] = 1.5
    features[_hashed("length", str(len(words).bit_length()), str(asked))] = 0.7
    return features


def is_anchored(items: Sequence[Item]) -> bool:
    """Whether anything here belongs to lending."""
    return any(not _LENDING.isdisjoint(item.ideas) for item in items)


@lru_cache(maxsize=20_000)
def _hashed(*parts: str) -> int:
    return crc32(" ".join(parts).encode(errors="replace"))


@lru_cache(maxsize=5_000)
def _word_features(word: str) -> Features:
    edged = f"<{word[:20]}>"
    runs = [edged[at : at + size] for size in (3, 4, 5) for at in range(len(edged) - size + 1)]
    letters = {crc32(f"~{run}".encode()): _LETTERS / sqrt(len(runs)) for run in runs if word.isalpha()}
    return letters | {_hashed(word): 1.0}
