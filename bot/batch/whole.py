"""A whole file of applicants at once, read a column at a time. It agrees with `applicants` on every row."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bot.arrays import Floats, Ints, Rows
from bot.batch.applicants import as_words
from bot.batch.layout import Field, open_applicants
from bot.errors import KyunError
from bot.product.product import Product
from bot.product.schema import Schema
from bot.tables.columns import Column, Gathered, describe, gather


@dataclass(frozen=True)
class Applicants:
    numbers: Ints  # Each row's number in the file.
    rows: Rows  # All NaN where there is an error.
    errors: dict[int, str]  # By index into `rows`.
    kept: dict[str, Column]  # The further columns that were asked for.
    ids: list[str | None]
    names: list[str | None]
    decisions: list[str | None]  # What the file says was decided, in its own words.
    approvals: list[bool | None]  # What those words mean, where they are a decision.


def read_applicants(
    product: Product, path: Path | str, *, keep: Callable[[Sequence[str]], Iterable[str]] = lambda _: ()
) -> Applicants:
    """`keep` is given the headings that are no feature, and chooses any that are wanted too."""
    schema = product.schema
    with open_applicants(product, path) as (layout, records):
        extras = (layout.id, layout.name, layout.decision)
        wanted = [field.position for field in layout.fields] + [at for at in extras if at is not None]
        further = {heading: layout.others[heading] for heading in keep(list(layout.others))}
        whole = gather(records, [*wanted, *further.values()])
    kept = {heading: whole.columns[position] for heading, position in further.items()}
    errors = {index: describe(whole.numbers[index], fault) for index, fault in whole.faults.items()}
    rows = np.empty((len(whole.numbers), len(schema)))
    for field in layout.fields:
        rows[:, schema.index(field.feature.name)], unread = _column(field, whole)
        errors = unread | errors
    schema.derive(rows)
    errors |= _underived(schema, rows, whole.numbers, errors)
    rows[list(errors)] = np.nan
    ids, names, decisions = (_words(whole, position) for position in extras)
    meanings = {decision: layout.approval(decision) for decision in set(decisions)}
    approvals = [meanings[decision] for decision in decisions]
    return Applicants(
        whole.numbers, rows, dict(sorted(errors.items())), kept, ids, names, decisions, approvals
    )


def _column(field: Field, whole: Gathered) -> tuple[Floats, dict[int, str]]:
    column = whole.columns[field.position]
    numbers, causes = np.full(len(column.cells), np.nan), {}
    for code, cell in enumerate(column.cells):
        try:
            numbers[code] = field.number(cell)
        except KyunError as cause:
            causes[code] = str(cause)
    errors = {
        index: describe(whole.numbers[index], causes[int(column.codes[index])], field.heading)
        for index in np.flatnonzero(np.isin(column.codes, list(causes))).tolist()
    }
    return numbers[column.codes], errors


def _underived(schema: Schema, rows: Rows, numbers: Ints, known: dict[int, str]) -> dict[int, str]:
    """Errors for the rows from which a feature that the model needs cannot be worked out."""
    needed = [schema.index(feature.name) for feature in schema.derived if not feature.takes_missing]
    errors = {}
    for index in set(np.flatnonzero(np.isnan(rows[:, needed]).any(axis=1)).tolist()) - known.keys():
        try:
            schema.encode(schema.decode(rows[index]))
        except KyunError as cause:
            errors[index] = describe(numbers[index], str(cause))
    return errors


def _words(whole: Gathered, position: int | None) -> list[str | None]:
    if position is None:
        return [None] * len(whole.numbers)
    column = whole.columns[position]
    return np.array(list(map(as_words, column.cells)), dtype=object)[column.codes].tolist()
