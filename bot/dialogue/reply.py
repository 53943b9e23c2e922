"""What the bot says, as facts and no prose, so that it can be drawn in any language."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from bot.understand.meaning import Intent


@dataclass(frozen=True)
class Reply:
    template: str  # "read_back" is templates/chat/read_back.j2.
    facts: Mapping[str, Any] = field(default_factory=dict)
    language: str | None = None  # Set where it is always said in one language, as an offer to switch is.


def phrase(key: str, /, *, label: str | Iterable[str] = (), **values: object) -> Reply:
    """A reply that is one phrase of the catalogue. `label` names the field or fields for its `{label}`."""
    fields = (label,) if isinstance(label, str) else tuple(label)
    return Reply("phrase", {"key": key, "fields": fields, "values": values})


@dataclass(frozen=True)
class Save:
    """A request for a file. The interface fulfils it, and a reply that says how it went takes its place."""

    kind: Literal["chat", "letter"]


@dataclass(frozen=True, eq=False)
class Turn:
    """One message and the answer to it."""

    message: str | None  # Safe to show and to save. None where the bot spoke first.
    intents: tuple[Intent, ...]
    replies: tuple[Reply, ...]
