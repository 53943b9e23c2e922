"""Uses an installed Kyun, away from the checkout, in every way that needs a data file from the package."""

import asyncio
import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import bot
from bot.dialogue.opening import open_conversation
from bot.tui.app import ChatApp

KYUN = str(Path(sys.executable).with_name("kyun"))
ANSWERS = "31\nsalaried\n20 mahine\n38 hazar\nnahi\n11000\n40000\n702\n72\n1\n3\n6 lakh\n36\nhaan\n"


def kyun(*words: str, typed: str = "") -> str:
    return subprocess.check_output([KYUN, *words], input=typed, encoding="utf-8")


async def greeting() -> str:
    async with ChatApp(lambda: open_conversation(None, "en")).run_test() as pilot:
        await pilot.app.workers.wait_for_complete()
        await pilot.press("f1", "escape")
        return pilot.app.export_screenshot()


assert Path(bot.__file__).is_relative_to(sys.prefix), bot.__file__
assert "old" in asyncio.run(greeting())

decided = json.loads(kyun("chat", "--json", "--lang", "hinglish", typed=ANSWERS).splitlines()[-1])
assert decided["explanation"]["recourse"]["plans"], decided["text"]

Path("applicant.json").write_text(json.dumps(decided["applicant"]), encoding="utf-8")
kyun("letter", "applicant.json", "--lang", "hindi", "--out", "letter.pdf", "--record", "record.sqlite")
assert Path("letter.pdf").read_bytes().startswith(b"%PDF")

rows = "".join(f"{20_000 + 500 * n},{'yes' if n % 7 < n / 20 else 'no'}\n" for n in range(140))
Path("past.csv").write_text(f"income,approved\n{rows}", encoding="utf-8")
kyun("train", "past.csv", "--target", "approved", "--good", "yes", "--out", "trained")
kyun("audit", "--product", "trained", "--out", "audit.html")
assert (files("bot.serve") / "page" / "chat.js").is_file()
print("The installed package works.")
