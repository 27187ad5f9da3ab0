"""Who is in a league, and which matches they play."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from unicodedata import normalize

from netcode.chance import draw
from swars.bots.pilots import Player
from swars.modes.mode import Skill

MAX_ENTRANTS = 200
MAX_MATCHES = 50_000


class LeagueError(Exception):
    """The message names the cause and the next step."""


@dataclass(frozen=True)
class LeagueEntrant:
    name: str
    player: Player


@dataclass(frozen=True)
class LeagueMatch:
    number: int
    sides: tuple[LeagueEntrant, LeagueEntrant]
    seed: int


def entrants_in(folder: Path, levels: Sequence[Skill]) -> list[LeagueEntrant]:
    """A file whose name begins with `_` or `.` is no entrant, so bots may share code in one."""
    try:
        files = [
            file.absolute()
            for file in folder.iterdir()
            if file.suffix.lower() == ".py" and file.name[0] not in "._" and not file.is_dir()
        ]
    except OSError as error:
        raise LeagueError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    players: dict[str, Player] = {}
    for file in sorted(files):
        name = _name_of(file)
        while name in players:
            name += " (another)"
        players[name] = file
    for level in dict.fromkeys(levels):
        players[f"{level} (built in)" if level in players else level.value] = level
    if len(players) < 2:
        raise LeagueError(
            f"A league needs two bots, and {folder} holds {len(files)}. Put each one's .py file "
            "directly in it, or add the computer with --with easy,normal."
        )
    if len(players) > MAX_ENTRANTS:
        raise LeagueError(f"A league takes {MAX_ENTRANTS} bots, and {folder} holds {len(files)}.")
    return [LeagueEntrant(name, players[name]) for name in sorted(players)]


def schedule(entrants: Sequence[LeagueEntrant], games: int, seed: int) -> list[LeagueMatch]:
    """All pairs play the same seeds, from each side, so a new entrant changes no other result."""
    pairs = list(combinations(entrants, 2))
    if len(pairs) * games > MAX_MATCHES:
        raise LeagueError(f"That is over {MAX_MATCHES:,} matches. Ask for fewer --games.")
    seeds = [draw(2**62, seed, "league", game // 2) for game in range(games)]
    meetings = (
        ((second, first) if game % 2 else (first, second), seeds[game])
        for first, second in pairs
        for game in range(games)
    )
    return [LeagueMatch(number, *meeting) for number, meeting in enumerate(meetings, 1)]


def _name_of(file: Path) -> str:
    """The same on macOS, which stores an accent apart from its letter."""
    stem = normalize("NFC", file.stem)
    return "".join(letter if letter.isprintable() else "?" for letter in stem)
