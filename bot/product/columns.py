"""What was learnt about each column when the product was made. product.toml is laid over it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bot.product.features import Category, Feature


@dataclass(frozen=True)
class Column:
    name: str
    categories: tuple[Category, ...] = ()  # In the order of their codes. Empty for a number.
    takes_missing: bool = True
    # For an action that does not give its own.
    step: float = 1.0
    scale: float = 1.0
    # Inferred values for the keys of [features.NAME], in the form that product.toml gives them.
    inferred: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Source:
    """The table that a product was made from."""

    columns: tuple[Column, ...]  # One for each column of the stored reference.
    unused: tuple[str, ...] = ()  # Headings that product.toml names, but whose data was not kept.

    def with_formulas(self, features: Iterable[Feature]) -> "Source":
        """A column for every derived feature too, with its formula: the model counts on their places."""
        columns = {column.name: column for column in self.columns}
        for feature in features:
            if feature.formula:
                column = columns.get(feature.name, Column(feature.name))
                columns[feature.name] = replace(
                    column, inferred={**column.inferred, "formula": feature.formula.text}
                )
        return replace(self, columns=tuple(columns.values()))
