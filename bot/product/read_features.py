"""Reading the [features] of product.toml, over what was inferred from the reference applicants."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, get_args

from bot.errors import KyunError
from bot.models.limits import MOST_FEATURES, check_limit
from bot.product.columns import Column, Source
from bot.product.features import Action, Category, Feature, Level, Role, Unit, closed
from bot.product.formula import Coding, Formula
from bot.product.inferred import completed
from bot.product.read_wording import PLACEHOLDERS, read_synonyms, read_text, read_wording
from bot.product.sections import Section, nearest
from bot.product.values import spellings

_OF_A_NUMBER = ("min", "max", "special", "formula")
_KEYS = (
    "role", "unit", "per", "multiplier", "whole", "better", "action", "protected", "categories", "synonyms",
    *_OF_A_NUMBER, *PLACEHOLDERS,
)  # fmt: skip
_TIMING = ("months", "months_per_unit")
_NONE = "none"  # Turns off what would be inferred.


def read_features(section: Section, source: Source) -> tuple[Feature, ...]:
    """A feature for each column, then one for each formula that has no column."""
    columns = {column.name: column for column in source.columns}
    for name in section:
        if name not in columns and "formula" in section.section(name):
            columns[name] = Column(name)
    check_limit(len(columns), MOST_FEATURES, "features")
    section.only([*columns, *source.unused], "column")
    for name in source.unused:
        section.section(name).only(_KEYS)
    declared = {name: section.section(name).only(_KEYS) for name in columns}
    roles = [each.string("role") for each in declared.values()]
    sections = {name: completed(declared[name], columns[name].inferred, roles) for name in columns}
    features = [_feature(sections[name], column) for name, column in columns.items()]
    known = codings(features)
    return tuple(
        replace(feature, formula=read_formula(sections[feature.name], "formula", known))
        for feature in features
    )


def codings(features: Iterable[Feature]) -> dict[str, Coding]:
    return {feature.name: Coding(feature.codes, feature.is_category) for feature in features}


def read_formula(
    section: Section, key: str, known: Mapping[str, Coding], *, looks_back: bool = False
) -> Formula | None:
    text = section.string(key)
    try:
        return None if text is None else Formula(text, known, looks_back=looks_back)
    except KyunError as error:
        section.note(key, str(error))
        return None


def read_category(
    section: Section, key: str, written: Any, categories: tuple[Category, ...]
) -> list[Category]:
    """The category that was written, in a list that is empty if there is none. Keys are always text."""
    found = [each for each in categories if written == each] or [
        each for each in categories if str(written) in spellings(each)
    ]
    if not found:
        hint = nearest(str(written), [str(each) for each in categories])
        section.note(key, f"There is no category {written!r}.{hint}")
    return found[:1]


def read_range(section: Section) -> tuple[float | None, float | None]:
    minimum, maximum = section.number("min", None), section.number("max", None)
    if minimum is not None and maximum is not None and minimum > maximum:
        section.note("min", f"It is {minimum:g}, which is above max, {maximum:g}.")
    return minimum, maximum


def _feature(section: Section, column: Column) -> Feature:
    _check_keys(section, column)
    minimum, maximum = read_range(section)
    low, high = closed(minimum, maximum)
    return Feature(
        name=column.name,
        categories=_categories(section.section("categories"), column.categories),
        special=() if column.categories else _special(section),
        unit=section.choice("unit", get_args(Unit), "plain"),
        per=_unless_none(section, "per", ("month", "year")),
        multiplier=section.positive("multiplier", 1.0),
        role=_unless_none(section, "role", get_args(Role)),
        whole=section.flag("whole"),
        minimum=minimum,
        maximum=maximum,
        low=low,
        high=high,
        better=_unless_none(section, "better", ("higher", "lower")),
        action=_action(section.section("action"), column) if "action" in section else None,
        protected=section.flag("protected"),
        takes_missing=column.takes_missing,
        wording=read_wording(section),
    )


def _check_keys(section: Section, column: Column) -> None:
    for key in _OF_A_NUMBER if column.categories else ("categories",):
        if key in section:
            section.note(key, f"{column.name!r} is a {'category' if column.categories else 'number'}.")
    if "action" in section and "formula" in section:
        section.note("action", "A derived feature follows from others. Give the action to one of those.")
    if "action" in section and section.flag("protected"):
        section.note("action", "No plan may change a protected trait.")


def _unless_none(section: Section, key: str, options: tuple[str, ...]) -> Any:
    chosen = section.choice(key, (*options, _NONE))
    return None if chosen == _NONE else chosen


def _categories(section: Section, values: tuple[Category, ...]) -> tuple[Level, ...]:
    levels = {value: Level(value) for value in values}
    for key in section if values else ():
        words = section.section(key).only(("label", "synonyms"))
        for value in read_category(section, key, key, values):
            levels[value] = Level(value, label=read_text(words, "label"), synonyms=read_synonyms(words))
    return tuple(levels.values())


def _special(feature: Section) -> tuple[Level, ...]:
    levels: dict[float, Level] = {}
    for section in feature.sections("special", shorthand="value"):
        section.only(("value", "name", "label", "synonyms"))
        value, name = section.number("value", None), section.string("name")
        if not section.needs("value") or value is None:
            continue
        if value in levels or (name and name in [level.name for level in levels.values()]):
            section.note(None, "Another special code has this value or name.")
        number = int(value) if value.is_integer() else value
        levels[value] = Level(number, name, read_text(section, "label"), read_synonyms(section))
    return tuple(levels.values())


def _action(section: Section, column: Column) -> Action:
    section.only(
        ("moves", "cost", "months") if column.categories else ("step", "up", "down", "scale", *_TIMING)
    )
    per_unit = section.number("months_per_unit", 0.0, least=0)
    return Action(
        step=section.positive("step", column.step),
        up=section.number("up", 0.0, least=0),
        down=section.number("down", 0.0, least=0),
        scale=section.positive("scale", column.scale),
        moves=_moves(section.section("moves"), column.categories) if column.categories else {},
        cost=section.number("cost", 1.0, least=0),
        months=section.number("months", 0.0 if per_unit else None, least=0),
        months_per_unit=per_unit,
    )


def _moves(section: Section, categories: tuple[Category, ...]) -> dict[Category, tuple[Category, ...]]:
    moves = {}
    for key in section:
        ends = [end for each in section.values(key) for end in read_category(section, key, each, categories)]
        for start in read_category(section, key, key, categories):
            moves[start] = tuple(end for end in dict.fromkeys(ends) if end != start)
    return moves
