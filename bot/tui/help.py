"""The help page."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from bot.narrate.narrator import Narrator
from bot.tui.drawing import draw
from bot.tui.keys import described_keys, key_name


class HelpScreen(ModalScreen[None]):
    """A template, given the keys that are live on the screen beneath."""

    DEFAULT_CSS = """
    HelpScreen { align: center middle; }
    HelpScreen > VerticalScroll {
        width: 76; max-width: 100%; height: auto; max-height: 100%;
        border: round $accent; padding: 0 1; background: $surface; scrollbar-size-vertical: 1;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,enter,q", "dismiss")]

    def __init__(self, template: str, narrator: Narrator, beneath: Screen[Any]) -> None:
        super().__init__()
        keys = [(key_name(binding), meaning) for binding, meaning in described_keys(beneath, narrator)]
        self._blocks = narrator.blocks(template, keys=keys)
        self._narrator = narrator

    def compose(self) -> ComposeResult:
        with VerticalScroll() as page:
            page.border_title = Content(self._narrator.say("screen.key.help"))
            page.border_subtitle = Content(self._narrator.say("screen.help.close"))
            yield Static(draw(self._blocks))

    def on_click(self) -> None:
        self.dismiss()
