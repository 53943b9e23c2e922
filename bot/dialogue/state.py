"""Where a conversation stands. Nothing here is ever changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.dialogue.reply import Reply
from bot.explanation.facts import Explanation
from bot.product.features import Value
from bot.product.schema import Schema
from bot.recourse.results import Constraints
from bot.understand.meaning import Meaning

Stage = Literal["form", "confirm", "decided"]
Depth = Literal["short", "full", "technical"]


@dataclass(frozen=True)
class Case:
    """What the person has told us. Undo brings back an earlier one, and a saved chat keeps it."""

    details: Mapping[str, Value] = field(default_factory=dict)  # None is a field that is really blank.
    unknown: frozenset[str] = frozenset()  # Asked, and the person does not know or will not say.
    confirmed: bool = False
    what_if: Mapping[str, Value] = field(default_factory=dict)
    constraints: Constraints = field(default_factory=Constraints)

    def pending(self, schema: Schema) -> tuple[str, ...]:
        """The fields that are still to be asked, in order."""
        settled = self.details.keys() | self.unknown
        return tuple(feature.name for feature in schema.inputs if feature.name not in settled)

    def stage(self, schema: Schema) -> Stage:
        if self.pending(schema):
            return "form"
        return "decided" if self.confirmed else "confirm"


@dataclass(frozen=True)
class Awaited:
    """A question of the bot's, other than the form's next one. It lapses after one message."""

    on_yes: Meaning | None = None  # What a "yes" stands for.
    field: str | None = None  # The field that was asked for.
    meant_as: Meaning | None = None  # What its value is for, where that is a what-if or a limit.
    doubted: Value = None  # The figure that was asked back about. Given again, it stands.
    bare_figure: str | None = None  # A field that was not asked for, but that a figure alone would belong to.
    on_field: Meaning | None = None  # The bot asked "which detail?", about this message.
    is_aside: bool = False  # An offer in passing, after which the form goes on.


@dataclass(frozen=True)
class State:
    language: str
    case: Case = field(default_factory=Case)
    earlier: tuple[Case, ...] = ()  # For undo, the latest last.
    awaited: Awaited | None = None
    depth: Depth = "full"
    exploring: bool = False  # The talk is about the what-if, and has not gone back to the real details.
    reminded: bool = False  # The person has been told that the answers leave the what-if out.
    listed: Explanation | None = None  # The one whose options were shown last, for "option 2".
    last_question: Meaning | None = None  # For follow-ups and "say that more simply".
    last_replies: tuple[Reply, ...] = ()
    covered: frozenset[str] = frozenset()  # Intents answered since the decision, to vary suggestions.
    misses: int = 0  # Messages in a row that were not understood.
    language_settled: bool = False  # The person chose a language, or was offered one.
    on_file: bool = False  # The details came from the lender's file, and not from the chat.
    withheld: bool = False  # The file's decision is not the model's, so the model's reasons are not either.
    finished: bool = False

    def asking(self, schema: Schema) -> str | None:
        if self.awaited and self.awaited.field:
            return self.awaited.field
        return next(iter(self.case.pending(schema)), None)
