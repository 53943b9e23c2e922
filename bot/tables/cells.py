"""The words that people type in a cell, apart from numbers."""

import re
import unicodedata
from typing import TypeAlias

# None where a JSON record lacks the key. An empty cell and JSON's null are both "".
Cell: TypeAlias = str | None

_PADDING = " \t\r\n\0\xa0\ufeff\u200b\u200e\u200f\u202f\u3000"
# Signs that tell categories apart, as in "A-", "1-4" and "<1", are kept.
_FILLER = re.compile(r"[\s_'’\0\ufeff\u200b]+|(?<=[^\W\d])[-.](?=\w)|(?<=\w)-(?=[^\W\d])|(?<=\w)[.:]\s*$")
_YES = frozenset({"yes", "y", "true", "t", "1", "1.0", "haan", "han", "haa", "ha", "हाँ", "हां"})
_NO = frozenset({"no", "n", "false", "f", "0", "0.0", "nahi", "nahin", "nhi", "नहीं", "नही"})
_NEVER_A_CATEGORY = frozenset({"", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"})
_MISSING = _NEVER_A_CATEGORY | {"na", "none", "missing", "unknown", "notavailable", "-", "--", "–", "—", "."}
_QUOTED_LENGTH = 40


def tidy(text: str) -> str:
    """The text without its padding, and with each accent stored one way."""
    return unicodedata.normalize("NFC", text.strip(_PADDING))


def fold(text: str) -> str:
    """What is left of a word when case, spacing and joining marks are set aside."""
    return _FILLER.sub("", unicodedata.normalize("NFKC", tidy(text)).casefold())


def truth(text: str) -> bool | None:
    word = fold(text)
    return True if word in _YES else False if word in _NO else None


def is_missing(text: str) -> bool:
    """Whether this says that there is no value, given that it is not one of the column's categories."""
    return fold(text) in _MISSING


def is_never_a_category(text: str) -> bool:
    return fold(text) in _NEVER_A_CATEGORY


def number_cell(number: float) -> str:
    """A number that a file stores as a number, as text that can be read only one way."""
    text = repr(number).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." else text


def quoted(text: str) -> str:
    """A cell for a message: short, and with control characters spelled out."""
    text = tidy(text)
    return repr(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}…")
