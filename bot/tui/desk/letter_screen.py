"""Choosing a letter's language, format and form, and writing it."""

import asyncio
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from bot.desk.session import Session
from bot.errors import KyunError
from bot.languages import language, languages
from bot.letters.letter import FORMS
from bot.tui.theme import ACCENT, BAD, MUTED


class LetterScreen(ModalScreen[str]):
    """Ends with the path of the letter, if one was written."""

    DEFAULT_CSS = """
    LetterScreen { align: center middle; }
    LetterScreen > Vertical {
        width: 68; max-width: 100%; height: auto; border: round $accent; padding: 1 2; background: $surface;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel"),
        Binding("enter", "write"),
        Binding("up,shift+tab", "move(-1)"),
        Binding("down,tab", "move(1)"),
        Binding("left", "choose(-1)"),
        Binding("right,space", "choose(1)"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._say = session, session.narrator.say
        self._choices = {
            "language": list(languages()),
            "format": ["pdf", "html", "text"],
            "form": list(FORMS),
        }
        self._chosen = {"language": session.letter_language, "format": "pdf", "form": "india"}
        self._current = 0
        self._is_writing = False
        self._grid, self._outcome = Static(), Static()

    def compose(self) -> ComposeResult:
        box = Vertical(self._grid, self._outcome)
        box.border_title = Content(self._say("desk.letter.title"))
        box.border_subtitle = Content(self._say("desk.letter.keys"))
        yield box

    def on_mount(self) -> None:
        self._draw()

    def action_move(self, step: int) -> None:
        self._current = (self._current + step) % len(self._choices)
        self._draw()

    def action_choose(self, step: int) -> None:
        name, choices = list(self._choices.items())[self._current]
        self._chosen[name] = choices[(choices.index(self._chosen[name]) + step) % len(choices)]
        self._draw()

    def action_cancel(self) -> None:
        if not self._is_writing:
            self.dismiss()

    def action_write(self) -> None:
        if not self._is_writing:
            self._is_writing = True
            self._outcome.update(Text(f"\n{self._say('desk.letter.writing')}", MUTED))
            self.run_worker(self._write(dict(self._chosen)), name="letter")

    async def _write(self, chosen: dict[str, str]) -> None:
        try:
            path = await asyncio.to_thread(self._session.write_letter, **chosen)
        except (KyunError, OSError) as error:
            self._is_writing = False
            self._outcome.update(Text(f"\n{self._say('desk.letter.failed', cause=error)}", f"bold {BAD}"))
        else:
            self.dismiss(path)

    def _draw(self) -> None:
        grid = Table.grid(padding=(0, 2))
        for at, (name, choices) in enumerate(self._choices.items()):
            label = self._say(f"desk.letter.{name}")
            grid.add_row(
                Text(f"▸ {label}", f"bold {ACCENT}") if at == self._current else Text(f"  {label}"),
                Text("  ").join(self._choice(name, choice) for choice in choices),
            )
        self._grid.update(grid)

    def _choice(self, name: str, choice: str) -> Text:
        words = language(choice).name if name == "language" else self._say(f"desk.letter.{name}.{choice}")
        return Text(f"(●) {words}", "bold") if choice == self._chosen[name] else Text(f"( ) {words}", MUTED)
