"""The side panel's contents: progress, the details so far, and what is being supposed or held fixed."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from bot.dialogue.conversation import Conversation
from bot.tui.theme import ACCENT, BAD, FRAME, GOOD, MUTED


@dataclass(frozen=True)
class Line:
    label: str
    value: str = ""
    style: str = ""


@dataclass(frozen=True)
class Details:
    status: Line
    done: float  # The share of the questions that are answered.
    lines: tuple[Line, ...]
    asking: int | None  # Which of the lines is being asked for.

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        width = options.max_width
        yield _fitted(self.status, width)
        filled = round(self.done * width)
        yield Text.assemble(("━" * filled, ACCENT), ("┈" * (width - filled), FRAME))
        yield from (_fitted(line, width) for line in self.lines)


def _fitted(line: Line, width: int) -> Text:
    """One row. The label gives way, since a figure that is cut short would be a wrong figure."""
    label, value = Text(line.label, line.style or MUTED), Text(line.value, line.style)
    if line.value and not line.value[-1].isdigit():
        value.truncate(max(width // 2 + 2, width - label.cell_len - 1), overflow="ellipsis")
    label.truncate(max(1, width - value.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(label, " ", value, no_wrap=True)


def details_of(conversation: Conversation) -> Details:
    answered, total = conversation.progress
    answers = [_answer(conversation, name) for name in conversation.fields]
    return Details(
        status=_status(conversation),
        done=answered / total,
        lines=(*_suppositions(conversation), *answers),
        asking=conversation.fields.index(conversation.asking) if conversation.asking else None,
    )


def _status(conversation: Conversation) -> Line:
    say = conversation.narrator.say
    if conversation.explanation is None:
        answered, total = conversation.progress
        return Line(say("screen.progress", answered=answered, total=total), style="bold")
    estimate = ".estimate" if conversation.narrator.spec.standing == "estimate" else ""
    if conversation.explanation.decision.approved:
        return Line(f"✓ {say(f'screen.approved{estimate}')}", style=f"bold {GOOD}")
    return Line(f"✗ {say(f'screen.denied{estimate}')}", style=f"bold {BAD}")


def _answer(conversation: Conversation, name: str) -> Line:
    narrator = conversation.narrator
    label = narrator.capitalised(narrator.label(name))
    if name == conversation.asking:
        return Line(f"▸ {label}", style=f"bold {ACCENT}")
    if name in conversation.unknown:
        return Line(label, "?")
    if name in conversation.applicant:
        return Line(label, narrator.exact(name, conversation.applicant[name]))
    return Line(label, "·", FRAME)


def _suppositions(conversation: Conversation) -> Iterator[Line]:
    narrator, constraints = conversation.narrator, conversation.constraints
    sections = {
        "screen.what_if": [
            (name, narrator.exact(name, value)) for name, value in conversation.what_if.items()
        ],
        "screen.locked": [(name, "") for name in sorted(constraints.locked)],
        "screen.limits": [
            (name, f"{sign} {narrator.exact(name, bound)}")
            for name, bounds in constraints.limits.items()
            for sign, bound in zip("≥≤", bounds, strict=True)
            if bound is not None
        ],
    }
    for heading, entries in sections.items():
        if entries:
            yield Line(narrator.say(heading), style=f"bold {ACCENT}")
            yield from (Line(narrator.capitalised(narrator.label(name)), value) for name, value in entries)
            yield Line("")
