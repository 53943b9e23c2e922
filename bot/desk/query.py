"""Reads filters from the search box, with the chat's own grammar of quantities and labels."""

import re
from dataclasses import dataclass
from typing import get_args

from bot.desk.cases import State
from bot.desk.filters import Filter, InState
from bot.desk.reading import Reading
from bot.languages import languages
from bot.narrate.narrator import Narrator
from bot.product.product import Product
from bot.understand.classifier import classifier
from bot.understand.lexicon import plain
from bot.understand.parsing import Parser

_SYMBOLS = {
    "<=": "at most", "≤": "at most", ">=": "at least", "≥": "at least", "<": "below", ">": "above",
    "!=": "not", "==": "is", "=": "is", "over": "above",
}  # fmt: skip
_SYMBOL = re.compile(r"[<>!=]?=|[<>≤≥]|\bover\b")


@dataclass(frozen=True)
class Query:
    filters: tuple[Filter, ...]
    rest: str  # The words that are part of no filter, which a name or an ID must then match.


class QueryReader:
    def __init__(self, product: Product) -> None:
        self._product = product
        self._parser = Parser(product.schema, classifier().vocabulary)
        self._states = {phrase: state for state in get_args(State) for phrase in self._listed(state)}
        self._state = _any_of(list(self._states))
        self._padding = _any_of(self._listed("padding"))

    def read(self, text: str) -> Query:
        text = " ".join(plain(text).split())
        states = [InState(self._states[phrase]) for phrase in self._state.findall(text)]
        text = _SYMBOL.sub(lambda symbol: f" {_SYMBOLS[symbol[0]]} ", self._state.sub(" , ", text))
        reading = Reading(self._product, self._parser.parse(text, None))
        filters = (*dict.fromkeys(states), *reading.comparisons(), *reading.choices(), *reading.answers())
        return Query(filters, " ".join(self._padding.sub(" ", " ".join(reading.unread(text))).split()))

    def _listed(self, name: str) -> list[str]:
        """People mix languages, so each one's words count."""
        voices = [Narrator(self._product, code) for code, language in languages().items() if language.chat]
        return [
            plain(each).strip() for voice in voices for each in voice.say(f"desk.words.{name}").split(",")
        ]


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, phrases), key=len, reverse=True)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")
