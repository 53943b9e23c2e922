"""The figures in a message as values of the product's fields, checked before anything keeps them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bot.arrays import Row
from bot.errors import KyunError
from bot.narrate.values import is_amount
from bot.product.features import Applicant, Feature, Value
from bot.product.schema import Schema
from bot.product.values import decode_value, encode_value
from bot.understand.meaning import Doubt, Meaning


@dataclass(frozen=True)
class Figures:
    values: dict[str, Value]
    doubts: tuple[Doubt, ...]


def named(meaning: Meaning) -> tuple[str, ...]:
    """The fields for which the message gives a value or a change."""
    return tuple(dict.fromkeys([*meaning.values, *meaning.deltas, *meaning.ratios]))


def figures(schema: Schema, meaning: Meaning, names: Iterable[str], present: Applicant) -> Figures:
    """The values meant for `names`. "More" and "less" count from `present`."""
    values: dict[str, Value] = {}
    doubts = []
    for name in names:
        feature = schema[name]
        if name not in meaning.values and not is_amount(feature, present.get(name)):
            doubts.append(Doubt("vague", name))
            continue
        value = meaning.values[name] if name in meaning.values else _moved(feature, meaning, present)
        if is_allowed(feature, value):
            values[name] = decode_value(feature, encode_value(feature, value))
        else:
            doubts.append(Doubt("out_of_range", name, value))
    return Figures(values, tuple(doubts))


def is_allowed(feature: Feature, value: Value) -> bool:
    try:
        number = encode_value(feature, value)
    except KyunError:
        return False
    # An inferred range refuses nothing, but no one has a negative age or loan.
    never_negative = feature.unit != "plain" and feature.low >= 0 and is_amount(feature, value)
    return not (never_negative and number < 0)


def partial_row(schema: Schema, known: Applicant) -> Row:
    """A row with whatever is known, and what can be worked out from it."""
    row = np.full(len(schema), math.nan)
    for name, value in known.items():
        row[schema.index(name)] = encode_value(schema[name], value)
    return schema.derive(row)


def with_derived(schema: Schema, known: Applicant) -> dict[str, Value]:
    row = partial_row(schema, known)
    worked_out = (each for each in schema.derived if schema.sources(each.name) <= known.keys())
    return dict(known) | {each.name: decode_value(each, row[schema.index(each.name)]) for each in worked_out}


def incomputable(schema: Schema, known: Applicant) -> str | None:
    """A derived feature that the model needs and these values do not give, such as a share of no income."""
    values = with_derived(schema, known)
    needed = (each.name for each in schema.derived if not each.takes_missing)
    return next((name for name in needed if name in values and values[name] is None), None)


def _moved(feature: Feature, meaning: Meaning, present: Applicant) -> float:
    name = feature.name
    moved = encode_value(feature, present[name]) * meaning.ratios.get(name, 1) + meaning.deltas.get(name, 0)
    return round(moved, 0 if feature.whole else 6)
