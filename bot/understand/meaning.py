"""What one message means."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from bot.product.features import Value

Intent = Literal[
    "provide", "what_if", "decision", "why", "how", "how_much", "how_long", "effect", "lock", "limit",
    "unlock", "compare", "trust", "about_model", "fairness", "define", "why_ask", "dont_know", "dispute",
    "human", "summary", "letter", "simpler", "language", "undo", "restart", "help", "yes", "no", "quit",
    "social", "out_of_scope",
]  # fmt: skip

# Finer requests within an intent, which change the answer and not the label.
Cue = Literal[
    "greeting", "thanks", "venting", "distress",  # social; distress may come with any intent
    "quickest", "smallest", "more_options",  # how
    "short", "full", "technical",  # the depth wanted
    "importance", "data", "accuracy", "unseen",  # about_model; unseen: what it cannot see
    "privacy", "enquiry_worry",  # why_ask
    "refuses",  # dont_know
    "drop_what_if", "keep_what_if",  # back to the real details; make the what-if real
    "falsify", "scam", "settle", "save", "cost",
]  # fmt: skip

Secret = Literal["pan", "aadhaar", "otp", "card"]


@dataclass(frozen=True)
class Doubt:
    """A value that a careful person would ask back about before storing."""

    # "scale": 45 for ₹45,000. "which_field": a figure with no home. "vague": "a little", a range.
    kind: Literal["scale", "unit", "out_of_range", "which_field", "vague", "not_a_value"]
    field: str | None = None
    heard: Value = None
    guess: Value = None  # What a "yes" would store.


@dataclass(frozen=True)
class Meaning:
    intents: tuple[Intent, ...] = ()
    values: Mapping[str, Value] = field(default_factory=dict)
    deltas: Mapping[str, float] = field(default_factory=dict)
    ratios: Mapping[str, float] = field(default_factory=dict)
    bounds: Mapping[str, Literal["min", "max"]] = field(default_factory=dict)
    fields: tuple[str, ...] = ()
    stated: frozenset[str] = frozenset()  # The fields given as facts, and not as what-ifs or limits.
    doubts: tuple[Doubt, ...] = ()
    cues: frozenset[Cue] = frozenset()
    option: int | None = None  # "option 2", counted from 1.
    terms: tuple[str, ...] = ()  # Glossary keys that the message names.
    wanted_language: str | None = None
    written_in: str | None = None  # The message's own language, where that is clear.
    secrets: tuple[Secret, ...] = ()  # Typed, and not kept.
    too_long: bool = False  # Past the message limit, and so not read.

    @property
    def unclear(self) -> bool:
        return bool(self.doubts)

    def to_dict(self) -> dict[str, Any]:
        sets = {"stated": sorted(self.stated), "cues": sorted(self.cues)}
        return asdict(self) | sets | {"unclear": self.unclear}
