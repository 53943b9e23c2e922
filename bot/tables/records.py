"""What every file format is read into, and the limits on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.tables.cells import Cell
from bot.tables.figures import Mark

MAX_COLUMNS = 2_000
MAX_LINE = 1_000_000  # Characters in a line, or in one JSON object.
MAX_UNPACKED_WORKBOOK = 500_000_000  # Bytes. A workbook is the one format that is not streamed.
HEAD = 1_000  # Rows that are looked at to settle a file's habits.


class Record(NamedTuple):
    number: int  # The row as a spreadsheet shows it; the line of JSON Lines; the place in a JSON array.
    cells: Sequence[Cell]
    fault: str | None = None  # Why its cells cannot be trusted.


@dataclass(frozen=True)
class Sheet:
    """A file's records, before the header is told from what is above and below it."""

    records: Iterator[Record]
    mark: Mark | None = None  # The decimal mark that the format implies.
    headings: tuple[str, ...] | None = None  # Set where the format names its own columns.
