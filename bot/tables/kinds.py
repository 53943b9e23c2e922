"""What a caller already knows of a column."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Category: TypeAlias = str | int | float | bool


@dataclass(frozen=True, kw_only=True)
class Number:
    # "72%" is 72 in a "whole" column, 0.72 in a "fraction" one, and a mistake where this is None.
    percent: Literal["whole", "fraction"] | None = "whole"
    names: Mapping[str, float] = field(default_factory=dict)  # Words that stand for a number.
    aliases: tuple[str, ...] = ()  # Other headings that it may have.
    unit: Literal["money", "months", "years"] | None = None
    multiplier: float = 1.0  # 1000 where money is recorded in thousands.
    # These three only settle whether "1,234" is over a thousand or under two.
    whole: bool = False
    low: float = -math.inf
    high: float = math.inf

    def fits(self, number: float) -> bool:
        return self.low <= number <= self.high and (number.is_integer() or not self.whole)


@dataclass(frozen=True, kw_only=True)
class Choice:
    spellings: Mapping[str, Category]
    aliases: tuple[str, ...] = ()

    @classmethod
    def of(cls, values: Iterable[Category]) -> "Choice":
        return cls(spellings={str(value): value for value in values})


@dataclass(frozen=True, kw_only=True)
class Words:
    """Text that is never a number, such as an ID."""

    aliases: tuple[str, ...] = ()


Kind: TypeAlias = Number | Choice | Words
