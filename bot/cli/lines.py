"""Reading a line at a time in bounded memory."""

from collections.abc import Iterator
from typing import IO, AnyStr


def bounded_lines(stream: IO[AnyStr], limit: int) -> Iterator[AnyStr]:
    """Each line. Of one that is longer than `limit`, only enough is held to tell that it is."""
    while line := stream.readline(limit + 1):
        rest = line
        while len(rest) > limit and rest[-1:] not in ("\n", b"\n"):
            rest = stream.readline(limit + 1)
        yield line
