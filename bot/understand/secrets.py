"""Identity and payment numbers that someone types, which are never read as values and never kept."""

import re
from collections.abc import Iterator

from bot.understand.lexicon import lexicon
from bot.understand.meaning import Secret

HIDDEN = "••••"

_APART = r"(?<!\d)(?<!\d[.,]){}(?![.,]?\d)"
_SHAPES: dict[Secret, re.Pattern[str]] = {
    "pan": re.compile(r"(?<![a-z])(?:[a-z]{5}\d{4}[a-z]|[a-z]{3}p[a-z][ -]\d{4}[ -][a-z])(?![a-z\d])", re.I),
    "card": re.compile(_APART.format(r"(?:\d{13,19}|(?:\d{4}[ -]){3}\d{4}|\d{4}[ -]\d{6}[ -]\d{5})")),
    "aadhaar": re.compile(_APART.format(r"\d{4}[ -]?\d{4}[ -]?\d{4}")),
}
_FIGURE = re.compile(_APART.format(r"\d(?:[ -]?\d){2,19}"))
_NEAR = 40  # Characters round a figure in which a word such as "OTP" can name it.


def find_secrets(text: str) -> tuple[str, tuple[Secret, ...]]:
    """The text with its secrets hidden, and their kinds."""
    kinds: list[Secret] = []
    for kind, shape in _SHAPES.items():
        text, count = shape.subn(HIDDEN, text)
        kinds += [kind] * count

    def hide(figure: re.Match[str]) -> str:
        kind = next(_names(figure), None)
        if kind:
            kinds.append(kind)
        return HIDDEN if kind else figure[0]

    return _FIGURE.sub(hide, text), tuple(dict.fromkeys(kinds))


def redact(text: str) -> str:
    return find_secrets(text)[0]


def _names(figure: re.Match[str]) -> Iterator[Secret]:
    """What the nearest telling word on each side calls a figure, where that is a secret."""
    words, text = lexicon(), figure.string
    before = re.split(rf"\d|{HIDDEN}", text[max(figure.start() - _NEAR, 0) : figure.start()])[-1]
    after = re.split(r"[\d,.;]", text[figure.end() : figure.end() + _NEAR])[0]
    for side in (reversed(words.phrase(before)), words.phrase(after)):
        for word in side:
            marks = words.marks.tags.get((word,), ())
            kind: Secret
            for kind in ("otp", "aadhaar", "pan"):
                if kind in marks:
                    yield kind
            if {"filler", "is", "self", "of", "numbered", "dash", "beside_secret"}.isdisjoint(marks):
                break
