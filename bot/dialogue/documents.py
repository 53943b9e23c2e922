"""The files that a chat can hand over, and the terminal's way of doing it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from bot.explanation.facts import Explanation
from bot.files import write_private
from bot.narrate.narrator import Narrator


@dataclass(frozen=True)
class Document:
    kind: Literal["chat", "letter"]
    name: str
    content: bytes
    media_type: str


# Gives the path that it wrote, or None where the file went as a download.
Deliver: TypeAlias = Callable[[Document], str | None]


def chat_document(content: bytes) -> Document:
    return Document("chat", "kyun-chat.json", content, "application/json")


def letter_document(narrator: Narrator, explanation: Explanation, name: str | None) -> Document:
    """A page that any phone or computer opens and prints."""
    from bot.letters.letter import FORMATS, write_letter

    content = write_letter(
        narrator.product,
        explanation,
        date=date.today(),
        language=narrator.language.code,
        format="html",
        name=name,
    )
    page = FORMATS["html"]
    return Document("letter", f"kyun-letter{page.suffix}", content, page.media_type)


def save_here(document: Document) -> str:
    """Write to the current folder, for the owner alone, under the first name that is free."""
    path = _claimed(Path.cwd() / document.name)
    try:
        write_private(path, document.content)
    except BaseException:
        path.unlink()
        raise
    return str(path)


def _claimed(wanted: Path) -> Path:
    """A new, empty file. Creating it is what stops two chats from choosing the same name."""
    path, numbers = wanted, count(2)
    while True:
        try:
            path.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
        else:
            return path
