"""A file's rows as applicants of a product, one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.arrays import Row
from bot.batch.layout import Layout, open_applicants
from bot.errors import KyunError
from bot.product.product import Product
from bot.product.schema import Schema
from bot.product.values import decode_value
from bot.tables.cells import Cell, tidy
from bot.tables.columns import describe
from bot.tables.records import Record


@dataclass(frozen=True)
class Entry:
    """One row of a file. It has either `encoded` or `error`."""

    row: int  # As a spreadsheet numbers it; the line of JSON Lines; the place in a JSON array.
    id: str | None
    name: str | None
    decision: str | None  # What the file says was decided, in its own words.
    encoded: Row | None
    error: str | None
    approved: bool | None = None  # What `decision` means, where it is a decision.


def applicants(product: Product, path: Path | str) -> Iterator[Entry]:
    """A fault of the whole file, such as an absent column, is raised on asking for the first entry."""
    with open_applicants(product, path) as (layout, records):
        for record in records:
            try:
                encoded, error = _encode(product.schema, layout, record), None
            except KyunError as fault:
                encoded, error = None, str(fault)
            id, name, decision = (
                None if at is None else as_words(record.cells[at])
                for at in (layout.id, layout.name, layout.decision)
            )
            yield Entry(record.number, id, name, decision, encoded, error, layout.approval(decision))


def as_words(cell: Cell) -> str | None:
    return tidy(cell or "") or None


def _encode(schema: Schema, layout: Layout, record: Record) -> Row:
    if record.fault:
        raise KyunError(describe(record.number, record.fault))
    applicant = {}
    for field in layout.fields:
        try:
            number = field.number(record.cells[field.position])
        except KyunError as cause:
            raise KyunError(describe(record.number, str(cause), field.heading)) from None
        applicant[field.feature.name] = decode_value(field.feature, number)
    try:
        return schema.encode(applicant)
    except KyunError as cause:
        raise KyunError(describe(record.number, str(cause))) from None
