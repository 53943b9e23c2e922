"""The process that one visitor talks to. It reads the product, and hands files over as downloads."""

import io
import sys
from pathlib import Path

from bot.dialogue.conversation import Conversation
from bot.dialogue.documents import Document
from bot.product.store import load
from bot.tui.app import ChatApp


def run(language: str, product_folder: Path | None) -> None:
    def download(document: Document) -> None:
        content = io.BytesIO(document.content)
        app.call_from_thread(
            app.deliver_binary, content, save_filename=document.name, mime_type=document.media_type
        )

    app = ChatApp(lambda: Conversation(load(product_folder), language, deliver=download))
    app.run_or_raise()


if __name__ == "__main__":
    run(sys.argv[1], Path(sys.argv[2]) if sys.argv[2:] else None)
