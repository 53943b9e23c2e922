"""A message taken apart: its tokens, the fields that it names and the quantities that it gives."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bot.product.features import Feature
from bot.product.schema import Schema
from bot.understand.features import Item, items_of
from bot.understand.lexicon import lexicon
from bot.understand.quantities import Quantity, find_quantities
from bot.understand.subjects import Mention, Strength, Subjects
from bot.understand.tokens import Line, tokenise

_SHORTEST_CORRECTED = 5
_TWO_SLIPS_FROM = 9


@dataclass(frozen=True)
class Parsed:
    line: Line
    mentions: list[Mention]
    quantities: list[Quantity]
    items: list[Item]
    asking: Feature | None

    @property
    def is_gibberish(self) -> bool:
        return all(item.ideas == ("unknown",) for item in self.items)

    @property
    def asked_role(self) -> str | None:
        return self.asking.role if self.asking else None

    def roles_near(self, quantity: Quantity, reach: int) -> set[str | None]:
        """The roles spoken of round a quantity, and the one asked."""
        near = self.mentions_in(quantity.start - reach, quantity.end + reach)
        return {self.asked_role, *(mention.role for mention in near)}

    def mentions_in(self, start: int, end: int) -> list[Mention]:
        return [mention for mention in self.mentions if start <= mention.start < end]


class Parser:
    def __init__(self, schema: Schema, vocabulary: Collection[str]) -> None:
        self._lexicon = lexicon()
        self._subjects = Subjects(schema, self._lexicon)
        self._vocabulary = vocabulary
        self._correct = lru_cache(maxsize=5_000)(self._nearest_word)

    def parse(self, text: str, asking: Feature | None) -> Parsed:
        line = tokenise(text, self._lexicon, self._correct)
        mentions = self._subjects.find(line, asking)
        taken = {
            at
            for mention in mentions
            if mention.end - mention.start > 1 and (mention.strength == Strength.NAME or mention.role is None)
            for at in range(mention.start, mention.end)
        }
        taken |= {
            at
            for mention in mentions
            if mention.value is not None and mention.end - mention.start > 1
            for at in range(mention.start, mention.end)
        }
        for mention in mentions:
            if mention.role in ("late_payments", "enquiries", "existing_emi") and mention.value is None:
                line[mention.start].marks |= {"countable"}
        if asking and asking.unit == "count":
            for at, token in enumerate(line):
                if self._lexicon.numbers.values.get(token.word) == 1 and (
                    line.marked(at + 1, "over") or line.marked(at + 2, "in_after")
                ):
                    token.marks -= {"also_word"}  # "One in June and one in August."
        # "2 children" counts nothing asked, unless this product asks for just that.
        counting = asking is not None and asking.role is None
        for at in range(len(line)) if counting else (m.start for m in mentions if m.role is None):
            line[at].marks -= {"things"}
        quantities = find_quantities(line, self._lexicon.numbers, taken)
        for quantity in quantities:
            if quantity.kind in ("accounts", "instalments", "bare") and quantity.value < 10:
                line[quantity.start].count = quantity.value
        items = items_of(line, mentions, quantities, self._lexicon, self._vocabulary)
        return Parsed(line, mentions, quantities, items, asking)

    @cached_property
    def _telling_words(self) -> list[str]:
        """The words that a typo is corrected to. Number words are not among them: saat is not saath."""
        tables = (self._subjects.phrases, self._lexicon.ideas, self._lexicon.terms, self._lexicon.marks)
        numbers = self._lexicon.numbers
        words = {word for table in tables for phrase in table.tags for word in phrase}
        return sorted(words.difference(numbers.values, numbers.scales, numbers.shifts))

    def _nearest_word(self, word: str) -> str:
        numbers = self._lexicon.numbers
        listed = (self._vocabulary, numbers.values, numbers.scales, numbers.shifts)
        if len(word) < _SHORTEST_CORRECTED or any(word in words for words in listed):
            return word
        from rapidfuzz.distance import OSA

        slips = 1 + (len(word) >= _TWO_SLIPS_FROM)
        alike = (other for other in self._by_initial.get(word[0], ()) if abs(len(other) - len(word)) <= slips)
        distance, nearest = min(((OSA.distance(word, other), other) for other in alike), default=(0, word))
        # A short word with one letter changed is more often another word: store is not score.
        another = len(word) == len(nearest) == _SHORTEST_CORRECTED and sorted(word) != sorted(nearest)
        another &= word[:-1] != nearest[:-1]  # Only the ending differs: rasto is rasta.
        return nearest if distance <= slips and not another else word

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for word in self._telling_words:
            if len(word) >= _SHORTEST_CORRECTED:
                grouped.setdefault(word[0], []).append(word)
        return grouped
