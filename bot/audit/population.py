"""The applicants who are audited, and the ways in which they are split into groups."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bot.arrays import Floats, Ints, Rows
from bot.batch.whole import read_applicants
from bot.errors import KyunError, did_you_mean
from bot.making.recognise import protected_trait
from bot.product.features import Feature, Level, Value
from bot.product.product import Product
from bot.product.values import decode_value, is_quantity
from bot.tables.cells import fold, quoted
from bot.tables.columns import Column
from bot.tables.inference import categories, holds_numbers
from bot.tables.kinds import Number
from bot.tables.numbers import number_readers
from bot.tables.records import HEAD

SMALLEST_GROUP = 20
MOST_GROUPS = 12
_QUARTILES = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Group:
    """Those who have one value, or those in a band. With nothing set, those who left it blank."""

    value: Value = None
    # The outer bands are open, since the least and the greatest value are each somebody's own.
    above: float | None = None
    up_to: float | None = None


@dataclass(frozen=True)
class Grouping:
    column: str
    members: dict[Group, Ints]  # Only the groups that may be shown.
    hidden_groups: int
    hidden_people: int


@dataclass(frozen=True)
class Population:
    rows: Rows
    groupings: tuple[Grouping, ...]
    from_file: bool = False
    errors: list[str] = field(default_factory=list)  # One for each row of the file that was left out.


def population(product: Product, path: Path | str | None = None, *, groups: Sequence[str] = ()) -> Population:
    """A file's applicants or else the reference, split by `groups` or else by protected traits and age."""
    if path is None:
        names = _chosen(product, groups, ())
        return Population(product.reference, tuple(_by_feature(product, product.reference, n) for n in names))
    names = []

    def keep(headings: Sequence[str]) -> list[str]:
        names.extend(_chosen(product, groups, headings))
        return [name for name in names if name not in product.schema.names]

    read = read_applicants(product, path, keep=keep)
    errors = list(read.errors.values())
    sound = np.delete(np.arange(len(read.rows)), list(read.errors))
    if not len(sound):
        raise KyunError(f"No row of the file could be read. {errors[0]}")
    rows = read.rows[sound]
    groupings = (
        _by_column(name, read.kept[name], sound) if name in read.kept else _by_feature(product, rows, name)
        for name in names
    )
    return Population(rows, tuple(groupings), True, errors)


def _chosen(product: Product, asked: Sequence[str], headings: Sequence[str]) -> list[str]:
    if not asked:
        traits = [feature.name for feature in product.schema if feature.protected or feature.role == "age"]
        return list(dict.fromkeys([*traits, *filter(protected_trait, headings)]))
    known = [*product.schema.names, *filter(None, headings)]
    spellings = {fold(name): name for name in reversed(known)} | {name: name for name in known}
    found = {name: spellings.get(name) or spellings.get(fold(name)) for name in asked}
    for name in asked:
        if not found[name]:
            hint = did_you_mean(name, known) or " Give a file of applications that has this column."
            raise KyunError(f"There is no feature or column {quoted(name)} to group by.{hint}")
    return list(dict.fromkeys(filter(None, found.values())))


def _by_feature(product: Product, rows: Rows, name: str) -> Grouping:
    return _grouping(product.schema[name], rows[:, product.schema.index(name)])


def _by_column(name: str, column: Column, sound: Ints) -> Grouping:
    codes, is_numeric = column.codes[sound], holds_numbers(column)
    if is_numeric and len(column.cells) > MOST_GROUPS:
        return _grouping(Feature(name), _numbers(name, column)[codes])
    texts = categories(column, ())
    levels = sorted(set(filter(None, texts)), key=lambda text: (is_numeric * len(text), text))
    feature = Feature(name, categories=tuple(map(Level, levels)))
    return _grouping(feature, np.array([feature.codes[text] if text else np.nan for text in texts])[codes])


def _numbers(name: str, column: Column) -> Floats:
    cells = [cell or "" for cell in column.cells]
    read = number_readers({name: Number()}, {name: cells[:HEAD]}, None)[name]
    try:
        return np.array(list(map(read, cells)), dtype=np.float64)
    except KyunError as cause:
        raise KyunError(f"Cannot group by the numbers in column {quoted(name)}: {cause}") from None


def _grouping(feature: Feature, values: Floats) -> Grouping:
    """A group for each value, or for each quarter of a quantity that has many."""
    measured = is_quantity(feature, values)
    is_banded = not feature.is_category and len(np.unique(values[measured])) > MOST_GROUPS
    banded = measured & is_banded
    members = _bands(values, np.flatnonzero(banded)) if is_banded else {}
    rest = np.flatnonzero(~banded)
    levels, which, sizes = np.unique(values[rest], return_inverse=True, return_counts=True)
    groups = len(members) + len(levels)
    for at in np.sort(np.argsort(-sizes, stable=True)[:MOST_GROUPS]):
        members[Group(decode_value(feature, float(levels[at])))] = rest[which == at]
    shown = {group: people for group, people in members.items() if len(people) >= SMALLEST_GROUP}
    return Grouping(feature.name, shown, groups - len(shown), len(values) - sum(map(len, shown.values())))


def _bands(values: Floats, people: Ints) -> dict[Group, Ints]:
    edges = np.unique(np.quantile(values[people], _QUARTILES, method="lower"))
    bands, ends = edges.searchsorted(values[people]), [None, *edges.tolist(), None]
    return {Group(above=ends[at], up_to=ends[at + 1]): people[bands == at] for at in np.unique(bands)}
