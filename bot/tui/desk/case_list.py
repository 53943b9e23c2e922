"""The cases that a search selects. Only the lines in sight are drawn, so any number is as quick as a few."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from bot.arrays import Ints
from bot.desk.cases import Cases
from bot.narrate.narrator import Narrator
from bot.narrate.safe import printable
from bot.tui.theme import ACCENT, BAD, CAUTION, GOOD, MUTED

_WIDEST_ID, _WIDEST_NAME = 36, 40
_ROOM_FOR_DECISION = 32


def decision_words(narrator: Narrator, *, approved: bool, on_file: bool) -> Text:
    """A decision on file is a fact, where the model's may be only an estimate."""
    estimate = ".estimate" if narrator.spec.standing == "estimate" and not on_file else ""
    if approved:
        return Text(f"✓ {narrator.say(f'screen.approved{estimate}')}", GOOD)
    return Text(f"✗ {narrator.say(f'screen.denied{estimate}')}", BAD)


class CaseList(ScrollView, can_focus=False):
    DEFAULT_CSS = """
    CaseList { height: 1fr; overflow: hidden auto; scrollbar-size-vertical: 1; background: $background; }
    """

    @dataclass
    class Chosen(Message):
        index: int

    def __init__(self, cases: Cases, narrator: Narrator, indices: Ints) -> None:
        super().__init__()
        self.narrator = narrator
        self._cases = cases
        self._longest_id = cell_len(max(filter(None, cases.applicants.ids), key=len, default=""))
        self._has_names = any(cases.applicants.names)
        self.show(indices)

    def show(self, indices: Ints) -> None:
        self._indices, self._cursor = indices, 0
        self.virtual_size = Size(0, len(indices) + 1)
        self.scroll_y = self.scroll_target_y = 0
        self.refresh()

    @property
    def highlighted(self) -> int | None:
        return int(self._indices[self._cursor]) if len(self._indices) else None

    def move(self, lines: int) -> None:
        self._cursor = max(0, min(self._cursor + lines, len(self._indices) - 1))
        top = min(max(self.scroll_y, self._cursor - self.size.height + 2), self._cursor)
        self.scroll_to(y=top, animate=False, immediate=True)
        self.refresh()

    def on_click(self, click: events.Click) -> None:
        place = self.scroll_offset.y + click.y - 1
        if click.y and place < len(self._indices):
            self._cursor = place
            self.post_message(self.Chosen(int(self._indices[place])))

    def render_line(self, y: int) -> Strip:
        place = self.scroll_offset.y + y - 1
        if y == 0:
            columns = ("row", "id", "name", "score", "decision")
            line = self._line(" ", [Text(self.narrator.say(f"desk.column.{name}")) for name in columns])
            line.stylize(f"bold {MUTED}")
        elif place < len(self._indices):
            line = self._line("▸" if place == self._cursor else " ", self._cells(int(self._indices[place])))
            line.stylize("bold reverse" if place == self._cursor else "", 0, line.plain.rfind("\xa0"))
        else:
            line = Text()
        strip = Strip(line.render(self.app.console))
        return strip.adjust_cell_length(self.size.width, self.rich_style).apply_style(self.rich_style)

    def _cells(self, index: int) -> list[Text]:
        cases, narrator = self._cases, self.narrator
        file, states = cases.applicants, cases.states
        score, decision = "", Text()
        if not states["unreadable"][index]:
            score = narrator.out_of_100(cases.probabilities[index], against=[narrator.spec.threshold])
            on_file = file.approvals[index] is not None
            decision.append(decision_words(narrator, approved=states["approved"][index], on_file=on_file))
            decision.append(" ")
        for state in ("unreadable", "unreproduced", "duplicate"):
            if states[state][index]:
                decision.append(f"! {narrator.say(f'desk.filter.{state}')} ", CAUTION)
        id, name = (printable(words[index] or "") for words in (file.ids, file.names))
        return [Text.assemble((str(file.numbers[index]), MUTED)), Text(id), Text(name), Text(score), decision]

    def _line(self, mark: str, cells: Sequence[Text]) -> Text:
        """The name gives way on a narrow screen, since the ID is what tells two people apart."""
        row_width = max(3, len(str(self._cases.applicants.numbers[-1])))
        id_width = self._longest_id and min(max(2, self._longest_id), _WIDEST_ID)
        spare = self.size.width - row_width - id_width - _ROOM_FOR_DECISION - 14
        name_width = self._has_names and max(10, min(spare, _WIDEST_NAME))
        line = Text.assemble((mark, ACCENT))
        for cell, width in zip(cells, (row_width, id_width, name_width, 5), strict=False):
            if width:
                cell.truncate(width, overflow="ellipsis", pad=True)
                line.append(cell).append("  ")
        return line[:-1].append("\xa0").append(cells[-1])
