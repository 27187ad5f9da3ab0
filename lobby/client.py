"""What a game calls. Every method blocks, and may raise Refusal."""

import base64
import json
import logging
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from typing import Any

import httpx
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from lobby.invitation import Invitation
from lobby.messages import (
    API_VERSION,
    MAX_MESSAGE_BYTES,
    MAX_SENTENCE,
    Hello,
    Refusal,
    Standing,
    Verdict,
    encode,
)
from netcode.header import Header
from netcode.packing import printable, unpack

CONNECT_TIMEOUT = 5.0
ANSWER_TIMEOUT = 60.0
"""Long, because a class that signs up at once waits its turn for the password hash."""

# A lost connection is raised as Unreachable. With no handler, it would also print a traceback.
_SOCKET_LOG = logging.getLogger("lobby.client.socket")
_SOCKET_LOG.addHandler(logging.NullHandler())


class Unreachable(Refusal):
    def __init__(self, lobby: Invitation, cause: object) -> None:
        super().__init__(
            f"Cannot reach the lobby at {lobby.url()} ({printable(str(cause), 80) or 'no answer'})."
            " Check the address and your connection, or ask its host.",
            503,
            "lobby",
        )


@dataclass(frozen=True)
class Presence:
    online: int
    waiting: dict[str, int]
    """By mode."""
    modes: tuple[str, ...]
    """Those with a board, the main one first."""


class Client:
    def __init__(self, lobby: Invitation, token: str = "") -> None:
        self.lobby = lobby
        self.token = token
        self._tls: ssl.SSLContext | None = None

    def register(self, username: str, password: str, initials: str = "") -> str:
        """Make an account and log in. Returns its name."""
        body = {"username": username, "password": password, "initials": initials or None}
        return self._enter("/adduser", body)

    def log_in(self, username: str, password: str) -> str:
        """Returns the account's name, in its own letter case."""
        return self._enter("/login", {"username": username, "password": password})

    def change_password(self, password: str, new_password: str) -> None:
        """Every other login of the account ends."""
        body = {"token": self.token, "password": password, "new_password": new_password}
        self._enter("/password", body)

    def log_out(self) -> None:
        with self._explained():
            self._ask("/logout", {"token": self.token})

    def leaderboard(self, mode: str | None = None) -> list[Standing]:
        with self._explained():
            lines = self._ask("/leaderboard", params={"mode": mode} if mode else None)
            return [Standing(**_clean(Standing, line)) for line in lines]

    def presence(self) -> Presence:
        with self._explained():
            said = self._ask("/online")
            waiting = {printable(mode, 24): int(n) for mode, n in said["waiting"].items()}
            modes = tuple(printable(mode, 24) for mode in said["modes"])
            return Presence(int(said["online"]), waiting, modes)

    def solo_header(self, mode: str, version: int, bot: bool = False) -> Header:
        """The header of a game alone whose score will count."""
        with self._explained():
            body = {"token": self.token, "mode": mode, "mode_version": version, "bot": bot}
            return Header.from_wire(unpack(base64.b64decode(self._ask("/seed", body)["header"])))

    def report(self, replay: bytes) -> Verdict | None:
        """Hand in a replay; again is harmless. None: it is safe, and the match not yet settled."""
        with self._explained():
            body = {"token": self.token, "replay": base64.b64encode(replay).decode()}
            said = self._ask("/addscore", body)
            if not said["settled"]:
                return None
            said["results"] = tuple(said["results"])
            return Verdict(**_clean(Verdict, said))

    @contextmanager
    def socket(self) -> Iterator[ClientConnection]:
        """A WebSocket on which Hello has been said. Its faults become Unreachable."""
        with (
            self._explained(),
            connect(
                self.lobby.url("ws") + "/socket",
                ssl=self._context(),
                proxy=None,
                logger=_SOCKET_LOG,
                compression=None,
                open_timeout=CONNECT_TIMEOUT,
                ping_interval=3,
                ping_timeout=6,
                close_timeout=0.5,
                max_size=MAX_MESSAGE_BYTES,
            ) as socket,
        ):
            with suppress(ConnectionClosed):  # A full lobby has left its refusal to be read.
                socket.send(encode(Hello(API_VERSION, self.token)))
            yield socket

    def _enter(self, path: str, body: dict[str, Any]) -> str:
        with self._explained():
            said = self._ask(path, body)
            self.token = str(said["token"])
            return printable(said["username"], 24)

    def _ask(self, path: str, body: object = None, params: dict[str, str] | None = None) -> Any:
        reply = httpx.request(
            "GET" if body is None else "POST",
            self.lobby.url() + path,
            content=None if body is None else json.dumps(body),
            headers={"content-type": "application/json"},
            params=params,
            # Plain HTTP uses no context, and httpx's default one is slow to load.
            verify=self._context() or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            # A proxy named in the environment would be handed a loopback lobby's passwords.
            trust_env=False,
            timeout=httpx.Timeout(ANSWER_TIMEOUT, connect=CONNECT_TIMEOUT),
        )
        if reply.is_success:
            return reply.json()
        try:
            said = reply.json()
            message, field = printable(said["error"], MAX_SENTENCE), said["field"]
        except (ValueError, KeyError, TypeError):
            raise Unreachable(self.lobby, f"HTTP status {reply.status_code}") from None
        raise Refusal(message, reply.status_code, field)

    def _context(self) -> ssl.SSLContext | None:
        if self.lobby.secure and self._tls is None:
            self._tls = self.lobby.tls(CONNECT_TIMEOUT)
        return self._tls

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, httpx.HTTPError, httpx.InvalidURL, WebSocketException) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise Refusal(
                    f"The certificate at {self.lobby.url()} is not one to trust, so nothing was "
                    "sent. Use the host's whole invitation, with the part after #.",
                    field="lobby",
                ) from error
            cause = re.sub(r"\[\w+ -?\d+\] ", "", str(error))
            raise Unreachable(self.lobby, cause) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Unreachable(self.lobby, "what answers there is not a lobby") from error


def _clean(kind: Any, said: dict[str, Any]) -> dict[str, Any]:
    """The fields of a dataclass, from a stranger's JSON, fit to be printed."""
    values = {field.name: said[field.name] for field in fields(kind)}
    return {k: printable(v, MAX_SENTENCE) if isinstance(v, str) else v for k, v in values.items()}
