"""The scrolling conversation, as labelled bubbles."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

if TYPE_CHECKING:
    from bot.tui.snapshot import Bubble

# The latest bubbles are drawn, and more as the reader scrolls up, so a long chat is as quick as a short one.
_DRAWN_AT_ONCE = 40


class Transcript(ScrollView, can_focus=False):
    DEFAULT_CSS = """
    Transcript {
        overflow: hidden scroll;
        scrollbar-size-vertical: 1;
        background: $background;
        border-bottom: blank;
        border-subtitle-align: center;
        border-subtitle-color: $accent;
        border-subtitle-style: bold;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.more_below = ""  # Shown under the last visible line when the reply goes on.
        self._bubbles: Sequence[Bubble] = ()
        self._first = 0
        self._drawn: dict[Bubble, list[Strip]] = {}
        self._drawn_width = 0
        self._lines: list[Strip] = []

    def show(self, bubbles: Sequence["Bubble"], *, follow: bool) -> None:
        """With `follow`, go to the last bubble."""
        self._bubbles = bubbles
        if follow or self._first >= len(bubbles):
            self._first = max(0, len(bubbles) - _DRAWN_AT_ONCE)
        self._lay_out()
        if follow:
            self._go_to_last_bubble()

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._drawn_width:
            self.show(self._bubbles, follow=True)
        self._hint_at_more()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value == 0 and self._first:
            self.call_next(self._draw_earlier)
        self._hint_at_more()

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        line = self._lines[y] if y < len(self._lines) else Strip([])
        return line.adjust_cell_length(self.size.width, self.rich_style).apply_style(self.rich_style)

    def _lay_out(self) -> None:
        width = self.scrollable_content_region.width
        kept = self._drawn if width == self._drawn_width else {}
        self._drawn_width = width
        shown = self._bubbles[self._first :] if width else ()
        self._drawn = {bubble: kept.get(bubble) or self._strips(bubble.drawn()) for bubble in shown}
        self._lines = [line for lines in self._drawn.values() for line in lines]
        self.virtual_size = Size(width, len(self._lines))
        self._hint_at_more()
        self.refresh()

    def _strips(self, drawn: RenderableType) -> list[Strip]:
        console = self.app.console
        return Strip.from_lines(console.render_lines(drawn, console.options.update_width(self._drawn_width)))

    def _go_to_last_bubble(self) -> None:
        """A tall one is read from its start, unless it ends in a question that must be seen."""
        last = self._bubbles[-1] if self._drawn else None
        start = len(self._lines) - (len(self._drawn[last]) if last and not last.asks else 0)
        self.scroll_to(y=start, animate=False, immediate=True, force=True)

    def _draw_earlier(self) -> None:
        height = len(self._lines)
        self._first = max(0, self._first - _DRAWN_AT_ONCE)
        self._lay_out()
        self.scroll_to(y=len(self._lines) - height, animate=False, immediate=True, force=True)

    def _hint_at_more(self) -> None:
        self.border_subtitle = f"▼ {self.more_below}" if self.scroll_y < self.max_scroll_y else ""
