"""The one error that every interface shows as a message, and the exit statuses that commands share."""

from collections.abc import Iterable
from difflib import get_close_matches

SOME_FAILED = 1
NOTHING_DONE = 2
PIPE_CLOSED = 141


class KyunError(ValueError):
    """Bad input. The message says what arrived, what is allowed and what to try."""


def did_you_mean(given: str, valid: Iterable[str]) -> str:
    """A hint naming the nearest valid spelling, to append to a message; empty if none is near."""
    by_folded = {name.casefold(): name for name in valid}
    nearest = get_close_matches(given.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
