"""What was learnt about each column when the product was made. product.toml is laid over it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.product.features import Category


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
