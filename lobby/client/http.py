"""A lobby's client on a computer's own sockets. Every method blocks, and may raise Refusal."""

import errno
import hashlib
import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from http.client import HTTPException
from ssl import SSLEOFError

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from lobby.client.access import NOT_A_LOBBY, Unreachable
from lobby.client.calls import ANSWER_TIMEOUT, LobbyCalls
from lobby.client.certificates import never_expires
from lobby.client.dialling import CONNECT_TIMEOUT, Dialler, cause_of, http_on
from lobby.client.tls_bridge import plain_end_of
from lobby.identity import NONCE_BYTES, key_proven_by
from lobby.invitation import DEFAULT_PORT, Invitation
from lobby.messages import (
    API_VERSION,
    MAX_MESSAGE_BYTES,
    Hello,
    Refusal,
    encode,
)
from lobby.pins import key_fingerprint

# A lost connection is raised as Unreachable. With no handler, it would also print a traceback.
_SOCKET_LOG = logging.getLogger("lobby.client.socket")
_SOCKET_LOG.addHandler(logging.NullHandler())


class Client(LobbyCalls):
    def __init__(
        self, lobby: Invitation, token: str = "", check: "Callable[[Client], None] | None" = None
    ) -> None:
        """The token is sent nowhere until `check` has once returned without raising."""
        super().__init__(lobby, token)
        self._check = check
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

    def _exchange(self, target: str, body: bytes | None) -> tuple[int, bytes]:
        connection = self.dialler.dial()
        with closing(http_on(connection, self.lobby)) as asking:
            connection.settimeout(ANSWER_TIMEOUT)
            # A lobby that refuses a large body may hang up before all of it is sent.
            with suppress(ConnectionError, SSLEOFError):
                headers = {"content-type": "application/json", "user-agent": "swars"}
                asking.request("GET" if body is None else "POST", target, body, headers)
            reply = asking.getresponse()
            content = reply.read(MAX_MESSAGE_BYTES)
            if reply.length:
                raise ConnectionError("its answer was cut short")
        return reply.status, content

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with super()._explained():
            try:
                yield
            except (OSError, WebSocketException) as error:
                raise Unreachable(self.lobby, cause_of(error) + _hint(self.lobby, error)) from error
            except HTTPException as error:
                raise Unreachable(self.lobby, NOT_A_LOBBY) from error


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
