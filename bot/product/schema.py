"""The ordered features of a product, and the passage between applicants and rows of numbers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np

from bot.arrays import Floats, Row, Rows
from bot.errors import KyunError, did_you_mean
from bot.product.features import Applicant, Feature, Role, Value
from bot.product.values import decode_value, encode_value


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
        reads = {feature.name: sorted(feature.formula.names) for feature in self if feature.formula}
        return tuple(self[name] for name in TopologicalSorter(reads).static_order() if name in reads)

    def with_role(self, role: Role) -> Feature | None:
        return next((feature for feature in self if feature.role == role), None)

    def sources(self, name: str) -> frozenset[str]:
        """The inputs that a feature is computed from; for an input, itself."""
        return self._sources[self[name].name]

    @cached_property
    def _sources(self) -> Mapping[str, frozenset[str]]:
        found = {feature.name: frozenset([feature.name]) for feature in self.inputs}
        for feature in self.derived:
            assert feature.formula
            found[feature.name] = frozenset().union(*(found[name] for name in feature.formula.names))
        return found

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
        """An applicant as a checked row, with the derived features computed. Other keys are ignored."""
        if not hasattr(applicant, "keys"):
            raise KyunError(
                f"An applicant is a mapping of features to values, not a {type(applicant).__name__}."
            )
        try:
            numbers = [
                0.0 if each.formula else encode_value(each, applicant[each.name]) for each in self.features
            ]
        except KeyError:
            if not all(isinstance(key, str) for key in applicant.keys()):  # noqa: SIM118 (a Series)
                # The columns of a bare array are numbered.
                return self.encode({str(key): value for key, value in applicant.items()})
            raise KyunError(self._absent(applicant)) from None
        row = self.derive(np.array(numbers))
        for feature in self.derived:
            if not feature.takes_missing and math.isnan(row[self._positions[feature.name]]):
                raise KyunError(
                    f"The model needs {feature.name!r}, which cannot be worked out from this applicant's "
                    f"{', '.join(sorted(self.sources(feature.name)))}."
                )
        return row

    def with_changes(self, row: Row, changes: Applicant) -> Row:
        """A copy with some inputs changed, and the derived features following. Checks only the changes."""
        changed = row.copy()
        for name, value in changes.items():
            changed[self.index(name)] = encode_value(self[name], value)
        return self.derive(changed)

    def values(self, row: Row) -> dict[str, Value]:
        """Every feature's value in a row, the derived ones included."""
        return dict(zip(self.names, map(decode_value, self.features, row.tolist()), strict=True))

    def decode(self, row: Row) -> dict[str, Value]:
        """The applicant that a row stands for, without the derived features."""
        values = self.values(row)
        return {feature.name: values[feature.name] for feature in self.inputs}

    def _absent(self, applicant: Applicant) -> str:
        absent = [feature.name for feature in self.inputs if feature.name not in applicant]
        strangers = [key for key in applicant.keys() if key not in self._positions]  # noqa: SIM118 (a Series)
        hints = [
            f" {key!r} is not a feature.{hint}"
            for key in strangers
            if (hint := did_you_mean(str(key), absent))
        ]
        advice = "".join(hints) or " Give an empty value (None or null) for what is unknown."
        return f"The applicant has no {', '.join(map(repr, absent))}.{advice}"
