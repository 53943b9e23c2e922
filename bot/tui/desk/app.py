"""The desk: a search box over either the list of cases or one open case. It paints before it loads."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input, LoadingIndicator

from bot.errors import KyunError
from bot.tui.chat_view import ChatView
from bot.tui.keys import KeyBar
from bot.tui.line_input import LineInput
from bot.tui.shell import Shell, TitleBar

if TYPE_CHECKING:
    from bot.desk.desk import Desk
    from bot.narrate.narrator import Narrator
    from bot.tui.desk.case_list import CaseList
    from bot.tui.desk.case_view import CaseView, Tab
    from bot.tui.desk.finder import Finder


class SearchBox(LineInput):
    DEFAULT_CSS = """
    SearchBox { border: round $border-blurred; background: $background; padding: 0 1; }
    SearchBox:focus { border: round $accent; background-tint: transparent; }
    SearchBox.slim, SearchBox.slim:focus {
        height: 1; border: none; border-left: outer $accent; padding: 0; background: $surface;
    }
    """

    def clear(self) -> None:
        """After Enter the search stays, to go back to, and the next one is typed over it."""
        self.select_all()


class DeskApp(Shell):
    CSS = "LoadingIndicator { height: 1fr; }"
    HELP_TEMPLATE = "desk/help.j2"
    BINDINGS: ClassVar[list[BindingType]] = [
        # Keys that move the focus come first, or letters typed just after would land in the wrong box.
        Binding("f4", "tab('script')", priority=True),
        Binding("f5", "tab('reasons')", priority=True),
        Binding("f6", "tab('technical')", priority=True),
        Binding("f7", "tab('chat')", priority=True),
        Binding("f8", "letter", "desk.key.letter"),
        Binding("escape", "back", "desk.key.list", key_display="Esc", priority=True),
        Binding("up", "move(-1)", "desk.key.move", key_display="↑ ↓ PgUp PgDn", show=False),
        Binding("down", "move(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
    ]

    def __init__(self, start: Callable[[], "Desk"], language: str) -> None:
        super().__init__()
        self._open_desk, self._language = start, language
        self._desk: Desk
        self.search = SearchBox()
        self.finder: Finder | None = None
        self.case: CaseView | None = None
        self._entered: str | None = None  # What Enter was pressed on while the file was still loading.

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield self.search
        yield LoadingIndicator()
        yield KeyBar()

    def on_mount(self) -> None:
        self.search.focus()
        self.run_worker(self._load(), name="load")

    async def _load(self) -> None:
        try:
            self._desk, narrator = await asyncio.to_thread(self._prepare)
        except (KyunError, OSError) as error:
            self.exit(error)
            return
        from bot.tui.desk.finder import Finder

        await self._main.query(LoadingIndicator).remove()
        await self._main.mount(finder := Finder(self._desk, narrator))
        self.finder = finder
        self.speak_as(narrator)
        finder.search(self.search.value, then_open=self.search.value == self._entered)

    def _prepare(self) -> tuple["Desk", "Narrator"]:
        desk = self._open_desk()
        return desk, desk.narrator(self._language)

    @property
    def _main(self) -> Screen[object]:
        return self.screen_stack[0]

    def speak_as(self, narrator: "Narrator") -> None:
        super().speak_as(narrator)
        self.search.placeholder = narrator.say("desk.search")

    def switch_language(self, code: str) -> None:
        """An open case's language is its customer's, and ends with it."""
        if self.case and self.case.is_readable:
            self.case.chat.set_language(code)
        elif self.finder:
            self.finder.speak(self._desk.narrator(code))
            self.speak_as(self.finder.narrator)
            if self.case:
                self.case.speak(self.finder.narrator)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("tab", "back") and self.screen is not self._main:
            return False
        if action in ("tab", "letter"):
            return self.case is not None and self.case.is_readable
        return action != "back" or self.case is not None or bool(self.search.value)

    async def on_input_changed(self, changed: Input.Changed) -> None:
        if changed.input is self.search and self.finder:
            await self._close_case()
            self.finder.search(changed.value)

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        self._entered = submitted.value
        if self.finder and not self.case:
            self.finder.search(submitted.value, then_open=True)

    async def on_case_list_chosen(self, chosen: "CaseList.Chosen") -> None:
        from bot.tui.desk.case_view import CaseView

        assert self.finder
        await self._close_case()
        self.case = CaseView(self._desk, chosen.index, self.finder.narrator)
        self.finder.display = False
        self.search.add_class("slim").select_all()
        await self._main.mount(self.case)
        self.refresh_bindings()

    async def on_chat_view_changed(self, changed: ChatView.Changed) -> None:
        if self.case and self.case.chat.snapshot is changed.snapshot:
            self.speak_as(changed.snapshot.narrator)
            if changed.snapshot.finished:
                await self.action_back()

    def on_chat_view_failed(self, failed: ChatView.Failed) -> None:
        self.notify(str(failed.error), severity="error", markup=False, timeout=20)

    def action_tab(self, tab: "Tab") -> None:
        assert self.case
        self.case.turn_to(tab)
        if tab == "chat":
            self.case.focus_chat()
        else:
            self.set_focus(self.search)

    def action_move(self, lines: int) -> None:
        if self.case:
            self.case.scroll_by(lines)
        elif self.finder:
            self.finder.cases.move(lines)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height // 2))

    async def action_back(self) -> None:
        if self.case and self.finder:
            await self._close_case()
            self.finder.search(self.search.value)
        else:
            self.search.value = ""

    def action_letter(self) -> None:
        if self.case:
            self.case.offer_letter()

    async def _close_case(self) -> None:
        if self.case and self.finder:
            closed, self.case = self.case, None
            self.set_focus(self.search)
            await closed.remove()
            self.finder.display = True
            self.search.remove_class("slim")
            self.speak_as(self.finder.narrator)
            self.refresh_bindings()


def run_desk(cases: Path, *, product_folder: Path | None, language: str, record_file: Path | None) -> None:
    def start() -> "Desk":
        from bot.desk.desk import Desk
        from bot.desk.record import Record

        return Desk.open(cases, product_folder=product_folder, record=Record(record_file))

    DeskApp(start, language).run_or_raise()
