"""A stream of bytes as pieces of text, and those as lines."""

import codecs
import io
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from bot.errors import KyunError
from bot.tables.records import MAX_LINE

_BLOCK = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def pieces(stream: BinaryIO) -> Iterator[str]:
    """The text, a block at a time. The first block that is not ASCII settles the encoding."""
    blocks = _blocks(stream)
    for block in blocks:
        if block.isascii() and b"\0" not in block:
            yield block.decode()
            continue
        from charset_normalizer import from_bytes

        match = from_bytes(block, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
        if match is None:
            raise KyunError("The file is not text in a known encoding. Save it as CSV UTF-8 or as xlsx.")
        decoder = codecs.getincrementaldecoder(match.encoding)()
        try:
            yield decoder.decode(block).removeprefix("\ufeff")
            yield from map(decoder.decode, blocks)
        except UnicodeError:
            raise KyunError("The file changes its encoding part of the way. Save it as CSV UTF-8.") from None


def _blocks(stream: BinaryIO) -> Iterator[bytes]:
    """Blocks that end with a line, so that none ends inside a character."""
    while block := stream.read(_BLOCK) + stream.readline(MAX_LINE):
        # In UTF-16 a line feed has a second byte.
        yield block + stream.read(len(block) % 2 if b"\0" in block else 0)


def lines(text: Iterable[str]) -> Iterator[str]:
    """Each line with its ending, be that LF, CRLF or CR."""
    unfinished = ""
    for piece in filter(None, text):
        found = io.StringIO(unfinished + piece, newline="").readlines()
        if max(map(len, found)) > MAX_LINE:
            raise KyunError(f"The file has a line of over {MAX_LINE:,} characters, which is the limit.")
        unfinished = "" if found[-1].endswith("\n") else found.pop()
        yield from found
    if unfinished:
        yield unfinished
