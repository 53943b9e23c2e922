"""The ordered features of a product, and the passage between applicants and rows of numbers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.arrays import Floats, Mask, Row, Rows
from bot.errors import KyunError, did_you_mean
from bot.product.features import Applicant, Feature, Role, Value


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]  # In the reference's column order.

    def __iter__(self) -> Iterator[Feature]:
        return iter(self.features)

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, name: str) -> Feature:
        return self.features[self.index(name)]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self)

    @cached_property
    def _positions(self) -> Mapping[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def index(self, name: str) -> int:
        if name not in self._positions:
            raise KyunError(f"This product has no feature {name!r}.{did_you_mean(str(name), self.names)}")
        return self._positions[name]

    @cached_property
    def inputs(self) -> tuple[Feature, ...]:
        """The features that an applicant gives."""
        return tuple(feature for feature in self if not feature.is_derived)

    @cached_property
    def derived(self) -> tuple[Feature, ...]:
        """The computed features, each after any that it reads."""
        from graphlib import TopologicalSorter

        reads = {feature.name: sorted(feature.formula.names) for feature in self if feature.formula}
        return tuple(self[name] for name in TopologicalSorter(reads).static_order() if name in reads)

    def with_role(self, role: Role) -> Feature | None:
        return next((feature for feature in self if feature.role == role), None)

    def sources(self, name: str) -> frozenset[str]:
        """The inputs that a feature is computed from; for an input, itself."""
        formula = self[name].formula
        return frozenset().union(*map(self.sources, formula.names)) if formula else frozenset([name])

    def columns(self, rows: Rows) -> dict[str, Floats]:
        """Views of the columns by name, as formulas read them."""
        return {name: rows[..., position] for name, position in self._positions.items()}

    def derive(self, rows: Rows) -> Rows:
        """Recompute the derived columns in place."""
        if self.derived:
            columns = self.columns(rows)
            for feature in self.derived:
                assert feature.formula
                columns[feature.name][...] = feature.formula.evaluate(columns)
        return rows

    def encode(self, applicant: Applicant) -> Row:
        """An applicant as a checked row, with the derived features computed."""
        row = np.full(len(self), np.nan)
        for feature in self.inputs:
            if feature.name not in applicant:
                raise KyunError(f"The applicant has no {feature.name!r}. Give None if it is unknown.")
            row[self.index(feature.name)] = encode_value(feature, applicant[feature.name])
        return self.derive(row)

    def decode(self, row: Row) -> dict[str, Value]:
        """The applicant that a row stands for, without the derived features."""
        return {feature.name: decode_value(feature, row[self.index(feature.name)]) for feature in self.inputs}


def encode_value(feature: Feature, value: Value) -> float:
    if value is None or value != value:
        return math.nan
    if feature.is_category:
        return float([level.value for level in feature.categories].index(value))
    return float(next((code.value for code in feature.special if code.name == value), value))


def decode_value(feature: Feature, number: float) -> Value:
    if math.isnan(number):
        return None
    if feature.is_category:
        return feature.categories[int(number)].value
    named = next((code.name for code in feature.special if code.value == number), None)
    return named or (int(number) if float(number).is_integer() else float(number))


def is_quantity(feature: Feature, numbers: Floats) -> Mask:
    """Where a number's values are real quantities: neither missing nor a special code."""
    found = ~np.isnan(numbers)
    for code in feature.special:
        found &= numbers != code.value
    return found
