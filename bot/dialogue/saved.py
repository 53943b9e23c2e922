"""A chat that the person asked to keep.

It holds the answers as values and the transcript as text, so a later parser cannot read it differently.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from bot.dialogue.figures import incomputable, is_allowed
from bot.dialogue.state import Case
from bot.errors import KyunError
from bot.languages import DEFAULT_LANGUAGE, languages
from bot.narrate.safe import printable
from bot.product.features import Applicant, Value
from bot.product.schema import Schema
from bot.product.values import LARGEST, decode_value, encode_value
from bot.recourse.results import Constraints, Limit

FORMAT = 1
SIZE_LIMIT = 20_000_000  # Bytes: tens of thousands of messages.

Part = TypeVar("Part")


@dataclass(frozen=True)
class Line:
    message: str | None
    answer: str


@dataclass(frozen=True)
class SavedChat:
    product: str  # Its fingerprint.
    language: str
    case: Case
    lines: tuple[Line, ...]


def dump(chat: SavedChat) -> bytes:
    case = chat.case
    saved = {
        "kyun_chat": FORMAT,
        "product": chat.product,
        "language": chat.language,
        "details": dict(case.details),
        "unknown": sorted(case.unknown),
        "confirmed": case.confirmed,
        "what_if": dict(case.what_if),
        "locked": sorted(case.constraints.locked),
        "limits": dict(case.constraints.limits),
        "transcript": [{"message": line.message, "answer": line.answer} for line in chat.lines],
    }
    return json.dumps(saved, ensure_ascii=False, indent=1).encode() + b"\n"


def parse(content: bytes) -> SavedChat:
    if len(content) > SIZE_LIMIT:
        raise KyunError(f"This is not a saved chat: it is over {SIZE_LIMIT // 1_000_000} MB.")
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise KyunError(f"This is not a saved chat, or it is damaged: {error}") from None
    if not isinstance(saved, dict) or "kyun_chat" not in saved:
        raise KyunError("This is not a saved chat. In a chat, say 'save the chat' to make one.")
    if saved["kyun_chat"] != FORMAT:
        raise KyunError(f"This chat is not in format {FORMAT}, the one that this Kyun reads. Upgrade Kyun.")
    case = Case(
        details=_values(saved, "details"),
        unknown=_names(saved, "unknown"),
        confirmed=_part(saved, "confirmed", bool),
        what_if=_values(saved, "what_if"),
        constraints=Constraints(
            _names(saved, "locked"),
            {name: _limit(ends) for name, ends in _part(saved, "limits", dict).items()},
        ),
    )
    language = _part(saved, "language", str)
    lines = tuple(map(_line, _part(saved, "transcript", list)))
    spoken = language if language in languages() else DEFAULT_LANGUAGE
    return SavedChat(_part(saved, "product", str), spoken, case, lines)


def fitted(case: Case, schema: Schema) -> Case:
    """As much of a case as this product accepts. The rest is asked again, and then all is read back."""
    details = _accepted(case.details, schema)
    if needed := incomputable(schema, details):
        details = {name: value for name, value in details.items() if name not in schema.sources(needed)}
    unknown = case.unknown.intersection(each.name for each in schema.inputs).difference(details)
    numbers = {each.name for each in schema if not each.is_category}
    limits = {name: ends for name, ends in case.constraints.limits.items() if name in numbers}
    constraints = Constraints(case.constraints.locked.intersection(schema.names), limits)
    confirmed = case.confirmed and len(details) + len(unknown) == len(schema.inputs)
    what_if = _accepted(case.what_if, schema)
    if not confirmed or incomputable(schema, details | what_if):
        what_if = {}
    return Case(details, unknown, confirmed, what_if, constraints)


def _accepted(values: Applicant, schema: Schema) -> dict[str, Value]:
    given = (each for each in schema.inputs if each.name in values and is_allowed(each, values[each.name]))
    return {each.name: decode_value(each, encode_value(each, values[each.name])) for each in given}


def _damaged(key: str) -> KyunError:
    return KyunError(f"This saved chat is damaged: its {key!r} is missing or cannot be read.")


def _part(saved: Any, key: str, kind: type[Part]) -> Part:
    if not isinstance(saved, Mapping) or not isinstance(saved.get(key), kind):
        raise _damaged(key)
    return saved[key]


def _values(saved: Any, key: str) -> dict[str, Value]:
    values = _part(saved, key, dict)
    if not all(isinstance(value, str | int | float | None) for value in values.values()):
        raise _damaged(key)
    return values


def _names(saved: Any, key: str) -> frozenset[str]:
    names = _part(saved, key, list)
    if not all(isinstance(name, str) for name in names):
        raise _damaged(key)
    return frozenset(names)


def _limit(ends: Any) -> Limit:
    if not isinstance(ends, list) or len(ends) != 2:
        raise _damaged("limits")
    given = [end for end in ends if end is not None]
    if (
        not given
        or not all(type(end) in (int, float) and abs(end) <= LARGEST for end in given)
        or given != sorted(given)
    ):
        raise _damaged("limits")
    return ends[0], ends[1]


def _line(saved: Any) -> Line:
    answer = _part(saved, "answer", str)
    return Line(None if saved.get("message") is None else printable(_part(saved, "message", str)), answer)
