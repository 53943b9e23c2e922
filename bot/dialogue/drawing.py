"""A reply as blocks, in one language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from bot.dialogue.reply import Reply
from bot.explanation.factors import FEWEST_TO_COMPARE
from bot.explanation.facts import Explanation, Factor
from bot.narrate import reasons, story
from bot.narrate.blocks import Blocks, Paragraph, Table
from bot.narrate.narrator import Narrator
from bot.narrate.safe import printable
from bot.product.features import Applicant, Value
from bot.product.spec import Rule
from bot.product.values import is_quantity
from bot.recourse.results import Limit


@dataclass(frozen=True)
class Words:
    """Pieces of sentences that the chat's templates share. They get it as `words`."""

    _narrator: Narrator

    def labels(self, names: Iterable[str]) -> str:
        return self._narrator.join(map(self._narrator.label, names))

    def pair(self, name: str, value: Value, was: Applicant | None = None) -> str:
        """A label and its value, with the value that it had in `was`, if any."""
        narrator, label = self._narrator, self._narrator.label(name)
        # What the person gave is echoed to the last digit. What was worked out may be rounded.
        written = narrator.value if narrator.feature(name).is_derived else narrator.exact
        if was is None or name not in was or written(name, was[name]) == written(name, value):
            return narrator.say("chat.pair", label=label, value=written(name, value))
        return narrator.say(
            "chat.pair.changed", label=label, value=written(name, value), old=written(name, was[name])
        )

    def pairs(self, values: Applicant) -> str:
        return "; ".join(self.pair(name, value) for name, value in values.items())

    def lines(self, values: Applicant, was: Applicant | None = None) -> list[str]:
        return [self._narrator.capitalised(self.pair(name, value, was)) for name, value in values.items()]

    def limit(self, name: str, limit: Limit) -> str:
        low, high = (self._narrator.exact(name, end) for end in limit)
        if None not in limit:
            return self._narrator.say("chat.limit.between", low=low, high=high)
        key = "chat.limit.at_most" if limit[0] is None else "chat.limit.at_least"
        return self._narrator.say(key, low=low, high=high)

    def quoted(self, name: str, values: Iterable[Value]) -> str:
        narrator = self._narrator
        return narrator.join(
            (narrator.say("value.quoted", value=narrator.value(name, each)) for each in values), "or"
        )

    def example(self, name: str) -> str:
        """A round figure near the usual one."""
        product, feature = self._narrator.product, self._narrator.feature(name)
        column = product.reference[:, product.schema.index(name)]
        numbers = column[is_quantity(feature, column) & (column != 0)]
        usual = np.median(numbers) if len(numbers) >= FEWEST_TO_COMPARE else feature.low
        return self._narrator.value(name, round(float(f"{usual:.2g}"), 0 if feature.whole else 6))

    def lists_choices(self, name: str) -> bool:
        """Whether the question for a category already names most of its choices."""
        question, levels = self._narrator.question(name).casefold(), self._narrator.feature(name).categories
        return 2 * sum(
            self._narrator.value(name, level.value).casefold() in question for level in levels
        ) > len(levels)

    def statement(self, name: str, value: Value, against: Value = None) -> str:
        return reasons.statement(self._narrator, name, value, against=against)

    def are_for_good(self, factors: Iterable[Factor]) -> bool:
        return reasons.any_for_good(self._narrator, factors)

    def rule(self, rule: Rule) -> str:
        return reasons.rule(self._narrator, rule)


def _phrase(narrator: Narrator, key: str, fields: Iterable[str], values: Mapping[str, object]) -> Blocks:
    return (Paragraph(narrator.say(key, label=Words(narrator).labels(fields), **values)),)


def _letter(narrator: Narrator, explanation: Explanation) -> Blocks:
    from bot.letters.letter import letter_blocks

    # Only the saved file is dated, so that the same chat always reads the same.
    return letter_blocks(narrator, explanation, date=None)


def _earlier(_narrator: Narrator, answer: str) -> Blocks:
    """An answer from a saved chat, laid out as it was."""
    parts = [[printable(line) for line in part.split("\n")] for part in answer.split("\n\n")]
    return tuple(
        Table((), tuple((line,) for line in lines)) if lines[1:] else Paragraph(lines[0]) for lines in parts
    )


# Replies that need no template in templates/chat/.
_TOLD_ELSEWHERE: Mapping[str, Callable[..., Blocks]] = {
    "phrase": _phrase,
    "earlier": _earlier,
    "letter": _letter,
    "story": story.story,
    "story.option": story.option,
    **{f"story.{name}": section for name, section in story.SECTIONS.items()},
}


def draw(narrator: Narrator, reply: Reply) -> Blocks:
    if reply.template in _TOLD_ELSEWHERE:
        return _TOLD_ELSEWHERE[reply.template](narrator, **reply.facts)
    return narrator.blocks(f"chat/{reply.template}.j2", words=Words(narrator), **reply.facts)
