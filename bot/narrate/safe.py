"""Text from people and files, made harmless to show."""

import codecs
import re

PLAINER = "kyun.plainer"  # For `errors=`, when writing to a terminal that is not UTF-8.

_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
# Controls, marks that reverse the direction of what follows, and halves of characters.
# The zero-width joiners stay: Devanagari needs them.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that a terminal will show and never obey."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", _BREAKS.sub(" ", text))


def _plainer(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "Rs " if error.object[error.start] == "₹" else "?", error.start + 1


codecs.register_error(PLAINER, _plainer)
