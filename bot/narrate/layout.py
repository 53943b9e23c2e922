"""How a template's output becomes blocks.

Lines run together into a paragraph, and a blank line ends it. Any other block comes from a function below.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any, get_args

from markupsafe import Markup

from bot.narrate.blocks import Bar, Bars, Block, Blocks, Card, Items, Paragraph, Table, Tone
from bot.narrate.safe import printable

_BLANK_LINE = re.compile(r"\n\s*\n")

Lines = str | Iterable[object]


class Written(str):
    """Output that remembers the blocks within it, since Jinja passes only strings around."""

    pieces: list[str | Block]

    def __new__(cls, parts: Iterable[str | Block]) -> "Written":
        pieces = [piece for part in parts for piece in (part.pieces if isinstance(part, Written) else [part])]
        written = super().__new__(
            cls, "".join(p if isinstance(p, str) else f"\n\n{p.text}\n\n" for p in pieces)
        )
        written.pieces = pieces
        return written

    def __str__(self) -> str:
        return self

    def blocks(self) -> Blocks:
        found: list[Block] = []
        for is_prose, run in groupby(self.pieces, key=lambda piece: isinstance(piece, str)):
            pieces: Any = run
            found += map(Paragraph, _entries("".join(pieces))) if is_prose else pieces
        return tuple(block for block in found if block.text)


def shown(value: object) -> str:
    """What `{{ value }}` writes."""
    if isinstance(value, Written | Markup):
        return value
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, Block):
        return Written([value])
    if isinstance(value, tuple):
        return Written(map(shown, value))
    return "" if value is None else printable(str(value))


def _line(text: object) -> str:
    return " ".join(filter(None, printable(str(text)).split(" ")))


def _entries(lines: Lines) -> tuple[str, ...]:
    """A list's entries, or the paragraphs of text that `{% set %}` captured. Empty ones are dropped."""
    entries = _BLANK_LINE.split(lines) if isinstance(lines, str) else lines
    return tuple(filter(None, (_line(entry) for entry in entries if entry is not None)))


def paragraph(text: str, tone: Tone = "plain") -> Paragraph:
    if tone not in get_args(Tone):
        raise ValueError(f"there is no tone {tone!r}; choose from {', '.join(get_args(Tone))}")
    return Paragraph(_line(text), tone)


def heading(text: str) -> Paragraph:
    return paragraph(text, "heading")


def items(entries: Lines, numbered: bool = False) -> Items:
    found = _entries(entries)
    return Items(found, numbered and len(found) > 1)


def card(title: str, steps: Lines, notes: Lines = (), cautions: Lines = ()) -> Card:
    return Card(_line(title), _entries(steps), _entries(notes), _entries(cautions))


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Table:
    return Table(tuple(map(_line, header)), tuple(tuple(map(_line, row)) for row in rows))


def bars(rows: Iterable[tuple[str, float, str]], hurt: str, helped: str) -> Bars:
    """Bars from rows of a label, a signed size in any unit, and the person's figure."""
    ordered = sorted((row for row in rows if row[1]), key=lambda row: (row[1] > 0, -abs(row[1])))
    longest = max((abs(size) for _, size, _ in ordered), default=1.0)
    scaled = tuple(Bar(_line(label), size / longest, _line(figure)) for label, size, figure in ordered)
    return Bars(scaled, hurt, helped)


BLOCK_MAKERS = {make.__name__: make for make in (paragraph, heading, items, card, table, bars)}
