"""One conversation on screen. The engine runs in a worker, one request at a time and in order."""

import asyncio
import gc
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static

from bot.errors import KyunError
from bot.tui.line_input import LineInput
from bot.tui.suggestions import Suggestions
from bot.tui.transcript import Transcript

if TYPE_CHECKING:
    from bot.dialogue.conversation import Conversation
    from bot.tui.snapshot import Snapshot

_NARROWEST_WITH_PANEL = 76


@dataclass(frozen=True)
class _Request:
    run: Callable[[], object]
    typed: str | None = None


class ChatView(Vertical):
    DEFAULT_CSS = """
    ChatView Transcript { width: 1fr; }
    ChatView #panel {
        width: 32%; min-width: 29; max-width: 44; height: auto; max-height: 100%;
        border: round $border-blurred; border-title-color: $accent; border-title-style: bold;
        scrollbar-size-vertical: 1;
    }
    ChatView.narrow #panel { width: 100%; max-width: 100%; min-width: 0; }
    ChatView Input { border: round $border-blurred; background: $background; padding: 0 1; }
    ChatView Input:focus { border: round $accent; background-tint: transparent; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f3", "toggle_panel", "screen.key.details"),
        Binding(
            "pageup", "page(-1)", "screen.key.scroll", key_display="PgUp/PgDn", priority=True, show=False
        ),
        Binding("pagedown", "page(1)", show=False, priority=True),
        Binding("up", "line(-1)", show=False),
        Binding("down", "line(1)", show=False),
        Binding("tab", "app.focus_next", "screen.key.suggestions"),
    ]

    @dataclass
    class Changed(Message):
        snapshot: "Snapshot"

    @dataclass
    class Failed(Message):
        error: KyunError | OSError

    def __init__(self) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self._conversation: Conversation
        self._waiting: deque[_Request] = deque()
        self._panel_toggled = False
        self._transcript = Transcript()
        self._details = Static()
        self._panel = VerticalScroll(self._details, id="panel", can_focus=False)
        self._suggestions = Suggestions()
        self._input = LineInput()

    def compose(self) -> ComposeResult:
        yield Horizontal(self._transcript, self._panel)
        yield self._suggestions
        yield self._input

    def open(self, start: Callable[[], "Conversation"], *, focus: bool = True) -> None:
        """Show the conversation that `start` makes, in place of any other. `start` runs in the worker."""

        def begin() -> None:
            self._conversation = start()

        self._request(_Request(begin))
        if focus:
            self._input.focus()

    def prepare(self) -> None:
        def get_ready() -> None:
            self._conversation.prepare()
            # What is loaded by now stays for good, and a collector that walked it all would stall a reply.
            gc.freeze()

        self._request(_Request(get_ready))

    def send(self, text: str) -> None:
        self._request(_Request(lambda: self._conversation.say(text), typed=text))
        self._show_bubbles(follow=True)

    def set_language(self, code: str) -> None:
        self._request(_Request(lambda: self._conversation.set_language(code)))

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        submitted.stop()
        if text := submitted.value.strip():
            self.send(text)

    def on_suggestions_chosen(self, chosen: Suggestions.Chosen) -> None:
        self._input.focus()
        self.send(chosen.text)

    def on_resize(self) -> None:
        narrow = self.size.width < _NARROWEST_WITH_PANEL
        self.set_class(narrow, "narrow")
        # A narrow screen has room for one or the other, and starts with the conversation.
        self._panel.display = narrow == self._panel_toggled
        self._transcript.display = not (narrow and self._panel_toggled)

    def action_toggle_panel(self) -> None:
        self._panel_toggled = not self._panel_toggled
        self.on_resize()

    def action_page(self, direction: int) -> None:
        self.action_line(direction * max(1, self._transcript.size.height - 2))

    def action_line(self, lines: int) -> None:
        self._transcript.scroll_relative(y=lines, animate=False, immediate=True)

    def _request(self, request: _Request) -> None:
        self._waiting.append(request)
        if len(self._waiting) == 1:
            self.run_worker(self._serve(), name="conversation")

    async def _serve(self) -> None:
        while self._waiting:
            reading_at = self._transcript.scroll_y
            try:
                self.snapshot = await asyncio.to_thread(self._answer, self._waiting[0])
            except (KyunError, OSError) as error:
                self._waiting.clear()
                self.post_message(self.Failed(error))
            else:
                self._waiting.popleft()
                # Someone who has scrolled away meanwhile is left where they are.
                self._show(self.snapshot, follow=self._transcript.scroll_y >= reading_at)

    def _answer(self, request: _Request) -> "Snapshot":
        from bot.tui.snapshot import snapshot

        request.run()
        return snapshot(self._conversation, self.snapshot if request.typed is not None else None)

    def _show(self, snapshot: "Snapshot", *, follow: bool) -> None:
        say = snapshot.narrator.say
        self._transcript.more_below = say("screen.more_below")
        self._input.placeholder = say("screen.placeholder")
        self._panel.border_title = Content(say("screen.details"))
        self._details.update(snapshot.details)
        self._panel.scroll_to(
            y=max(0, (snapshot.details.asking or 0) - self._panel.size.height + 4), animate=False
        )
        self._suggestions.show(snapshot.suggestions)
        self._show_bubbles(follow=follow)
        self.post_message(self.Changed(snapshot))

    def _show_bubbles(self, *, follow: bool) -> None:
        if self.snapshot:
            unanswered = [self.snapshot.typed(request.typed) for request in self._waiting if request.typed]
            self._transcript.show([*self.snapshot.bubbles, *unanswered], follow=follow)
