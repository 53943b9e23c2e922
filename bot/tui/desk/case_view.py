"""One open case. Each has a view of its own, so nothing is left over for the next."""

from typing import Literal, get_args

from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.style import Style
from textual.widgets import Input, Static

from bot.desk.desk import Desk
from bot.desk.panels import Panels
from bot.desk.session import Session
from bot.narrate.narrator import Narrator
from bot.narrate.safe import printable
from bot.tui.chat_view import ChatView
from bot.tui.desk.case_list import decision_words
from bot.tui.desk.letter_screen import LetterScreen
from bot.tui.drawing import draw
from bot.tui.theme import BAD, CAUTION, MUTED

Tab = Literal["script", "reasons", "technical", "chat"]
TAB_KEYS: dict[Tab, str] = {tab: f"f{number}" for number, tab in enumerate(get_args(Tab), 4)}

_WIDE = 130  # From this width, the three panels are on show together.
_MOST_ROWS_NAMED = 8


class _Pane(VerticalScroll, can_focus=False):
    def __init__(self, id: str) -> None:
        self.body = Static()
        super().__init__(self.body, id=id)


class CaseView(Vertical):
    DEFAULT_CSS = """
    CaseView { height: 1fr; }
    CaseView > Static { height: auto; padding: 0 1; }
    CaseView #tabs { background: $surface; link-style: none; }
    CaseView #panes, CaseView ChatView { height: 1fr; }
    CaseView _Pane { height: 1fr; padding: 0 1; scrollbar-size-vertical: 1; border-top: blank; }
    CaseView.wide _Pane { border: round $border-blurred; border-title-color: $accent; }
    CaseView.wide _Pane.current { border: double $accent; }
    CaseView.wide #script { height: auto; max-height: 60%; }
    """

    def __init__(self, desk: Desk, index: int, narrator: Narrator) -> None:
        super().__init__()
        self.index, self.chat = index, ChatView()
        self.session: Session | None = None
        self.tab: Tab = "script"
        self._desk, self._narrator = desk, narrator
        self._drawn: Panels | None = None
        self._panes = {tab: _Pane(tab) for tab in ("script", "reasons", "technical")}
        self._side = Vertical(self._panes["script"], self._panes["technical"])
        self._header, self._tabs, self._receipt = Static(), Static(id="tabs"), Static()

    def compose(self) -> ComposeResult:
        yield self._header
        if self.is_readable:
            yield self._tabs
            yield Horizontal(self._side, self._panes["reasons"], id="panes")
            yield self.chat
            yield self._receipt

    @property
    def is_readable(self) -> bool:
        return self.index not in self._desk.cases.applicants.errors

    def on_mount(self) -> None:
        self.speak(self._narrator)
        if self.is_readable:
            self.chat.open(self._start, focus=False)

    def on_resize(self) -> None:
        self.turn_to(self.tab)

    def turn_to(self, tab: Tab) -> None:
        if not self.is_readable:
            return
        self.tab, wide = tab, self.size.width >= _WIDE
        self.set_class(wide, "wide")
        self.chat.display = tab == "chat"
        self.query_one("#panes").display = tab != "chat"
        self._side.display = wide or tab != "reasons"
        for name, pane in self._panes.items():
            pane.display = wide or name == tab
            pane.set_class(name == tab, "current")
            pane.border_title = Content(self._narrator.say(f"desk.tab.{name}")) if wide else None
        self._tabs.update(Content(" ").join(map(self._tab_label, TAB_KEYS)))

    def focus_chat(self) -> None:
        self.screen.set_focus(self.chat.query_one(Input))

    def scroll_by(self, lines: int) -> None:
        if self.tab in self._panes:
            self._panes[self.tab].scroll_relative(y=lines, animate=False, immediate=True)

    def speak(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._header.update(Group(*self._header_lines()))
        self.turn_to(self.tab)

    def offer_letter(self) -> None:
        if self.session and self.session.withheld:
            refusal = self._narrator.say("desk.letter.refused")
            self.notify(
                self._narrator.say("desk.letter.failed", cause=refusal), severity="warning", markup=False
            )
        elif self.session:
            self.app.push_screen(LetterScreen(self.session), self._show_receipt)

    def _show_receipt(self, letter: str | None = None) -> None:
        assert self.session
        receipt, say = self.session.receipt, self._narrator.say
        if receipt.missed:
            line = Text(say("desk.not_recorded", count=receipt.missed, cause=receipt.cause), f"bold {BAD}")
        else:
            line = Text(say("desk.recorded", number=str(receipt.latest)), MUTED)
        self._receipt.update(
            Group(Text(say("chat.saved.letter", path=letter), "bold"), line) if letter else line
        )

    def on_chat_view_changed(self, changed: ChatView.Changed) -> None:
        assert self.session
        self.speak(changed.snapshot.narrator)
        self._show_receipt()
        if (panels := self.session.panels) is not self._drawn:
            self._drawn = panels
            for name, pane in self._panes.items():
                pane.body.update(draw(getattr(panels, name)))

    def _start(self) -> Session:
        self.session = self._desk.session(self.index, self._narrator.language.code)
        return self.session

    def _tab_label(self, tab: Tab) -> Content:
        key, words = TAB_KEYS[tab], self._narrator.say(f"desk.tab.{tab}")
        label = Content.assemble((f" {key.title()} ", "bold $accent"), f"{words} ")
        label = Content.styled(label.plain, "bold reverse $accent") if tab == self.tab else label
        return label.stylize(Style.from_meta({"@click": f"app.tab({tab!r})"}))

    def _header_lines(self) -> list[Text]:
        cases, say = self._desk.cases, self._narrator.say
        case = cases[self.index]
        parts = [Text(printable(words), "bold") for words in (case.id, case.name) if words]
        parts.append(Text(say("desk.row", number=str(case.row)), MUTED))
        warnings = []
        if rows := cases.rows_sharing_id(self.index):
            named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED])) + "…" * (len(rows) > _MOST_ROWS_NAMED)
            warnings.append(say("desk.duplicate", count=len(rows), rows=named))
        if case.error:
            warnings += [printable(case.error), say("desk.unreadable")]
        else:
            approved, on_file = cases.states["approved"][self.index], case.approved_on_file is not None
            parts.append(decision_words(self._narrator, approved=approved, on_file=on_file))
            if not on_file:
                parts.append(Text(self._not_on_file(), MUTED))
            if cases.states["unreproduced"][self.index]:
                warnings.append(say(f"desk.unreproduced.{'approved' if approved else 'denied'}"))
        return [Text(" · ").join(parts), *(Text(f"! {warning}", f"bold {CAUTION}") for warning in warnings)]

    def _not_on_file(self) -> str:
        """So that the model's decision is not taken for the lender's, which may be "pending"."""
        words = self._desk.cases.applicants.decisions[self.index]
        return (
            self._narrator.say("desk.by_model.beside", words=words)
            if words
            else self._narrator.say("desk.by_model")
        )
