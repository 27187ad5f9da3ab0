"""Two-player rollback for any deterministic game. docs/netcode.md is the guide.

    with netcode.connect(Tug(), name="tug", slot=0) as match:
        for state in match.frames():
            match.order(netcode.Command("pull"))
    print(match.outcome)

Write a `Game`, test it with `check`, play it with `connect`, and run a recording again with
`play_back`. The names in `__all__` keep working from release to release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from netcode.chance import draw
from netcode.game import TICK_RATE, Command, Commands, Game, Outcome, Result
from netcode.library.errors import ConnectError, GameError
from netcode.moved import keep_old_paths

if TYPE_CHECKING:
    from netcode.library.checking import check
    from netcode.library.connecting import connect
    from netcode.library.match import Match, Status
    from netcode.library.recordings import play_back
    from netcode.replay import ReplayError

__all__ = [
    "TICK_RATE",
    "Command",
    "Commands",
    "ConnectError",
    "Game",
    "GameError",
    "Match",
    "Outcome",
    "ReplayError",
    "Result",
    "Status",
    "check",
    "connect",
    "draw",
    "play_back",
]

# Imported on first use, so that the core can be had on a platform with no sockets.
_ON_DEMAND = {
    "Match": "netcode.library.match",
    "ReplayError": "netcode.replay",
    "Status": "netcode.library.match",
    "check": "netcode.library.checking",
    "connect": "netcode.library.connecting",
    "play_back": "netcode.library.recordings",
}

if not TYPE_CHECKING:  # Or a type checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> Any:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module 'netcode' has no attribute {name!r}")
        return getattr(import_module(_ON_DEMAND[name]), name)


def __dir__() -> list[str]:
    return __all__


keep_old_paths()
