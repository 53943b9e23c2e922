"""The pieces of a reply. Each has a plain-text form, and holds text only, never markup."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

Tone = Literal["plain", "heading", "good", "bad", "note"]


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Items:
    entries: tuple[str, ...]
    numbered: bool = False

    @property
    def text(self) -> str:
        return "\n".join(
            f"{number}. {entry}" if self.numbered else f"- {entry}"
            for number, entry in enumerate(self.entries, 1)
        )


@dataclass(frozen=True)
class Bar:
    label: str
    size: float  # From -1 to 1. Positive helped.
    figure: str = ""  # The person's value.

    @property
    def text(self) -> str:
        # A label alone can mislead: "adverse record" helped, because there is none.
        return f"{self.label} ({self.figure})" if self.figure else self.label


@dataclass(frozen=True)
class Bars:
    bars: tuple[Bar, ...]  # On each side, the longest first.
    hurt: str  # The legend of the negative side.
    helped: str

    @property
    def text(self) -> str:
        """The ranking in words, which a screen reader can speak."""
        sides = (
            (self.hurt, [bar.text for bar in self.bars if bar.size < 0]),
            (self.helped, [bar.text for bar in self.bars if bar.size > 0]),
        )
        return "\n".join(f"{legend}: {', '.join(labels)}" for legend, labels in sides if labels)


@dataclass(frozen=True)
class Card:
    """One plan."""

    title: str
    steps: tuple[str, ...]
    notes: tuple[str, ...] = ()  # What follows from it, and what it costs.
    cautions: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        marked = (("-", self.steps), (" ", self.notes), ("!", self.cautions))
        return "\n".join([self.title, *(f"{mark} {line}" for mark, lines in marked for line in lines)])


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]  # Empty for a table without one.
    rows: tuple[tuple[str, ...], ...]

    @property
    def text(self) -> str:
        lines = [self.header, *self.rows] if self.header else self.rows
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


Block: TypeAlias = Paragraph | Items | Bars | Card | Table
Blocks: TypeAlias = tuple[Block, ...]


def touches(before: Block, block: Block) -> bool:
    """Whether no blank line comes between: a heading or a lead-in touches what it opens."""
    opens = isinstance(before, Paragraph) and (before.tone == "heading" or before.text.endswith(":"))
    return opens and not isinstance(block, Card)


def as_text(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    before = None
    for block in blocks:
        lines += [block.text] if before is None or touches(before, block) else ["", block.text]
        before = block
    return "\n".join(lines)
