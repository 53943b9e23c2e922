"""Makes the README's picture from the real app: `uv run python docs/screenshot.py`."""

import asyncio
import re
from pathlib import Path

from bot.dialogue.opening import open_conversation
from bot.tui.app import ChatApp

TYPED = (
    "31", "salaried", "20 months", "38k", "none", "11,000", "40 hazar", "702", "72%", "1", "3",
    "6 lakh for 3 years", "yes",
)  # fmt: skip


async def screenshot() -> str:
    async with ChatApp(lambda: open_conversation(None, "en")).run_test(size=(156, 38)) as pilot:
        for line in TYPED:
            await pilot.press(*line, "enter")
            await pilot.app.workers.wait_for_complete()
        await pilot.pause()
        return pilot.app.export_screenshot(title="kyun")


if __name__ == "__main__":
    # Rich links a web font, and the picture should need nothing from anywhere.
    picture = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", asyncio.run(screenshot()), flags=re.DOTALL)
    Path(__file__).with_suffix(".svg").write_text(picture, encoding="utf-8")
