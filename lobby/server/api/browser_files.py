"""The browser client's files. They come from memory, and count against no limit on requests in
progress: a class that opens the link at once must not make the lobby busy."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from pathlib import PurePosixPath

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from lobby.messages import Refusal
from lobby.server.api.limits import limited_address
from lobby.server.api.throttle import Throttle
from lobby.server.browser_client import FILES_PATH, BrowserClient
from lobby.server.pages.rendering import BY_HASH
from lobby.server.settings import LobbySettings

FILES_A_MINUTE = 10_000
"""From one address, which may be a school's. A first visit takes about thirty."""
CHUNK_BYTES = 64 * 1024
MEDIA_TYPES = {
    **dict.fromkeys((".js", ".mjs"), "text/javascript"),
    **{".css": "text/css", ".json": "application/json", ".wasm": "application/wasm"},
    **{".png": "image/png", ".woff": "font/woff", ".zip": "application/zip"},
}
_HEADERS = BY_HASH | {
    # A worker goes by the policy of its own script.
    "Content-Security-Policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "
    "connect-src 'self'; font-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Vary": "Accept-Encoding",
}


class BrowserFiles:
    def __init__(self, app: ASGIApp, settings: LobbySettings) -> None:
        self._app = app
        self._client = settings.browser_client
        self._rate = Throttle(FILES_A_MINUTE, 60, "downloads", settings.clock)
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        content = None
        if scope.get("method") in ("GET", "HEAD") and scope["path"].startswith(FILES_PATH):
            client = self._client()
            content = isinstance(client, BrowserClient) and client.files.get(scope["path"][1:])
        answer = self._answer(Request(scope), content) if content else self._app
        await answer(scope, receive, send)

    def _answer(self, request: Request, gzipped: bytes) -> Response:
        try:
            self._rate.spend(limited_address(request.scope))
        except Refusal as refusal:
            return PlainTextResponse(str(refusal), refusal.status)
        headers, stays_gzipped = _HEADERS, "gzip" in request.headers.get("accept-encoding", "")
        if stays_gzipped:
            headers = headers | {"Content-Encoding": "gzip", "Content-Length": str(len(gzipped))}
        chunks = self._chunks(gzipped if request.method == "GET" else b"", stays_gzipped)
        media_type = MEDIA_TYPES[PurePosixPath(request.scope["path"]).suffix]
        return StreamingResponse(chunks, 200, headers, media_type)

    async def _chunks(self, gzipped: bytes, stays_gzipped: bool) -> AsyncIterator[bytes]:
        unzipping = zlib.decompressobj(wbits=31)
        for start in range(0, len(gzipped), CHUNK_BYTES):
            # Matches are relayed on this same loop, so all downloads share one chunk a turn.
            async with self._turn:
                await asyncio.sleep(0)
            chunk = gzipped[start : start + CHUNK_BYTES]
            yield chunk if stays_gzipped else unzipping.decompress(chunk)
