"""Opens a conversation in a terminal, where files are read from and saved to the person's own disk."""

from pathlib import Path

from bot.dialogue.conversation import Conversation
from bot.dialogue.documents import save_here
from bot.dialogue.saved import SIZE_LIMIT
from bot.errors import KyunError
from bot.product.store import load


def open_conversation(product_folder: Path | None, language: str, resume: Path | None = None) -> Conversation:
    """A new chat, or the saved one in `resume`, which goes on in its own language."""
    product = load(product_folder)
    if resume is None:
        return Conversation(product, language, deliver=save_here)
    with resume.open("rb") as file:
        saved = file.read(SIZE_LIMIT + 1)
    try:
        return Conversation.resume(product, saved, deliver=save_here)
    except KyunError as error:
        raise KyunError(f"{resume}: {error}") from error
