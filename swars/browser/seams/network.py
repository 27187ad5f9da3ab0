"""`swars.client.online.network`, for a page: all goes to the lobby that served it."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from math import inf
from urllib.parse import urlencode

from lobby.client.access import LobbySocket, Unreachable
from lobby.client.background import BackgroundAccess
from lobby.client.calls import ANSWER_TIMEOUT, Answer, LobbyCalls
from lobby.invitation import Invitation
from lobby.messages import Ticket
from lobby.messages.live import WATCH_PATH
from netcode.links.link import LinkError
from netcode.links.relay_binding import RelayBinding
from netcode.links.relay_gateway import GatewaySocket
from netcode.wire.packing import pack
from swars.browser.seams.system import clock, run_aside, scheduler
from swars.browser.shell import lent_shell
from swars.client.match.request import Request
from swars.client.online.context import TicketLinks
from swars.client.online.relay_advice import relay_trouble

NO_GATEWAY = "This lobby has no relay that a browser can reach. Tell its host."
PROBE = pack(("idle", {}))
"""Of a kind that a lobby skips."""
PROBE_SECONDS = 5.0
_shell = lent_shell()


class Client(LobbyCalls):
    """The browser vouches for the lobby, and keeps a login to its origin, so no key is checked."""

    def __init__(self, lobby: Invitation, token: str = "", check: object = None) -> None:
        super().__init__(lobby, token)

    def proven_key(self) -> str:
        return ""

    def lobby_as_shown(self) -> Invitation:
        return self.lobby

    def _exchange(self, target: str, body: bytes | None) -> tuple[int, bytes]:
        # A query may hold a nonce, which is another each time that the call is run.
        key = target.partition("?")[0], body
        answer = scheduler.wait_for(key, partial(_shell.exchange, target, body, ANSWER_TIMEOUT))
        if answer.failure:
            raise Unreachable(self.lobby, answer.failure)
        return answer.status, answer.content.to_bytes()


class _PageAccess(BackgroundAccess):
    def open_socket(self) -> LobbySocket:
        return _PlayersPageSocket(self.lobby, "/socket")

    def open_viewer_socket(self, query: dict[str, str]) -> LobbySocket:
        return _PageSocket(self.lobby, f"{WATCH_PATH}?{urlencode(query)}")

    def open_gateway(self) -> GatewaySocket:
        return _PageGateway(self.lobby)

    def _run(self, call: Callable[[], Answer]) -> Future[Answer]:
        return run_aside(call)


class _PageSocket(LobbySocket):
    def __init__(self, lobby: Invitation, route: str) -> None:
        self._lobby = lobby
        self._socket = _shell.connect(lobby.path + route, False)

    def send(self, data: bytes) -> None:
        self._socket.send(data)

    def receive(self) -> bytes | None:
        if (message := self._socket.take()) is not None:
            return message.to_bytes()
        if failure := self._socket.failure:
            raise Unreachable(self._lobby, failure)
        return None

    def close(self) -> None:
        self._socket.close()


class _PlayersPageSocket(_PageSocket):
    """A page cannot ping. Sending anything at all finds out a connection that has been dropped."""

    _probe_at = inf

    def send(self, data: bytes) -> None:
        self._probe_at = clock() + PROBE_SECONDS
        super().send(data)

    def receive(self) -> bytes | None:
        if clock() >= self._probe_at:
            self.send(PROBE)
        return super().receive()


class _PageGateway(GatewaySocket):
    def __init__(self, lobby: Invitation) -> None:
        self._socket = _shell.connect(f"{lobby.path}/relay", True)

    @property
    def opening(self) -> bool:
        return self._socket.opening

    def send(self, message: bytes) -> None:
        self._socket.send(message)

    def receive(self) -> list[bytes]:
        messages = []
        while (message := self._socket.take()) is not None:
            messages.append(message.to_bytes())
        if not messages and (failure := self._socket.failure):
            raise ConnectionError(failure)
        return messages

    def close(self) -> None:
        self._socket.close()


def access_of(client: Client) -> BackgroundAccess:
    return _PageAccess(client)


def check_links(request: Request) -> None:
    """A page has no choice of links."""


def open_links(request: Request, access: BackgroundAccess, ticket: Ticket) -> TicketLinks:
    if not (ticket.relay and ticket.gateway):
        raise LinkError(NO_GATEWAY)
    relay = RelayBinding(ticket.relay_pass, access.open_gateway)
    return TicketLinks([relay], (), partial(relay_trouble, relay, ticket))
