"""A pause in a rated match: what leaving it would cost, and when it ends by itself."""

from enum import Enum, auto
from typing import Any

from lobby.messages import LONG_PAUSE, Heard
from netcode.peer import Peer

UNRULED_LIMIT = 60.0
"""Seconds of pause, with no sign that the lobby is ending it, after which the game gives up."""


class LeavingCost(Enum):
    LOSS_IF_THEY_RETURN = auto()
    NOTHING = auto()
    UNKNOWN = auto()
    """The lobby may be down, or may be watching the opponent wait for me."""


_COSTS = {
    LeavingCost.LOSS_IF_THEY_RETURN: "If you leave now and {} comes back, you lose.",
    LeavingCost.NOTHING: (
        "If you leave now, the match does not count, unless {} has already finished it."
    ),
    LeavingCost.UNKNOWN: "If you leave, you lose only if the lobby sees {} waiting for you.",
}


class RatedPause:
    """Times are on the peer's count of held seconds, which stands still while a computer sleeps."""

    def __init__(self) -> None:
        self._forfeit_in: float | None = None
        self._free_at: int | None = None
        """The frontier at which the lobby has said that I may leave."""
        self._frontier: int | None = None
        self.can_be_won = True
        """False while the lobby cannot blame the opponent, however long this lasts."""
        self._held = self._moved_at = self._ruling_at = 0.0

    def update(self, peer: Peer[Any]) -> None:
        self._held, frontier = peer.pause.seconds, peer.histories[peer.slot].frontier
        if frontier != self._frontier:
            self._frontier, self._moved_at = frontier, self._held
        self._ruling_at = min(self._ruling_at, self._held)

    def note_reply(self, heard: Heard, slot: int) -> None:
        left = min(heard.seconds_left) if heard.again else None
        counting = left is not None and self._forfeit_in is not None and left < self._forfeit_in
        if counting or heard.spans:
            self._ruling_at = self._held
        self._forfeit_in, self.can_be_won = left, not heard.opponent_may_leave
        self._free_at = heard.frontiers[slot] if heard.may_leave else None

    @property
    def is_over(self) -> bool:
        return self._held - self._ruling_at >= UNRULED_LIMIT

    @property
    def is_free_to_leave(self) -> bool:
        return self._free_at is not None and self._free_at == self._frontier

    @property
    def is_long(self) -> bool:
        """Then I leave without signing a quit, which the opponent could keep and use later."""
        return self.is_free_to_leave or self._held - self._moved_at >= LONG_PAUSE

    def seconds_left(self, lobby_heard: bool) -> float:
        if lobby_heard and self._forfeit_in is not None:
            return self._forfeit_in
        return max(UNRULED_LIMIT - self._held + self._ruling_at, 0)

    def cost_line(self, lobby_heard: bool, opponent: str) -> str:
        unknown = self.is_long and not lobby_heard
        cost = LeavingCost.UNKNOWN if unknown else LeavingCost.LOSS_IF_THEY_RETURN
        return _COSTS[LeavingCost.NOTHING if self.is_free_to_leave else cost].format(opponent)
