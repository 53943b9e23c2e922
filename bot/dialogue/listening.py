"""Reading a message in the light of what the bot has just asked."""

from dataclasses import replace

from bot.dialogue.figures import named
from bot.dialogue.state import Awaited, State
from bot.product.schema import Schema
from bot.understand.meaning import Doubt, Meaning
from bot.understand.reader import MESSAGE_LIMIT, Reader
from bot.understand.secrets import HIDDEN, redact

_NO_REQUEST = (("provide",), ("dispute",), ("out_of_scope",))
_LONGEST_BARE_NAME = 3  # Words. Up to this, a message that names a detail is only naming it.


def shown(text: str) -> str:
    """A message as the transcript keeps it. One that was too long to check for secrets is not kept."""
    return HIDDEN if len(text) > MESSAGE_LIMIT else redact(text).strip()


def heard(reader: Reader, text: str, state: State, schema: Schema) -> Meaning:
    awaited, asking = state.awaited or Awaited(), state.asking(schema)
    if awaited.on_field or (awaited.on_yes and awaited.field):
        # "No" to "do you mean ₹8,000?" is a no, where to the form's own question it is a zero.
        alone = reader.read(text, asking=None)
        if alone.intents in (("yes",), ("no",)):
            return alone
        has_figure = named(alone) or any(doubt.heard is not None for doubt in alone.doubts)
        only_names = alone.intents in _NO_REQUEST or len(text.split()) <= _LONGEST_BARE_NAME
        if awaited.on_field and alone.fields and only_names and not has_figure:
            return _with_field(awaited.on_field, alone.fields)
    meaning = reader.read(text, asking=asking)
    if awaited.meant_as and awaited.field in _given(meaning):
        return _recast(meaning, awaited.meant_as)
    if asking or not any(doubt.kind == "which_field" for doubt in meaning.doubts):
        return meaning
    if awaited.bare_figure:
        return _placed(reader, text, [awaited.bare_figure]) or meaning
    if tried := _just_tried(state):
        # "And 4 lakh?" goes on from the what-if before it.
        homes = [tried, *(each.name for each in schema.inputs if each.role == "tenure")]
        return _recast(_placed(reader, text, homes) or meaning, Meaning(("what_if",)))
    return meaning


def _placed(reader: Reader, text: str, homes: list[str]) -> Meaning | None:
    """A figure with no home, read as the first of these fields that it could be."""
    for home in homes:
        meaning = reader.read(text, asking=home)
        if home in named(meaning) or any(doubt.guess is not None for doubt in meaning.doubts):
            return meaning
    return None


def _given(meaning: Meaning) -> set[str]:
    return {*named(meaning), *(doubt.field for doubt in meaning.doubts if doubt.field)}


def _just_tried(state: State) -> str | None:
    return next(reversed([*state.case.what_if]), None) if state.exploring else None


def _with_field(earlier: Meaning, fields: tuple[str, ...]) -> Meaning:
    """An earlier message, now that the person has said which detail it was about."""
    placed = tuple(Doubt("vague", fields[0], guess=doubt.heard) for doubt in earlier.doubts)
    return replace(earlier, fields=fields, doubts=placed)


def _recast(meaning: Meaning, meant_as: Meaning) -> Meaning:
    """A bare answer as the what-if or limit that it was asked for."""
    intents = [meant_as.intents[0] if intent == "provide" else intent for intent in meaning.intents]
    bounds = {**meant_as.bounds, **meaning.bounds}
    return replace(meaning, intents=tuple(dict.fromkeys(intents)), bounds=bounds, stated=frozenset())
