"""A table's chosen columns: their cells row by row, or gathered whole."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from bot.arrays import Ints
from bot.tables.cells import Cell, fold, quoted
from bot.tables.choices import ChoiceReader
from bot.tables.kinds import Category, Choice, Kind, Number
from bot.tables.numbers import number_readers
from bot.tables.records import Record
from bot.tables.table import Table

Positions = Mapping[str, Sequence[int]]
CellReader = Callable[[str], Category | None]

_CHUNK = 500  # Few enough rows to be freed before the garbage collector would sweep them again and again.


def cell_readers(table: Table, positions: Positions, kinds: Mapping[str, Kind]) -> dict[str, CellReader]:
    """A reader for each column of numbers or categories."""
    numbers = {name: kind for name, kind in kinds.items() if isinstance(kind, Number)}
    sound = [record.cells for record in table.head if not record.fault]
    samples = {name: [cells[positions[name][0]] or "" for cells in sound] for name in numbers}
    choices = {name: ChoiceReader(kind) for name, kind in kinds.items() if isinstance(kind, Choice)}
    return {**number_readers(numbers, samples, table.mark), **choices}


def agreed(records: Iterator[Record], positions: Positions) -> Iterator[Record]:
    """The records, with a fault on any where the copies of a repeated column differ."""
    copies = [(name, places[0], other) for name, places in positions.items() for other in places[1:]]

    def checked(record: Record) -> Record:
        for name, first, other in copies:
            one, another = record.cells[first] or "", record.cells[other] or ""
            if not record.fault and one != another and fold(one) != fold(another):
                fault = f"two columns are named {quoted(name)}, and hold {quoted(one)} and {quoted(another)}"
                return record._replace(fault=fault)
        return record

    return map(checked, records) if copies else records


def describe(row: int, cause: str, column: str | None = None) -> str:
    """The message for a row or a cell that cannot be read."""
    place = f"Row {row}" if column is None else f"Row {row}, column {quoted(column)}"
    return f"{place}: {cause}{'' if cause.endswith(('.', '?')) else '.'}"


@dataclass(frozen=True)
class Column:
    """Row i holds `cells[codes[i]]`, so each distinct cell is kept and read only once."""

    cells: list[Cell]
    codes: Ints


@dataclass(frozen=True)
class Gathered:
    numbers: Ints  # Each row's number in the file.
    columns: dict[int, Column]  # By position in the table.
    faults: dict[int, str]  # By index among the rows.


def gather(records: Iterator[Record], positions: Iterable[int]) -> Gathered:
    seen: dict[int, dict[Cell, int]] = {position: defaultdict(count().__next__) for position in positions}
    codes: dict[int, list[int]] = {position: [] for position in seen}
    numbers: list[int] = []
    faults: dict[int, str] = {}
    while chunk := list(islice(records, _CHUNK)):
        chunk_numbers, rows, chunk_faults = zip(*chunk, strict=True)
        faults |= {index: fault for index, fault in enumerate(chunk_faults, len(numbers)) if fault}
        numbers += chunk_numbers
        cells = list(zip(*rows, strict=True))
        for position, known in seen.items():
            codes[position] += map(known.__getitem__, cells[position])
    columns = {at: Column(list(seen[at]), np.array(codes.pop(at), dtype=np.intp)) for at in seen}
    return Gathered(np.array(numbers, dtype=np.intp), columns, faults)
