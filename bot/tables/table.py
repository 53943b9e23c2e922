"""Any file as a header and a stream of rows."""

import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, cast

from bot.errors import KyunError
from bot.tables.cells import Cell, fold, is_missing, tidy
from bot.tables.delimited import read_delimited
from bot.tables.figures import Mark, parse_figure
from bot.tables.headings import locate
from bot.tables.kinds import Kind
from bot.tables.objects import STARTS_JSON, read_objects
from bot.tables.records import HEAD, MAX_COLUMNS, MAX_UNPACKED_WORKBOOK, Record, Sheet
from bot.tables.text import lines, pieces

STANDARD_INPUT = "-"

_HEADER_WITHIN = 30
_TOTAL = re.compile(r"\W*((grand )?totals?|sum|kul|कुल|योग)\b[\W\d]*((rows|records)\W*)?", re.IGNORECASE)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"\x1f\x8b": "compressed",
}


@dataclass(frozen=True)
class Table:
    headings: tuple[str, ...]
    head: Sequence[Record]  # The first records, from which the file's habits are learnt.
    records: Iterator[Record]  # Every record, once. Each has a cell for each heading.
    mark: Mark | None  # The decimal mark that the format implies.


@contextmanager
def open_table(path: Path | str, kinds: Mapping[str, Kind]) -> Iterator[Table]:
    """`kinds` names the columns that are expected, which helps to find the sheet and the header."""

    def relevance(cells: Sequence[Cell]) -> int:
        if len(cells) > MAX_COLUMNS:
            raise KyunError(f"The table has {len(cells):,} columns, and the limit is {MAX_COLUMNS:,}.")
        words = _words(cells)
        return MAX_COLUMNS * len(locate(words, kinds)) + len(words)

    try:
        opened = nullcontext(sys.stdin.buffer) if str(path) == STANDARD_INPUT else Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise KyunError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
    with opened as stream:
        sheet = _sheet(stream, relevance)
        if sheet.headings is None:
            headings, records = _below_header(sheet.records, relevance)
        else:
            relevance(sheet.headings)
            headings, records = sheet.headings, sheet.records
        head = list(islice(records, HEAD))
        if not head:
            raise KyunError(f"{str(path)!r} has no rows of data.")
        yield Table(headings, head, chain(head, records), sheet.mark)


def _sheet(stream: BinaryIO, relevance: Callable[[Sequence[Cell]], int]) -> Sheet:
    """The content tells the format, because a name can be wrong and standard input has none."""
    signature = cast(io.BufferedReader, stream).peek(4)
    if signature.startswith(b"PK\x03\x04"):
        from bot.tables.workbook import read_workbook

        return read_workbook(io.BytesIO(stream.read(MAX_UNPACKED_WORKBOOK)), relevance)
    for prefix, what in _OTHER_FORMATS.items():
        if signature.startswith(prefix):
            raise KyunError(f"The file is {what}. Save it as xlsx, CSV or JSON.")
    text = pieces(stream)
    start = next(text, "")
    return (
        read_objects(start, text) if STARTS_JSON.match(start) else read_delimited(lines(chain([start], text)))
    )


def _words(cells: Sequence[Cell]) -> list[str]:
    """The distinct cells that could be headings."""
    texts = dict.fromkeys(tidy(cell or "") for cell in cells)
    return [text for text in texts if not is_missing(text) and not parse_figure(text)]


def _below_header(
    records: Iterator[Record], relevance: Callable[[Sequence[Cell]], int]
) -> tuple[tuple[str, ...], Iterator[Record]]:
    filled = filter(_is_filled, records)
    top = list(islice(filled, _HEADER_WITHIN))
    if not top:
        return (), filled
    fullest = max(sum(map(bool, record.cells)) for record in top)

    def strength(record: Record) -> int:
        # pandas leaves the heading of its index empty.
        has_index = not record.cells[0] and sum(map(bool, record.cells)) == fullest - 1
        return relevance(record.cells) + has_index

    header = max(top, key=strength)
    headings = tuple(tidy(cell or "") for cell in header.cells)
    if header.fault or 2 * len(_words(headings)) < len(set(headings) - {""}):
        raise KyunError(f"Row {header.number}: {header.fault or 'the column names should be here or above'}.")
    below = top[top.index(header) + 1 :]
    usual = Counter(len(record.cells) for record in below).most_common(1)
    body = _without_totals(record for record in chain(below, filled) if record.cells != header.cells)
    return headings, _evened(body, headings, usual[0][0] if usual else len(headings))


def _is_filled(record: Record) -> bool:
    first = record.cells[0] if record.cells else None
    if first and first[0].isalnum():
        return True
    text = tidy("".join(filter(None, record.cells)))
    return bool(text) and not text.startswith("```")


def _without_totals(records: Iterable[Record]) -> Iterator[Record]:
    """Leave out a last row that is labelled as a total. Elsewhere the word may be a category."""
    last = None
    for record in records:
        if last:
            yield last
        last = record
    if last and not _TOTAL.fullmatch(
        next(filter(None, (fold(cell or "") and cell for cell in last.cells)), "")
    ):
        yield last


def _evened(records: Iterable[Record], headings: Sequence[str], usual: int) -> Iterator[Record]:
    """A row of another width has lost or gained a cell somewhere, so its values may have shifted."""
    width = len(headings)
    named = max((position + 1 for position, heading in enumerate(headings) if heading), default=0)
    for record in records:
        cells = record.cells
        if len(cells) == width:
            yield record
            continue
        fault = record.fault
        only_padding = len(cells) in (usual, named) and not tidy("".join(filter(None, cells[named:])))
        if not fault and (len(cells) < named or not only_padding):
            hint = "; a value that holds the separator needs quotation marks" if len(cells) > width else ""
            fault = f"it has {len(cells)} cells where the header has {named}{hint}"
        yield Record(record.number, [*cells, *[""] * width][:width], fault)
