"""A message taken apart: its tokens, the fields that it names and the quantities that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.product.features import Feature
from bot.product.schema import Schema
from bot.understand.features import Item, items_of
from bot.understand.lexicon import lexicon
from bot.understand.quantities import Quantity, find_quantities
from bot.understand.subjects import Mention, Strength, Subjects
from bot.understand.tokens import Line, tokenise
from bot.understand.typos import Typos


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
    def __init__(self, schema: Schema, vocabulary: Sequence[str]) -> None:
        words = self._lexicon = lexicon()
        self._subjects = Subjects(schema, words)
        self._known = frozenset(vocabulary)
        tables = (self._subjects.phrases, words.ideas, words.terms, words.marks, words.language_names)
        listed = (word for table in tables for phrase in table.tags for word in phrase)
        self._mend = lru_cache(maxsize=5_000)(Typos(listed, vocabulary, words.numbers).mend)

    def parse(self, text: str, asking: Feature | None) -> Parsed:
        line = tokenise(text, self._lexicon, self._mend)
        mentions = self._subjects.find(line, asking)
        self._mark_counts(line, mentions, asking)
        taken = {
            at
            for mention in mentions
            if _owns_its_numbers(mention)
            for at in range(mention.start, mention.end)
        }
        quantities = find_quantities(line, self._lexicon.numbers, taken)
        for quantity in quantities:
            if quantity.kind in ("accounts", "instalments", "bare") and quantity.value < 10:
                line[quantity.start].count = quantity.value
        items = items_of(line, mentions, quantities, self._lexicon, self._known)
        return Parsed(line, mentions, quantities, items, asking)

    def _mark_counts(self, line: Line, mentions: Sequence[Mention], asking: Feature | None) -> None:
        """What can be counted depends on the product and on the question."""
        for mention in mentions:
            if mention.role in ("late_payments", "enquiries", "existing_emi") and mention.value is None:
                line[mention.start].marks |= {"countable"}
        for token in line if asking and asking.role == "age" else ():
            token.marks -= {"months"} if "sex" in token.marks else set()  # "26 M".
        # "2 children" counts nothing asked, unless this product asks for just that.
        counting = asking is not None and asking.role is None
        for at in range(len(line)) if counting else (m.start for m in mentions if m.role is None):
            line[at].marks -= {"things"}
        for at, token in enumerate(line if asking and asking.unit == "count" else ()):
            if line.marked(at + 1, "over") or line.marked(
                at + 2, "in_after"
            ):  # "One in June and one in May".
                token.marks -= {"also_word"} if self._lexicon.numbers.values.get(token.word) == 1 else set()


def _owns_its_numbers(mention: Mention) -> bool:
    """Whether a number inside it is part of the name, as in "inquiries last 6 months"."""
    named = mention.strength == Strength.NAME or mention.role is None or mention.value is not None
    return named and mention.end - mention.start > 1
