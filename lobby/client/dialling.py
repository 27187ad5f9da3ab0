"""The one way to connect to a lobby: at any address of its name, by the proxy, and in TLS."""

import http.client
import re
import socket
import ssl
from contextlib import closing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from queue import Empty, SimpleQueue
from threading import Lock, Thread

from lobby.client import certificates
from lobby.client.proxies import Proxy, ProxyRefused, is_nearby, proxy_for
from lobby.invitation import Invitation
from netcode.links.interfaces import resolve
from netcode.wire.endpoints import Address

CONNECT_TIMEOUT = 5.0
NEARBY_TIMEOUT = 2.0
"""For a private address, when the proxy is still to be tried."""
HEAD_START = 0.25
"""Of each address of a name over the next."""


class Dialler:
    """Remembers the way that worked, and tries it first. Threads may share one."""

    def __init__(self, lobby: Invitation) -> None:
        self.lobby = lobby
        self.proxy_used: Proxy | None = None
        self.certificate = b""
        """The latest that was trusted."""
        self._has_connected = False

    def dial(self) -> socket.socket:
        """Blocks. Nothing is sent to a lobby that is not trusted. May raise OSError or Refusal."""
        if not self.lobby.secure:
            return self._reach()
        try:
            connection = self._context.wrap_socket(self._reach(), server_hostname=self.lobby.host)
        except ssl.SSLCertVerificationError as error:
            raise certificates.why_distrusted(self.lobby, error, *self._inspect()) from error
        except ssl.SSLError as error:
            if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
                raise ConnectionError("what answers there does not speak https") from error
            raise
        try:
            certificate = connection.getpeercert(binary_form=True) or b""
            if self.lobby.fingerprint:
                certificates.check_pin(self.lobby, certificate)
        except Exception:
            connection.close()
            raise
        self.certificate = certificate
        return connection

    @cached_property
    def _context(self) -> ssl.SSLContext:
        return certificates.context_for(self.lobby)

    def _reach(self) -> socket.socket:
        lobby, proxy = self.lobby, proxy_for(self.lobby)
        if proxy is None:
            return connect_to((lobby.host, lobby.port), CONNECT_TIMEOUT)
        direct_first = self.proxy_used is None and (self._has_connected or is_nearby(lobby.host))
        ways = (None, proxy) if direct_first else (proxy, None)
        causes = []
        for way in ways:
            try:
                connection = self._reach_by(way, hurry=direct_first and proxy.usable)
            except OSError as error:
                if isinstance(error, ProxyRefused) and not direct_first:
                    raise  # Its no stands. Only a proxy that is not there is passed over.
                named = way is None or isinstance(error, ProxyRefused)
                causes.append(cause_of(error) if named else f"{way}: {cause_of(error)}")
            else:
                self.proxy_used, self._has_connected = way, True
                return connection
        raise ConnectionError("; ".join(causes))

    def _reach_by(self, proxy: Proxy | None, hurry: bool) -> socket.socket:
        if proxy is None:
            address = self.lobby.host, self.lobby.port
            return connect_to(address, NEARBY_TIMEOUT if hurry else CONNECT_TIMEOUT)
        if not proxy.usable:
            raise ConnectionError("the game can use only an http:// proxy")
        connection = connect_to(proxy.address, CONNECT_TIMEOUT)
        try:
            proxy.tunnel(connection, self.lobby)
        except OSError:
            connection.close()
            raise
        return connection

    def _inspect(self) -> tuple[bytes, datetime | None]:
        """The certificate and the clock of a server that is not trusted. It is told no secret."""
        context, host = certificates.unchecking_context(), self.lobby.host
        with context.wrap_socket(self._reach(), server_hostname=host) as connection:
            certificate, time = connection.getpeercert(binary_form=True) or b"", None
            with (
                suppress(OSError, ValueError, http.client.HTTPException),
                closing(http_on(connection, self.lobby)) as asking,
            ):
                asking.request("HEAD", f"{self.lobby.path}/")
                time = parsedate_to_datetime(asking.getresponse().getheader("date", ""))
        return certificate, time and time.astimezone(UTC)


def http_on(connection: socket.socket, lobby: Invitation) -> http.client.HTTPConnection:
    """For one request on a connection that has been dialled."""
    asking = http.client.HTTPConnection(lobby.host, lobby.port)
    asking.sock, asking.auto_open = connection, 0
    asking.default_port = 443 if lobby.secure else 80
    return asking


def cause_of(error: Exception) -> str:
    return re.sub(r"\[\w+ -?\d+\] ", "", str(error))


def connect_to(address: Address, seconds: float) -> socket.socket:
    """To whichever address of a name answers first, so that a dead one costs little."""
    results: SimpleQueue[socket.socket | OSError] = SimpleQueue()
    won = Lock()

    def attempt(host: str) -> None:
        try:
            connection = socket.create_connection((host, address[1]), seconds)
        except OSError as error:
            results.put(error)
            return
        if won.acquire(blocking=False):
            results.put(connection)
        else:
            connection.close()

    untried = resolve(address[0])
    errors: list[OSError] = []
    count = len(untried)
    while len(errors) < count:
        if untried:
            Thread(target=attempt, args=(untried.pop(0),), name="dial", daemon=True).start()
        with suppress(Empty):
            result = results.get(timeout=HEAD_START if untried else None)
            if isinstance(result, socket.socket):
                result.settimeout(CONNECT_TIMEOUT)
                result.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return result
            errors.append(result)
    raise errors[-1]  # The quickest to fail is often just a family that this computer lacks.
