"""CSV and its relatives."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from bot.tables.records import Record, Sheet

_SEPARATORS = "\t;|,"  # A tie goes to the one that is least likely inside a cell.
_DECLARED = re.compile(r'"?sep=([^\r\n"])"?\W*', re.IGNORECASE)
_HEADING = re.compile(r"\W{0,2}[^\W\d][^\t;|]*")
_SAMPLE_LINES = 40
_MOST_LINES_IN_A_ROW = 100


def read_delimited(lines: Iterator[str]) -> Sheet:
    sample = list(islice(lines, _SAMPLE_LINES))
    if declared := sample and _DECLARED.fullmatch(sample[0]):
        separator, sample[0] = declared[1], ""
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _header_strength(sample, candidate))
    # Where the decimal mark is a comma, programs separate cells with something else.
    return Sheet(_records(chain(sample, lines), separator), mark="." if separator == "," else None)


def _header_strength(sample: list[str], separator: str) -> int:
    """The most headings that this separator finds in a line; double if another line is as wide."""
    rows = [record.cells for record in _records(sample, separator) if len(record.cells) > 1]
    widths = Counter(map(len, rows))
    strengths = (
        (1 + sum(bool(_HEADING.fullmatch(cell or "")) for cell in row)) * min(widths[len(row)], 2)
        for row in rows
    )
    return max(strengths, default=int(separator == ","))


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
    rest = iter(lines)
    ahead: deque[str] = deque()
    for number in count(1):
        line = ahead.popleft() if ahead else next(rest, None)
        if line is None:
            return
        if '"' in line:
            yield _quoted_record(number, line, separator, ahead, rest)
        else:
            yield Record(number, line.rstrip("\r\n").split(separator))


def _quoted_record(number: int, line: str, separator: str, ahead: deque[str], rest: Iterator[str]) -> Record:
    """A row that may run over lines. An unclosed quote spoils its own line and swallows no other."""

    def following() -> Iterator[str]:
        yield line
        yield from ahead
        for later in islice(rest, _MOST_LINES_IN_A_ROW - len(ahead)):
            ahead.append(later)
            yield later

    # With its quotes paired, a line is a whole row even if there is padding around them.
    reader = csv.reader(
        following(), delimiter=separator, skipinitialspace=True, strict=line.count('"') % 2 == 1
    )
    try:
        cells = next(reader)
    except csv.Error:
        fault = "a quotation mark is opened and not closed, or a quoted cell is too long"
        return Record(number, line.rstrip("\r\n").split(separator), fault)
    for _ in range(reader.line_num - 1):
        ahead.popleft()
    return Record(number, cells)
