"""What a model needs to know about each of the lender's features."""

from dataclasses import dataclass
from typing import TypeAlias

Label: TypeAlias = str | int | float | bool


@dataclass(frozen=True)
class Input:
    name: str
    categories: tuple[Label, ...] = ()  # In the order of their codes. Empty for a number.
    special: tuple[float, ...] = ()  # Numbers that stand for facts rather than quantities.
