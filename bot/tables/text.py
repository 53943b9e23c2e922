"""A stream of bytes as pieces of text, and those as lines."""

import codecs
import io
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from bot.errors import KyunError
from bot.tables.records import MAX_LINE

_BLOCK = 1 << 18
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def pieces(stream: BinaryIO) -> Iterator[str]:
    """The text, a block at a time. Valid UTF-8 is never put to a guess, which often takes it for cp1252."""
    # A block ends with a line, and so never inside a UTF-8 character.
    blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(MAX_LINE), b"")
    for block in blocks:
        is_wide = block.startswith(_WIDE_MARKS) or b"\0" in block[:2]
        try:
            text = None if is_wide else block.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = None
        if text is None:
            yield from _in_other_encoding(block, blocks, is_wide=is_wide)
        else:
            yield text


def _in_other_encoding(first: bytes, rest: Iterator[bytes], *, is_wide: bool) -> Iterator[str]:
    from charset_normalizer import from_bytes

    sample = first[: len(first) // 4 * 4] if is_wide else first
    match = from_bytes(sample, cp_isolation=_WIDE if is_wide else ["cp1252"], threshold=10.0).best()
    unknown = KyunError(
        "The file is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or xlsx."
    )
    if match is None:
        raise unknown
    decoder = codecs.getincrementaldecoder(match.encoding)()
    try:
        yield decoder.decode(first).removeprefix("\ufeff")
        yield from map(decoder.decode, rest)
    except UnicodeError:
        raise unknown from None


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
