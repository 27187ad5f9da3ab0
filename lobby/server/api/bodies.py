"""Reads a request's body. Only a replay may be large, and its sender's login is checked first."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager

from starlette.types import Message, Receive, Scope

from lobby.messages import MAX_REPLAY_BYTES, Refusal
from lobby.server.accounts.accounts import Account
from lobby.server.workers import busy

MAX_BODY = 8 * 1024
MAX_REPLAY_BODY = MAX_REPLAY_BYTES * 4 // 3 + MAX_BODY
BODY_SECONDS = 30
USUAL_REPLAY_BODY = 256 * 1024
LARGER_AT_ONCE = 4
MAX_JSON_VALUES = 64

_TOKEN = re.compile(rb'"token"\s*:\s*"([\w-]{0,200})"')
_WIDE_ESCAPE = re.compile(rb"\\u(?!00)")


class _ArrivingBody:
    def __init__(self, receive: Receive) -> None:
        self.data = bytearray()
        self._receive = receive
        self._more = True

    async def is_over(self, size: int) -> bool:
        """Reads only as far as it must to tell."""
        while self._more and len(self.data) <= size:
            message = await self._receive()
            self.data += message.get("body", b"")
            self._more = message.get("more_body", False)
        return len(self.data) > size

    async def again(self) -> Message:
        """A `receive` that gives what was read."""
        if self._more:
            return await self._receive()
        data, self.data, self._more = bytes(self.data), bytearray(), True
        return {"type": "http.request", "body": data}


class BodyReader:
    def __init__(self, authenticate: Callable[[str], Awaitable[Account]]) -> None:
        self._authenticate = authenticate
        self._senders: set[Account | None] = set()

    @asynccontextmanager
    async def read(self, scope: Scope, receive: Receive) -> AsyncIterator[Receive]:
        """Read it whole, and give a `receive` that repeats it. May raise Refusal or Unavailable."""
        limit = MAX_REPLAY_BODY if scope["path"].endswith("/addscore") else MAX_BODY
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            raise _too_large(limit)
        body = _ArrivingBody(receive)
        with ExitStack() as held:
            try:
                async with asyncio.timeout(BODY_SECONDS):
                    if await body.is_over(MAX_BODY):
                        if limit == MAX_BODY:
                            raise _too_large(limit)
                        await self._read_replay(body, held)
            except TimeoutError:
                raise Refusal(f"The request took over {BODY_SECONDS} s to arrive.", 408) from None
            yield body.again

    async def _read_replay(self, body: _ArrivingBody, held: ExitStack) -> None:
        sender = await self._sender(body.data[:MAX_BODY])
        # A program may write its token last. All such share one place, and get no further.
        if sender is None or await body.is_over(USUAL_REPLAY_BODY):
            held.enter_context(self._place_for(sender))
        if await body.is_over(MAX_REPLAY_BODY):
            raise _too_large(MAX_REPLAY_BODY)
        if not _is_cheap_to_parse(body.data):
            raise Refusal("Send a JSON object that holds only a token, and a replay in base64.")
        if sender is None and await self._sender(body.data[-MAX_BODY:]) is None:
            raise Refusal("token: Field required.", field="token")

    async def _sender(self, part: bytearray) -> Account | None:
        """None if no token is there. Raises Refusal for one that is no login."""
        found = _TOKEN.search(part)
        return await self._authenticate(found[1].decode()) if found else None

    @contextmanager
    def _place_for(self, sender: Account | None) -> Iterator[None]:
        if sender in self._senders or len(self._senders) >= LARGER_AT_ONCE:
            raise busy()
        self._senders.add(sender)
        try:
            yield
        finally:
            self._senders.remove(sender)


def _is_cheap_to_parse(data: bytearray) -> bool:
    """An empty list costs 25 times its text, and one wide character quadruples a whole string."""
    values = sum(map(data.count, (b",", b"[", b"{")))
    return values <= MAX_JSON_VALUES and data.isascii() and not _WIDE_ESCAPE.search(data)


def _too_large(limit: int) -> Refusal:
    return Refusal(f"The request is larger than the limit of {limit // 1024} KiB.", 413)
