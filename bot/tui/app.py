"""The applicant's chat. It paints first, and loads the product behind the first frame."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult

from bot.tui.chat_view import ChatView
from bot.tui.keys import KeyBar
from bot.tui.shell import Shell, TitleBar

if TYPE_CHECKING:
    from bot.dialogue.conversation import Conversation


class ChatApp(Shell):
    HELP_TEMPLATE = "screen/help.j2"

    def __init__(self, start: Callable[[], "Conversation"]) -> None:
        super().__init__()
        self._start_conversation = start
        self.chat = ChatView()

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield self.chat
        yield KeyBar()

    def on_mount(self) -> None:
        self.chat.open(self._start_conversation)
        self.chat.prepare()

    def switch_language(self, code: str) -> None:
        self.chat.set_language(code)

    def on_chat_view_changed(self, changed: ChatView.Changed) -> None:
        self.speak_as(changed.snapshot.narrator)
        if changed.snapshot.finished:
            farewell = changed.snapshot.bubbles[-1].blocks
            self.exit(message=Text("\n".join(block.text for block in farewell)))

    def on_chat_view_failed(self, failed: ChatView.Failed) -> None:
        if self.chat.snapshot is None:
            self.exit(failed.error)
        else:
            self.notify(str(failed.error), severity="error", markup=False)


def run_chat(product_folder: Path | None, language: str, *, resume: Path | None = None) -> None:
    def start() -> "Conversation":
        from bot.dialogue.opening import open_conversation

        return open_conversation(product_folder, language, resume)

    ChatApp(start).run_or_raise()
