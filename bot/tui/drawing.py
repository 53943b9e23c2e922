"""A reply's blocks as Rich renderables. Every string goes in as Text, so none is read as markup."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.panel import Panel
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from bot.narrate.blocks import Bars, Block, Card, Items, Paragraph, Table, touches
from bot.tui.theme import ACCENT, BAD, CAUTION, GOOD, MUTED

_TONES = {
    "plain": "",
    "heading": f"bold {ACCENT}",
    "good": f"bold {GOOD}",
    "bad": f"bold {BAD}",
    "note": MUTED,
}
_LONGEST_BAR = 16


def draw(blocks: Iterable[Block]) -> Group:
    drawn: list[RenderableType] = []
    before: Block | None = None
    for block in blocks:
        framed = isinstance(before, Card) or isinstance(block, Card)
        if before is not None and not framed and not touches(before, block):
            drawn.append(Text())
        drawn.append(_draw_block(block))
        before = block
    return Group(*drawn)


def _draw_block(block: Block) -> RenderableType:
    match block:
        case Paragraph():
            return Text(block.text, _TONES[block.tone])
        case Items():
            marks = (f"{n}." if block.numbered else "•" for n in range(1, len(block.entries) + 1))
            return _hanging((mark, entry, "") for mark, entry in zip(marks, block.entries, strict=True))
        case Bars():
            return _BarChart(block)
        case Card():
            return _card(block)
        case Table():
            return _table(block)


def _hanging(lines: Iterable[tuple[str, str, str]]) -> RichTable:
    """Each line is a mark, the text that wraps beside it, and that text's style."""
    grid = RichTable.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    for mark, text, style in lines:
        grid.add_row(Text(mark, ACCENT), Text(text, style))
    return grid


def _card(card: Card) -> Panel:
    parts = (("▸", card.steps, "bold"), ("", card.notes, ""), ("!", card.cautions, CAUTION))
    body = _hanging((mark, line, style) for mark, lines, style in parts for line in lines)
    # The title sits inside the frame, where a narrow screen wraps it rather than cutting it.
    return Panel(Group(Text(card.title, f"bold {GOOD}"), body), border_style=GOOD)


def _table(table: Table) -> RichTable:
    headings = table.header or [""] * len(table.rows[0] if table.rows else ())
    columns = (Column(Text(heading, f"bold {MUTED}"), overflow="fold") for heading in headings)
    drawn = RichTable(*columns, box=None, show_header=bool(table.header), pad_edge=False)
    for row in table.rows:
        drawn.add_row(*map(Text, row))
    return drawn


@dataclass(frozen=True)
class _BarChart:
    """What hurt grows left from an axis, and what helped grows right."""

    chart: Bars

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        longest = max(2, min(_LONGEST_BAR, options.max_width // 5))
        drawn = [(bar, "■" * max(1, round(abs(bar.size) * longest))) for bar in self.chart.bars]
        axis = max((len(filled) for bar, filled in drawn if bar.size < 0), default=0)
        yield Text.assemble((f"◀ {self.chart.hurt}", BAD), "   ", (f"{self.chart.helped} ▶", GOOD))
        grid = RichTable.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
        for bar, filled in drawn:
            left, right = (filled, "") if bar.size < 0 else ("", filled)
            grid.add_row(
                Text.assemble((left.rjust(axis), BAD), ("│", MUTED), (right, GOOD)),
                Text.assemble(bar.label, " ", (bar.figure, MUTED)),
            )
        yield grid
