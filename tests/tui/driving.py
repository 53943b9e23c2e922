"""Drives a Textual app with real keys, and reads its screen as a person would."""

import asyncio
import re

from bot.tui.chat_view import ChatView

FORM = ["31", "salaried", "20 months", "38k", "none", "11000", "40000", "702", "72", "1", "3", "6 lakh", "36"]


async def settle(pilot):
    async with asyncio.timeout(60):
        await pilot.pause()
        while any(chat.busy for chat in pilot.app.screen_stack[0].query(ChatView)):
            await pilot.pause(0.01)
        await pilot.pause()


async def say(pilot, *lines):
    for line in lines:
        await pilot.press(*line, "enter")
        await settle(pilot)


async def press(pilot, *keys):
    await pilot.press(*keys)
    await settle(pilot)


def screen(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips()).replace("\xa0", " ")


async def whole_reply(pilot):
    """The conversation's words from here down, page by page, with the side panel put away."""
    await press(pilot, "f3")
    pages = [screen(pilot.app)]
    while "▼" in pages[-1]:
        await press(pilot, "pagedown")
        pages.append(screen(pilot.app))
    await press(pilot, "f3")
    return re.sub(r"[\s│▁▂▃▄▅▆▇]+", " ", " ".join(pages))
