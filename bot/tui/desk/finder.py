"""What the search box selects: the list, with its count and commonest reasons."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static
from textual.worker import get_current_worker

from bot.desk.desk import Desk
from bot.desk.tally import Tally
from bot.narrate.narrator import Narrator
from bot.tui.desk.case_list import CaseList
from bot.tui.drawing import draw


class Finder(Vertical):
    DEFAULT_CSS = """
    Finder { height: 1fr; }
    Finder > Static { height: auto; max-height: 50%; padding: 0 1; border-top: solid $border-blurred; }
    """

    def __init__(self, desk: Desk, narrator: Narrator) -> None:
        super().__init__()
        self._desk, self.narrator = desk, narrator
        self._text = ""
        self._selection = desk.search(self._text)
        self._tally: Tally | None = None
        # One thread, so a search that the next key has made stale is dropped before it starts.
        self._thread = ThreadPoolExecutor(1)
        self.cases = CaseList(desk.cases, narrator, self._selection.indices)
        self._summary = Static()

    def compose(self) -> ComposeResult:
        yield self.cases
        yield self._summary

    def on_mount(self) -> None:
        self._summarise()

    def on_unmount(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def speak(self, narrator: Narrator) -> None:
        self.narrator = self.cases.narrator = narrator
        self.cases.refresh()
        self._summarise()

    @work(exclusive=True)
    async def search(self, text: str, *, then_open: bool = False) -> None:
        """With `then_open`, the case that opens is the one for this text, however fast it was typed."""
        loop, worker = asyncio.get_running_loop(), get_current_worker()
        if text != self._text:
            self._selection = await loop.run_in_executor(self._thread, self._desk.search, text)
            self._text, self._tally = text, None
            self.cases.show(self._selection.indices)
            self._summarise()
        if then_open and self.cases.highlighted is not None:
            self.post_message(CaseList.Chosen(self.cases.highlighted))
        elif self._selection.wants_reasons and not self._tally:
            indices = self._selection.indices
            self._tally = await loop.run_in_executor(
                self._thread,
                lambda: self._desk.tallier.tally(indices, is_wanted=lambda: not worker.is_cancelled),
            )
            self._summarise()

    def _summarise(self) -> None:
        self._summary.update(draw(self._desk.summary(self.narrator, self._selection, self._tally)))
