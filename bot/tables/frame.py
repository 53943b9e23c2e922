"""A whole table as a typed pandas frame, for training and importing."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bot.arrays import Ints
from bot.errors import KyunError
from bot.tables.cells import tidy
from bot.tables.columns import CellReader, Column, agreed, cell_readers, describe, gather
from bot.tables.figures import currency_in
from bot.tables.headings import id_column, locate
from bot.tables.inference import categories, holds_numbers
from bot.tables.kinds import Choice, Kind, Number, Words
from bot.tables.table import open_table

if TYPE_CHECKING:
    import pandas as pd

_EXACT_WHOLE = 2**53
_FEWEST_SUMMED = 5  # With fewer rows, one may be the sum of the others by chance.
_CELLS_FOR_CURRENCY = 5


def read_frame(
    path: Path | str,
    *,
    kinds: Mapping[str, Kind] | None = None,
    is_needed: Callable[[str], bool] = lambda heading: True,
) -> "pd.DataFrame":
    """Numbers as int64 or float64, and all else as objects with None for missing.

    A column that `kinds` describes takes its name from there. The first cell that cannot be read is an error,
    except in a column that is not needed, which then stays text. `attrs["currency"]` is the amounts' one
    currency, or None.
    """
    import pandas as pd

    known = dict(kinds or {})
    with open_table(path, known) as table:
        positions = _named(table.headings, known)
        if not positions:
            raise KyunError(f"{str(path)!r} has no named columns.")
        whole = gather(agreed(table.records, positions), [places[0] for places in positions.values()])
    for index, fault in whole.faults.items():
        raise KyunError(describe(whole.numbers[index], fault))
    columns = {name: whole.columns[places[0]] for name, places in positions.items()}
    known = {name: kind for name, kind in known.items() if name in columns}
    if identifier := id_column([name for name in columns if name not in known]):
        known[identifier] = Words()
    known |= {name: Number() for name in columns if name not in known and holds_numbers(columns[name])}
    readers = cell_readers(table, positions, known)
    numbers = {}
    for name in (name for name, kind in known.items() if isinstance(kind, Number)):
        try:
            numbers[name] = _numbers(name, columns[name], readers[name], whole.numbers)
        except KyunError:
            if is_needed(name):
                raise
    gaps = {columns[name].cells[code] for name in numbers for code in np.flatnonzero(np.isnan(numbers[name]))}
    missing = {tidy(cell) for cell in gaps if cell}

    def values(name: str) -> "pd.Series":
        column, kind = columns[name], known.get(name)
        if name in numbers:
            return pd.Series(numbers[name][column.codes])
        if isinstance(kind, Choice):
            distinct = [_choice(readers[name], cell or "") for cell in column.cells]
        elif isinstance(kind, Words):
            distinct = [tidy(cell or "") or None for cell in column.cells]
        else:
            distinct = list(categories(column, missing))
        return pd.Series(np.array(distinct, dtype=object)[column.codes], dtype=object)

    frame = _without_sums(pd.DataFrame({name: values(name) for name in columns}))
    amounts = (text or "" for name in numbers for text in (name, *columns[name].cells[:_CELLS_FOR_CURRENCY]))
    frame.attrs["currency"] = currency_in(amounts)
    return frame


def _without_sums(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Leave out a last row that has no words, and whose every number is the sum of its column."""
    if len(frame) <= _FEWEST_SUMMED:
        return frame
    filled = frame.columns[frame.iloc[-1].notna()]
    if filled.empty or any(frame[name].dtype == object for name in filled):
        return frame
    above, last = frame[filled].iloc[:-1], frame[filled].iloc[-1]
    is_sum = np.allclose(above.sum(), last, rtol=1e-6, atol=0) and (last > above.max()).any()
    return frame.iloc[:-1] if is_sum else frame


def _named(headings: Sequence[str], kinds: Mapping[str, Kind]) -> dict[str, list[int]]:
    """Columns in the file's order. One with no heading is an index or padding, and is left out."""
    names = {position: name for name, places in locate(headings, kinds).items() for position in places}
    positions: dict[str, list[int]] = {}
    for position, heading in enumerate(headings):
        if heading:
            positions.setdefault(names.get(position, heading), []).append(position)
    return positions


def _numbers(name: str, column: Column, read: CellReader, rows: Ints) -> NDArray[Any]:
    """The value of each distinct cell."""
    found = []
    for code, cell in enumerate(column.cells):
        try:
            found.append(read(cell or ""))
        except KyunError as error:
            raise KyunError(describe(rows[np.argmax(column.codes == code)], str(error), name)) from None
    numbers = np.array(found, dtype=np.float64)
    is_whole = (numbers == np.round(numbers)) & (np.abs(numbers) < _EXACT_WHOLE)
    return numbers.astype(np.int64) if is_whole.all() else numbers


def _choice(read: CellReader, cell: str) -> object:
    """An unknown category stays as it was written: whether it matters is for the model to say."""
    try:
        return read(cell)
    except KyunError:
        return tidy(cell)
