"""What a lobby is handed: the modes that it offers, and its limits."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from netcode.game import OpenGame, Rules

DAY = 24 * 3600


@dataclass(frozen=True)
class Offer:
    """A mode with a board: of ratings if its rules are for two, of scores if they are for one."""

    rules: tuple[Rules, ...]
    """Each match is played under one of these, drawn by lot."""
    summary: str = ""

    @property
    def rated(self) -> bool:
        return self.rules[0].players == 2


@dataclass(frozen=True)
class Settings:
    offers: Mapping[str, Offer]
    """By mode. The first is the board shown when none is named."""
    open_game: OpenGame
    """Sent to other processes, so a function at the top of a module."""
    release: str
    relays: tuple[str, ...] = ()
    """Each HOST:PORT; or :PORT, for the host by which a player reached the lobby."""
    allow_bots: bool = False
    pair_cap: int = 10
    """Rated matches between two accounts in 24 hours."""
    report_wait: float = 60
    """Seconds from the first report until a match is settled without the second."""
    stall_limit: float = 30
    max_sockets: int = 25_000
    max_requests: int = 256
    """In progress at once."""
    workers: int = min(4, max(1, (os.cpu_count() or 2) // 2))
    """Processes that referee, and as many again that hash passwords."""
    password_kib: int = 64 * 1024
    clock: Callable[[], float] = time.time
