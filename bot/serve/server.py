"""The web server: one page, and one chat process for each visitor."""

import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.server import Server
from yarl import URL

from bot.errors import KyunError
from bot.narrate.narrator import Narrator
from bot.serve.guards import add_safety_headers, own_site_only, screen_size, while_active

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Site:
    url: URL  # What visitors type.
    most_visitors: int
    idle_seconds: float

    @property
    def origins(self) -> list[URL]:
        names = _LOOPBACK_NAMES if self.url.host in _LOOPBACK_NAMES else ()
        return [self.url, *map(self.url.with_host, names)]


def address(host: str, port: int, public_url: str | None) -> URL:
    if public_url is None and host in ("0.0.0.0", "::", ""):
        raise KyunError(
            "To listen on every address, also give --public-url: the one that visitors will type."
        )
    try:
        url = URL(public_url) if public_url else URL.build(scheme="http", host=host, port=port)
    except ValueError as error:
        raise KyunError(f"{public_url or host!r} is not an address: {error}.") from None
    if url.scheme not in ("http", "https") or not url.host or url.path != "/":
        raise KyunError(
            f"--public-url is {public_url!r}. Give one with no path, as in https://why.example.org."
        )
    return url


class ChatServer(Server):
    def __init__(self, narrator: Narrator, product_folder: Path | None, site: Site) -> None:
        folder = [str(product_folder.resolve())] if product_folder else []
        # -P keeps a `bot` folder in the working directory from being imported in place of ours.
        words = [sys.executable, "-P", "-m", "bot.serve.visitor", narrator.language.code, *folder]
        super().__init__(subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words))
        self._narrator = narrator
        self._site = site
        self._visitors = 0

    def application(self) -> web.Application:
        application = web.Application(middlewares=[own_site_only(self._site.origins)])
        application.on_response_prepare.append(add_safety_headers)
        application.router.add_get("/", self._page)
        application.router.add_get("/ws", self._visit)
        application.router.add_get("/download/{key}", self.handle_download)
        application.router.add_static("/static", self.statics_path)
        application.router.add_static("/page", Path(__file__).with_name("page"))
        return application

    @property
    def _is_full(self) -> bool:
        return self._visitors >= self._site.most_visitors

    async def _page(self, _request: web.Request) -> web.Response:
        language = self._narrator.language.locale.replace("_", "-")
        page = self._narrator.render("screen/page.html.j2", is_full=self._is_full, language_tag=language)
        return web.Response(text=page, content_type="text/html", status=503 if self._is_full else 200)

    async def _visit(self, request: web.Request) -> web.StreamResponse:
        if self._is_full:
            raise web.HTTPServiceUnavailable
        try:
            size = screen_size({"width": 80, "height": 24, **request.query})
        except ValueError:
            raise web.HTTPBadRequest from None
        self._visitors += 1
        try:
            return await self.handle_websocket(request.clone(rel_url=request.rel_url.with_query(size)))
        finally:
            self._visitors -= 1

    async def _process_messages(self, websocket: web.WebSocketResponse, app_service: AppService) -> None:
        async for kind, content in while_active(websocket, self._site.idle_seconds):
            if kind == "stdin":
                await app_service.send_bytes(content)
            elif kind == "resize":
                await app_service.set_terminal_size(**content)
        await websocket.close()


def serve(narrator: Narrator, product_folder: Path | None, site: Site, *, host: str, port: int) -> None:
    def announce(_message: str) -> None:
        print(f"Kyun is at {site.url}. Ctrl+C stops it.", file=sys.stderr, flush=True)

    application = ChatServer(narrator, product_folder, site).application()
    # No access log: who asked why they were denied is nobody's business.
    web.run_app(application, host=host, port=port, access_log=None, print=announce, shutdown_timeout=1)
