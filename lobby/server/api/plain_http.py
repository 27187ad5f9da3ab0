"""The lobby on a port without TLS, which anybody on the network may be reading.

No password is taken there. A token made there is good only for playing, and no other is accepted.
"""

import ipaddress
from contextvars import ContextVar

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from lobby.messages import Refusal
from lobby.server.accounts.accounts import is_only_for_playing

USE_THE_GAME = "Use the game, with the lobby's https:// invitation."

# Not an argument, so that no route can forget it when it checks a token.
_in_clear = ContextVar("in_clear", default=False)


def is_in_clear() -> bool:
    """Whether the request that is being answered came by the plain port."""
    return _in_clear.get()


def check_no_password_in_clear() -> None:
    if is_in_clear():
        raise Refusal(f"No password is taken over plain HTTP. {USE_THE_GAME}", 403, "password")


def check_token_may_travel(token: str) -> None:
    if is_in_clear() and not is_only_for_playing(token):
        raise Refusal(f"That login is not taken over plain HTTP. {USE_THE_GAME}", 403, "token")


def check_more_than_playing(token: str) -> None:
    if is_only_for_playing(token):
        message = "A login that was made over plain HTTP is good only for playing."
        raise Refusal(f"{message} {USE_THE_GAME}", 403, "token")


def is_private(host: str) -> bool:
    address = ipaddress.ip_address(host)
    return not (getattr(address, "ipv4_mapped", None) or address).is_global


class PlainPort:
    """Answers only callers on a private network."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("client") and is_private(scope["client"][0]):
            before = _in_clear.set(True)
            try:
                await self._app(scope, receive, send)
            finally:
                _in_clear.reset(before)
        elif scope["type"] == "http":
            error = "Plain HTTP is only for the lobby's own network. Use its https:// address."
            await JSONResponse({"error": error, "field": None}, 403)(scope, receive, send)
        else:
            await send({"type": "websocket.close"})
