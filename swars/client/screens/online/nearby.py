"""The lobbies on this network, as buttons."""

from collections.abc import Callable
from functools import partial

from lobby.client.nearby import NearbyLobbies, NearbyLobby
from netcode.links.addresses import format_address
from swars.client.ui.form_state import Pager
from swars.client.ui.page import Button, Widget
from swars.client.ui.stack import Stack

AT_ONCE = 3


class NearbyLobbyList:
    """Listens from its first `update` until `close`."""

    def __init__(self, stack: Stack, pick: Callable[[str], None]) -> None:
        self._heard: list[NearbyLobby] = []
        self._stack, self._pick = stack, pick
        self._listener: NearbyLobbies | None = None
        self._pager = Pager(AT_ONCE)

    @property
    def first_key(self) -> str | None:
        return self._button(self._heard[0]).key if self._heard else None

    def update(self) -> None:
        self._listener = self._listener or NearbyLobbies(self._stack.profile.defaults.bind)
        self._heard = self._listener.lobbies(self._stack.clock())

    def widgets(self) -> list[Widget]:
        shown, turner = self._pager.show(self._heard)
        return [*map(self._button, shown), *turner]

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None

    def _button(self, lobby: NearbyLobby) -> Button:
        """Anybody can choose any title, so the address is beside it."""
        invitation = lobby.invitation
        address = format_address(invitation.host, invitation.port)
        pick = partial(self._pick, str(invitation))
        return Button(f"nearby {invitation}", lobby.title or address, pick, f"nearby, at {address}")
