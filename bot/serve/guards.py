"""What textual-serve leaves open: who may connect, and what a visitor may send."""

import asyncio
from collections.abc import AsyncIterator, Collection
from typing import Any

from aiohttp import WSMessage, WSMsgType, web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

LARGEST_SCREEN = 400  # Cells each way. The visitor's process draws every one.
LONGEST_INPUT = 20_000

_HEADERS = {
    # xterm.js writes styles as it draws. Scripts and everything else come from this server alone.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def own_site_only(origins: Collection[URL]) -> Middleware:
    """Refuses another site's pages, and another name that was pointed at this address."""
    allowed = {str(origin.origin()) for origin in origins}
    hosts = {origin.host_port_subcomponent for origin in origins}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = request.headers.get("Origin")
        # A browser always names the page that opens a socket, and need not when it fetches one.
        needs_origin = origin is not None or "Upgrade" in request.headers
        if request.host.lower() not in hosts or (needs_origin and origin not in allowed):
            raise web.HTTPForbidden
        return await handler(request)

    return check


async def add_safety_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def screen_size(given: Any) -> dict[str, int]:
    return {side: min(max(int(given[side]), 1), LARGEST_SCREEN) for side in ("width", "height")}


async def while_active(socket: web.WebSocketResponse, idle_seconds: float) -> AsyncIterator[tuple[str, Any]]:
    """A visitor's messages, until they leave, stop typing for too long, or send what no page would."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + idle_seconds
    while True:
        try:
            async with asyncio.timeout_at(deadline):
                kind, content = _checked(await socket.receive())
        except (TimeoutError, ValueError, TypeError, LookupError, OverflowError, RecursionError):
            return
        if kind == "stdin":
            deadline = clock() + idle_seconds
        yield kind, content


def _checked(message: WSMessage) -> tuple[str, Any]:
    if message.type != WSMsgType.TEXT or len(message.data) > LONGEST_INPUT:
        raise ValueError("closed, or not a short text")
    match message.json():
        case ["resize", size]:
            return "resize", screen_size(size)
        case ["stdin", str(typed)]:
            return "stdin", typed.encode(errors="replace")
        case ["ping" | "blur" | "focus" as kind, *_]:
            return kind, None
    raise ValueError("not one of the page's messages")
