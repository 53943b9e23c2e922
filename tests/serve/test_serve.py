import asyncio
import shutil
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from playwright.async_api import async_playwright, expect
from yarl import URL

from bot.errors import KyunError
from bot.narrate.narrator import Narrator
from bot.serve.server import ChatServer, Site, address
from tests.tui.driving import FORM

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@asynccontextmanager
async def serving(demo, *, most_visitors=5, idle_seconds=120):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = URL.build(scheme="http", host="127.0.0.1", port=listener.getsockname()[1])
        server = ChatServer(Narrator(demo), None, Site(url, most_visitors, idle_seconds))
        runner = web.AppRunner(server.application(), shutdown_timeout=1)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        try:
            async with aiohttp.ClientSession(url) as client, asyncio.timeout(60):
                yield client, url
        finally:
            await runner.cleanup()


async def test_other_sites_are_refused(demo):
    async with serving(demo) as (client, _):
        assert (await client.get("/")).status == 200
        assert (await client.get("/", headers={"Host": "elsewhere.example"})).status == 403
        for origin in ("https://elsewhere.example", "null", None):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await client.ws_connect("/ws", origin=origin)


async def test_only_the_pages_own_files_are_served(demo):
    async with serving(demo) as (client, _):
        assert (await client.get("/page/chat.js")).status == 200
        for path in ("/page/", "/static/", "/page/%2e%2e/server.py", "/download/unknown", "/pyproject.toml"):
            assert (await client.get(URL(path, encoded=True))).status in (403, 404)


async def test_visitors_are_capped_and_an_idle_one_makes_room(demo):
    async with serving(demo, most_visitors=1, idle_seconds=2) as (client, url):
        visitor = await client.ws_connect("/ws", origin=str(url))
        assert (await client.get("/")).status == 503
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await client.ws_connect("/ws", origin=str(url))
        async for _ in visitor:
            pass
        while (await client.get("/")).status != 200:
            await asyncio.sleep(0.1)


def test_listening_everywhere_needs_a_public_address():
    with pytest.raises(KyunError, match="--public-url"):
        address("0.0.0.0", 8000, None)
    assert address("0.0.0.0", 8000, "https://why.example.org").host == "why.example.org"


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
@pytest.mark.parametrize("width", [1100, 375])
async def test_an_applicant_gets_a_decision_and_downloads_a_letter(demo, width, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with serving(demo) as (_, url), async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await browser.new_page(viewport={"width": width, "height": 700})
        fetched, received = [], bytearray()
        page.on("request", lambda request: fetched.append(request.url))
        page.on("websocket", lambda ws: ws.on("framereceived", lambda data: received.extend(as_bytes(data))))

        async def answer(*lines, after):
            while after.encode() not in received:
                await asyncio.sleep(0.05)
            for line in lines:
                await page.keyboard.type(f"{line}\n")

        await page.goto(str(url))
        await answer(*FORM, "yes", after="How old are you?")
        await answer(after="out of 100")
        async with page.expect_download(timeout=60_000) as download:
            await page.keyboard.type("save the letter\n")
        letter = (await (await download.value).path()).read_text("utf-8")
        assert "84%" in letter
        assert await page.evaluate("document.documentElement.scrollWidth") <= width
        assert all(address.startswith((str(url), "data:")) for address in fetched)
        assert not list(tmp_path.iterdir())
        await page.keyboard.type("bye\n")
        await expect(page.get_by_text("This chat has ended")).to_be_visible(timeout=30_000)


def as_bytes(frame):
    return frame if isinstance(frame, bytes) else frame.encode()
