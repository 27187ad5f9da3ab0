"""What a game calls. Every method blocks, and may raise Refusal."""

import base64
import errno
import hashlib
import json
import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields, replace
from http.client import HTTPException
from ssl import SSLEOFError
from typing import Any, TypeVar
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from lobby.client.access import NOT_A_LOBBY, TOO_OLD, Presence, Unreachable
from lobby.client.certificates import never_expires
from lobby.client.dialling import CONNECT_TIMEOUT, Dialler, cause_of, http_on
from lobby.client.tls_bridge import plain_end_of
from lobby.identity import NONCE_BYTES, key_proven_by
from lobby.invitation import DEFAULT_PORT, Invitation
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
from lobby.messages.people import SignUp
from lobby.pins import key_fingerprint
from netcode.header import Header
from netcode.wire.packing import printable, unpack

Answer = TypeVar("Answer")

ANSWER_TIMEOUT = 60.0
"""Long, because a class that signs up at once waits its turn for the password hash."""

# A lost connection is raised as Unreachable. With no handler, it would also print a traceback.
_SOCKET_LOG = logging.getLogger("lobby.client.socket")
_SOCKET_LOG.addHandler(logging.NullHandler())


class Client:
    def __init__(
        self, lobby: Invitation, token: str = "", check: "Callable[[Client], None] | None" = None
    ) -> None:
        """The token is sent nowhere until `check` has once returned without raising."""
        self._check = check
        self.lobby = lobby
        self.token = token
        self._dialler = Dialler(lobby)

    @property
    def dialler(self) -> Dialler:
        if self._dialler.lobby is not self.lobby:
            self._dialler = Dialler(self.lobby)
        return self._dialler

    def proven_key(self) -> str:
        """The key that the lobby proves to hold at this address, in hex. Empty if there is none."""
        nonce = secrets.token_bytes(NONCE_BYTES)
        with self._explained():
            try:
                proof = self._ask("/identity", params={"nonce": nonce.hex()})
            except Refusal as refusal:
                if refusal.status != 404:  # Release 1.0 has no such route.
                    raise
                return ""
            return key_proven_by(proof, nonce, self.lobby, self.dialler.certificate)

    def lobby_as_shown(self) -> Invitation:
        """After a request: the invitation, pinned to nothing but the certificate that was shown.

        As given, its two pins may be of two different certificates.
        """
        if not self.lobby.fingerprint:
            return self.lobby
        shown = self.dialler.certificate
        # The key's pin lets a saved login outlast a renewal.
        key = "" if never_expires(shown) else key_fingerprint(shown)
        return replace(
            self.lobby, fingerprint=hashlib.sha256(shown).hexdigest(), key_fingerprint=key
        )

    def register(self, username: str, password: str, initials: str = "", code: str = "") -> str:
        """Make an account and log in. Returns its name."""
        body = {"username": username, "password": password, "initials": initials or None}
        return self._enter("/adduser", body | {"code": code})

    def enter_as_guest(self, username: str, code: str = "") -> str:
        """Returns the name. To keep it, call `change_password` with no present password."""
        return self._enter("/guest", {"username": username, "code": code})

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

    def delete_account(self, password: str = "") -> None:
        """For good. A guest gives no password."""
        with self._explained():
            self._ask("/deleteuser", {"token": self.token, "password": password})

    def leaderboard(self, mode: str | None = None) -> list[Standing]:
        with self._explained():
            lines = self._ask("/leaderboard", params={"mode": mode} if mode else None)
            return [Standing(**_clean(Standing, line)) for line in lines]

    def presence(self) -> Presence:
        with self._explained():
            said = self._ask("/online")
            waiting = {printable(mode, 24): int(n) for mode, n in said["waiting"].items()}
            modes = tuple(printable(mode, 24) for mode in said["modes"])
            signup = next((each for each in SignUp if each == said.get("signup")), SignUp.OPEN)
            return Presence(int(said["online"]), waiting, modes, said.get("guests") is True, signup)

    def relays(self) -> dict[str, str | None]:
        """Each relay as a ticket would name it, and what the lobby finds wrong with it."""
        with self._explained():
            return {
                printable(each["address"], 270): each["problem"]
                and printable(each["problem"], MAX_SENTENCE)
                for each in self._ask("/relays")
            }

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

    def call(
        self, path: str, read: Callable[[Any], Answer], body: object = None, **params: str
    ) -> Answer:
        """Any route, by POST if there is a `body`. `read` takes its JSON, and may raise on junk."""
        with self._explained():
            return read(self._ask(path, body, params))

    @contextmanager
    def socket(self) -> Iterator[ClientConnection]:
        """A WebSocket on which Hello has been said. Its faults become Unreachable."""
        with self.bare_socket() as socket:
            with suppress(ConnectionClosed):  # A full lobby has left its refusal to be read.
                socket.send(encode(Hello(API_VERSION, self.token)))
            yield socket

    @contextmanager
    def bare_socket(self, route: str = "/socket") -> Iterator[ClientConnection]:
        """As `socket`, for a caller who says its own Hello."""
        self._before_token()
        with (
            self._explained(),
            closing(plain_end_of(self.dialler.dial())) as connection,
            connect(
                # Not wss://, because the connection has its TLS already.
                f"ws://{self.lobby.authority}{self.lobby.path}{route}",
                sock=connection,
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
            yield socket

    def _before_token(self) -> None:
        if check := self._check:
            check(self)
            self._check = None

    def _enter(self, path: str, body: dict[str, Any]) -> str:
        with self._explained():
            said = self._ask(path, body)
            self.token = str(said["token"])
            return printable(said["username"], 24)

    def _ask(self, path: str, body: object = None, params: dict[str, str] | None = None) -> Any:
        if isinstance(body, dict) and "token" in body:
            self._before_token()
        target = self.lobby.path + path + (f"?{urlencode(params)}" if params else "")
        connection = self.dialler.dial()
        with closing(http_on(connection, self.lobby)) as asking:
            connection.settimeout(ANSWER_TIMEOUT)
            # A lobby that refuses a large body may hang up before all of it is sent.
            with suppress(ConnectionError, SSLEOFError):
                asking.request(
                    "GET" if body is None else "POST",
                    target,
                    None if body is None else json.dumps(body).encode(),
                    {"content-type": "application/json", "user-agent": "swars"},
                )
            reply = asking.getresponse()
            content = reply.read(MAX_MESSAGE_BYTES)
            if reply.length:
                raise ConnectionError("its answer was cut short")
        if 200 <= reply.status < 300:
            return json.loads(content)
        try:
            said = json.loads(content)
            message, field = printable(said["error"], MAX_SENTENCE), said["field"]
        except (ValueError, KeyError, TypeError):
            raise Unreachable(self.lobby, _meaning_of(reply.status)) from None
        if reply.status == 404 and field is None and self.lobby.path:
            message = (
                f"A lobby answers there, but not under {self.lobby.path}. "
                "Use the address of its front page, or the host's invitation."
            )
            field = "lobby"
        elif reply.status == 404 and field is None:
            message = TOO_OLD
        raise Refusal(message, reply.status, field)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, WebSocketException) as error:
            raise Unreachable(self.lobby, cause_of(error) + _hint(self.lobby, error)) from error
        except (ValueError, KeyError, TypeError, AttributeError, HTTPException) as error:
            raise Unreachable(self.lobby, NOT_A_LOBBY) from error


def _meaning_of(status: int) -> str:
    """Of an answer that is not the lobby's own."""
    if status in (502, 503, 504):
        return f"HTTP status {status}: a proxy answers, but the lobby behind it does not"
    if status == 404:
        return "HTTP status 404: a website answers, but has no lobby at that path"
    if 300 <= status < 400:
        return f"HTTP status {status}: it points to another address"
    return f"HTTP status {status}"


def _hint(lobby: Invitation, error: Exception) -> str:
    if isinstance(error, ConnectionResetError) and not lobby.secure:
        return "; a lobby that other computers can reach takes only its https:// invitation"
    bare = lobby.port == 443 and not (lobby.path or lobby.fingerprint)
    if isinstance(error, ConnectionRefusedError | TimeoutError) and bare:
        return f"; a lobby with no proxy in front is usually on port {DEFAULT_PORT}"
    if getattr(error, "errno", None) == errno.ENETUNREACH:
        return "; this computer is offline, or lacks that kind of address, IPv4 or IPv6"
    if isinstance(error, ConnectionRefusedError | TimeoutError) and lobby.fingerprint:
        return "; on the host's own network, try an `also at` address that the lobby prints"
    return ""


def _clean(kind: Any, said: dict[str, Any]) -> dict[str, Any]:
    """The fields of a dataclass, from a stranger's JSON, fit to be printed."""
    values = {field.name: said[field.name] for field in fields(kind)}
    return {k: printable(v, MAX_SENTENCE) if isinstance(v, str) else v for k, v in values.items()}
