"""What the chat and the desk have in common: the look, the title bar, and the keys for help and language."""

from typing import TYPE_CHECKING, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from bot.errors import KyunError
from bot.languages import languages
from bot.tui.keys import KeyBar
from bot.tui.theme import THEME

if TYPE_CHECKING:
    from bot.narrate.narrator import Narrator


class TitleBar(Static):
    DEFAULT_CSS = """
    TitleBar {
        dock: top; height: 1; padding: 0 1; background: $panel;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    def __init__(self) -> None:
        super().__init__(Content.styled(Shell.TITLE, "bold $accent"))

    def show(self, narrator: "Narrator") -> None:
        spec = narrator.spec
        parts = (
            Content.styled(Shell.TITLE, "bold $accent"),
            Content.styled(narrator.say(f"screen.standing.{spec.standing}"), "bold"),
            Content(narrator.translated(spec.title)),
            Content(narrator.language.name),
        )
        self.update(Content(" · ").join(part for part in parts if part))


class Shell(App[KyunError | OSError]):
    """An app that ends with the error that stopped it, if any, for the command to report."""

    TITLE: str = "Kyun"
    ENABLE_COMMAND_PALETTE = False
    HELP_TEMPLATE: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", "screen.key.help"),
        Binding("f2", "next_language", "screen.key.language"),
        Binding("ctrl+l", "next_language", show=False),
        Binding("ctrl+q", "quit", "screen.key.quit", priority=True),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.narrator: Narrator | None = None

    def speak_as(self, narrator: "Narrator") -> None:
        """Put the title and the keys in the narrator's language."""
        if self.narrator is None or self.narrator.language != narrator.language:
            self.query_one(TitleBar).show(narrator)
            self.query_one(KeyBar).show(narrator)
        self.narrator = narrator

    def switch_language(self, code: str) -> None:
        raise NotImplementedError

    def action_next_language(self) -> None:
        if self.narrator:
            codes = [language.code for language in languages().values() if language.chat]
            self.switch_language(codes[(codes.index(self.narrator.language.code) + 1) % len(codes)])

    def action_help(self) -> None:
        from bot.tui.help import HelpScreen

        if self.narrator:
            self.push_screen(HelpScreen(self.HELP_TEMPLATE, self.narrator, self.screen))

    def run_or_raise(self) -> None:
        if error := self.run():
            raise error
        if self.return_code:
            raise SystemExit(self.return_code)
