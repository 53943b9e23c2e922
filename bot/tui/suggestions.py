"""Suggested next questions, to click or to reach with Tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.message import Message
from textual.widgets import Button

_MOST = 5
_ROOM_AROUND_EACH = 3


class Suggestions(HorizontalGroup):
    DEFAULT_CSS = """
    Suggestions { height: 1; padding-left: 1; }
    Suggestions Button {
        min-width: 0; margin-right: 1; background: $panel; color: $secondary; text-style: underline;
        &:focus { text-style: bold reverse; }
    }
    """

    @dataclass
    class Chosen(Message):
        text: str

    def __init__(self) -> None:
        super().__init__()
        self._texts: Sequence[str] = ()

    def compose(self) -> ComposeResult:
        for _ in range(_MOST):
            button = Button(compact=True)
            button.display = False
            yield button

    def show(self, texts: Sequence[str]) -> None:
        """As many as fit on the line, and always the first."""
        self._texts = texts
        room = self.size.width
        for position, button in enumerate(self.query(Button)):
            text = texts[position] if position < len(texts) else ""
            room -= cell_len(text) + _ROOM_AROUND_EACH
            button.label = Content(text)
            button.styles.width = cell_len(text) + _ROOM_AROUND_EACH - 1
            button.display = bool(text) and (room >= 0 or position == 0)

    def on_resize(self) -> None:
        self.show(self._texts)

    def on_button_pressed(self, pressed: Button.Pressed) -> None:
        pressed.stop()
        self.post_message(self.Chosen(str(pressed.button.label)))
