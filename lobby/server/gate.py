"""Limits of size, rate and load, applied before any route sees a request."""

import asyncio
import ipaddress
from collections import Counter
from functools import lru_cache

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lobby.messages import MAX_REPLAY_BYTES, Refusal
from lobby.server.node import Node
from lobby.server.throttle import Throttle
from lobby.server.workers import busy

MAX_BODY = 8 * 1024
MAX_REPLAY_BODY = MAX_REPLAY_BYTES * 4 // 3 + MAX_BODY
BODY_SECONDS = 30
REQUESTS_A_MINUTE = 3000


def refusal_response(refusal: Refusal) -> JSONResponse:
    body = {"error": str(refusal), "field": refusal.field}
    return JSONResponse(body, refusal.status, {"retry-after": "5"} if refusal.passing else None)


def origin(scope: Scope) -> str | None:
    """Whom to hold to the limits by address. None for this computer itself."""
    return _origin(scope["client"][0]) if scope.get("client") else None


@lru_cache(4096)
def _origin(host: str) -> str | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host
    address = getattr(address, "ipv4_mapped", None) or address
    if address.is_loopback:
        return None
    # One household has a whole /64.
    return str(address) if address.version == 4 else address.exploded[:19]


class Gate:
    def __init__(self, app: ASGIApp, node: Node) -> None:
        self._app = app
        self._node = node
        self._rate = Throttle(REQUESTS_A_MINUTE, 60, "requests", node.settings.clock)
        self._in_progress: Counter[str | None] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._node.responses.labels(message["status"]).inc()
            await send(message)

        who, most = origin(scope), self._node.settings.max_requests
        self._in_progress[who] += 1
        try:
            self._rate.spend(who)
            crowded = self._in_progress.total() > most or (
                who and self._in_progress[who] > most / 2
            )
            # A full node is not a dead one, and its host needs to see it.
            if crowded and scope["path"] not in ("/healthz", "/metrics"):
                raise busy()
            if scope["method"] not in ("GET", "HEAD"):
                receive = await _buffered(scope, receive)
        except Refusal as refusal:
            await refusal_response(refusal)(scope, receive, counted)
        else:
            await self._app(scope, receive, counted)
        finally:
            self._in_progress[who] -= 1
            if not self._in_progress[who]:
                del self._in_progress[who]


async def _buffered(scope: Scope, receive: Receive) -> Receive:
    """Read the whole body, and return a `receive` that gives it again."""
    limit = MAX_REPLAY_BODY if scope["path"].endswith("/addscore") else MAX_BODY
    too_large = Refusal(f"The request is larger than the limit of {limit // 1024} KiB.", 413)
    if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
        raise too_large
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more:
                message = await receive()
                body += message.get("body", b"")
                more = message.get("more_body", False)
                if len(body) > limit:
                    raise too_large
    except TimeoutError:
        raise Refusal(f"The request took over {BODY_SECONDS} s to arrive.", 408) from None
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again
