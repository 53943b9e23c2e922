"""What the screen shows of a conversation, copied out so that drawing never races the engine."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.align import Align
from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from bot.dialogue.conversation import Conversation
from bot.narrate.blocks import Blocks, Paragraph
from bot.narrate.narrator import Narrator
from bot.narrate.safe import printable
from bot.tui.details import Details, details_of
from bot.tui.drawing import draw
from bot.tui.theme import ACCENT, FRAME, READER
from bot.understand.secrets import redact


@dataclass(frozen=True, eq=False)
class Bubble:
    speaker: str
    blocks: Blocks
    from_reader: bool = False
    asks: bool = False  # It ends with a question of the form.

    def drawn(self) -> RenderableType:
        body = draw(self.blocks)
        if self.from_reader:
            title = Text(self.speaker, f"bold {READER}")
            return Align.right(Panel.fit(body, title=title, title_align="right", border_style=READER))
        return Panel(body, title=Text(self.speaker, f"bold {ACCENT}"), title_align="left", border_style=FRAME)


@dataclass(frozen=True)
class Snapshot:
    narrator: Narrator
    bubbles: tuple[Bubble, ...]
    turns: int
    details: Details
    suggestions: tuple[str, ...]
    finished: bool

    def typed(self, text: str) -> Bubble:
        """The reader's line, to show before it is answered."""
        return _reader_bubble(self.narrator, redact(printable(text)))


def snapshot(conversation: Conversation, earlier: Snapshot | None) -> Snapshot:
    """Only new turns are narrated, unless the language has changed."""
    narrator = conversation.narrator
    kept = earlier if earlier and earlier.narrator.language == narrator.language else None
    return Snapshot(
        narrator=narrator,
        bubbles=(*(kept.bubbles if kept else ()), *_bubbles(conversation, start=kept.turns if kept else 0)),
        turns=len(conversation.turns),
        details=details_of(conversation),
        suggestions=conversation.suggestions(),
        finished=conversation.finished,
    )


def _bubbles(conversation: Conversation, *, start: int) -> Iterator[Bubble]:
    for turn in conversation.turns[start:]:
        if turn.message is not None:
            yield _reader_bubble(conversation.narrator, turn.message)
        asks = conversation.stage != "decided"
        yield Bubble(conversation.narrator.say("screen.bot"), conversation.blocks(turn), asks=asks)


def _reader_bubble(narrator: Narrator, message: str) -> Bubble:
    return Bubble(narrator.say("screen.you"), (Paragraph(message),), from_reader=True)
