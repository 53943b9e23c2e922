"""Where a product's features are in a table, and how each one's cells become numbers in a row."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from bot.arrays import Floats
from bot.batch.recorded import recorded_approval
from bot.errors import KyunError, did_you_mean
from bot.product.features import Feature, Level
from bot.product.product import Product
from bot.product.values import encode_value, is_quantity
from bot.tables.cells import Cell, quoted
from bot.tables.columns import CellReader, agreed, cell_readers
from bot.tables.headings import decision_column, id_column, locate, name_column
from bot.tables.kinds import Choice, Kind, Number
from bot.tables.records import Record
from bot.tables.table import Table, open_table

_BUREAU_CODES = {"no_history": ("NH", "NTC", "new to credit", "no history")}


@dataclass(frozen=True)
class Field:
    feature: Feature
    heading: str
    position: int
    read: CellReader

    def number(self, cell: Cell) -> float:
        if cell is None:
            raise KyunError("it is left out; give null for a value that is unknown")
        return encode_value(self.feature, self.read(cell))


@dataclass(frozen=True)
class Layout:
    fields: tuple[Field, ...]  # One for each input of the schema.
    others: Mapping[str, int]  # The position of every other column, by its heading.
    # Positions of the columns that describe a case, where the file has them.
    id: int | None
    name: int | None
    decision: int | None

    @cached_property
    def _decision_heading(self) -> str:
        return decision_column(list(self.others)) or ""

    def approval(self, decision: str | None) -> bool | None:
        return recorded_approval(self._decision_heading, decision)


@contextmanager
def open_applicants(product: Product, path: Path | str) -> Iterator[tuple[Layout, Iterator[Record]]]:
    columns = product.schema.columns(product.reference)
    kinds = {feature.name: _kind(feature, columns[feature.name]) for feature in product.schema.inputs}
    with open_table(path, kinds) as table:
        positions = locate(table.headings, kinds)
        taken = {position for places in positions.values() for position in places}
        others = {heading: at for at, heading in reversed(list(enumerate(table.headings))) if at not in taken}
        spare = sorted(others, key=others.__getitem__)
        if absent := [name for name in kinds if name not in positions]:
            raise KyunError(_absent(absent, spare))
        extras = [find(spare) for find in (id_column, name_column, decision_column)]
        layout = Layout(
            _fields(product, table, positions, kinds),
            {heading: others[heading] for heading in spare},
            *(None if heading is None else others[heading] for heading in extras),
        )
        yield layout, agreed(table.records, positions)


def _fields(
    product: Product, table: Table, positions: Mapping[str, list[int]], kinds: Mapping[str, Kind]
) -> tuple[Field, ...]:
    readers = cell_readers(table, positions, kinds)
    return tuple(
        Field(product.schema[name], table.headings[positions[name][0]], positions[name][0], readers[name])
        for name in kinds
    )


def _absent(names: list[str], spare: list[str]) -> str:
    hint = did_you_mean(names[0], spare) if len(names) == 1 else ""
    others = f" Its other columns are {', '.join(map(quoted, spare[:12]))}." if spare else ""
    return f"The file has no column {', '.join(map(repr, names))}, which this product needs.{hint or others}"


def _kind(feature: Feature, reference: Floats) -> Kind:
    # Synonyms are no headings: "income" may be a year's, where the feature is a month's.
    aliases = tuple(feature.wording.label.values())
    if feature.is_category:
        spellings = {word: level.value for level in feature.categories for word in _words(level)}
        spellings |= {str(level.value): level.value for level in feature.categories}
        return Choice(spellings=spellings, aliases=aliases)
    names = {word: float(code.value) for code in feature.special for word in _words(code)}
    if (feature.low, feature.high) == (0, 1):
        names = {"yes": 1.0, "no": 0.0} | names
    quantities = np.abs(reference[is_quantity(feature, reference)])
    # With no unit declared, the reference shows whether 72% is held as 0.72.
    mostly_small = 2 * np.count_nonzero(quantities <= 1) > len(quantities)
    fractions = feature.unit == "ratio" or (
        feature.unit == "plain" and mostly_small and bool(np.any(quantities % 1))
    )
    takes_percent = feature.unit in ("percent", "ratio", "plain")
    low, high = feature.declared_range
    return Number(
        percent="fraction" if fractions else "whole" if takes_percent else None,
        names=names,
        aliases=aliases,
        unit=feature.unit if feature.unit in ("money", "months", "years") else None,
        multiplier=feature.multiplier,
        whole=feature.whole,
        low=low,
        high=high,
    )


def _words(level: Level) -> list[str]:
    named = [level.name, *_BUREAU_CODES.get(level.name, ())] if level.name else []
    return [*(word for words in level.synonyms.values() for word in words), *level.label.values(), *named]
