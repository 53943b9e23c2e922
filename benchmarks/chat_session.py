"""One long chat in the real app, in a process of its own so that its memory is a chat's alone.

Takes a product folder, and prints JSON: each turn's time from Enter to the drawn reply, and peak memory.
"""

import asyncio
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from bot.dialogue.conversation import Conversation
from bot.product.features import Applicant
from bot.product.population import reference_approved
from bot.product.store import load
from bot.tui.app import ChatApp

MESSAGES = 520
QUESTIONS = (
    "why?", "what should I change?", "what is the quickest way?", "how much can I borrow?",
    "what if my {0} is 10% more?", "drop the what-if", "did my {0} matter?", "how much {0} do I need?",
    "my {0} cannot change", "my {1} cannot change", "how do I compare with approved applicants?",
    "can I trust this?", "what matters most to the model?", "what is SHAP?", "give me the technical details",
    "give me a letter",
)  # fmt: skip


def _answers(conversation: Conversation, applicant: Applicant) -> Iterator[str]:
    while conversation.stage != "decided":
        name = conversation.asking
        if name is not None:
            value = applicant[name]
            yield "leave it blank" if value is None else conversation.narrator.exact(name, value)
        if conversation.asking == name and conversation.stage != "decided":
            yield "yes"


def _script(conversation: Conversation) -> Iterator[str]:
    product = conversation.narrator.product
    numbers = [feature for feature in product.schema.inputs if feature.action and not feature.is_category]
    labels = [conversation.narrator.label(feature) for feature in numbers]
    for row in product.reference[~reference_approved(product)]:
        yield from _answers(conversation, product.schema.decode(row))
        yield from (question.format(*labels) for question in QUESTIONS)
        yield "start over"


async def _turns(conversation: Conversation) -> list[dict[str, object]]:
    turns: list[dict[str, object]] = []
    async with ChatApp(lambda: conversation).run_test(size=(80, 24)) as pilot:
        chat = pilot.app.chat
        await pilot.app.workers.wait_for_complete()
        for line, _ in zip(_script(conversation), range(MESSAGES), strict=False):
            await pilot.pause()
            before, start = conversation.explanation, perf_counter()
            chat.send(line)
            await pilot.app.workers.wait_for_complete()
            drawn = asyncio.Event()
            chat.call_after_refresh(drawn.set)
            await drawn.wait()
            explained = conversation.explanation is not None and conversation.explanation is not before
            turns.append({"seconds": perf_counter() - start, "explained": explained, "line": line})
    return turns


if __name__ == "__main__":
    timed = asyncio.run(_turns(Conversation(load(sys.argv[1]))))
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    print(json.dumps({"turns": timed, "megabytes": int(peak[1]) / 1024}))
