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
        files = [file.absolute() for file in folder.iterdir() if _is_a_bot(file)]
    except OSError as error:
        raise LeagueError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    players: dict[str, Player] = {}
    for file in sorted(files):
        name = _tidied(file.stem)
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
    meetings = (_meeting(*pair, game, games, seed) for pair in pairs for game in range(games))
    return [LeagueMatch(number, *meeting) for number, meeting in enumerate(meetings, 1)]


def left_out_of(folder: Path, results: Path) -> list[str]:
    """What may be somebody's bot, under a name or in a place that makes it none."""

    def is_suspect(path: Path) -> bool:
        if path.is_dir():
            return path.resolve() != results.resolve() and any(path.glob("*.py"))
        return not _is_a_bot(path)

    shown = (path for path in folder.iterdir() if not path.name.startswith("."))
    return sorted(_tidied(path.name) for path in shown if is_suspect(path))


def _meeting(
    first: LeagueEntrant, second: LeagueEntrant, game: int, games: int, seed: int
) -> tuple[tuple[LeagueEntrant, LeagueEntrant], int]:
    """An odd last game is drawn for each pair, or the order of the names would decide it."""
    is_odd_one = games % 2 and game == games - 1
    purpose = (first.name, second.name) if is_odd_one else (game // 2,)
    is_swapped = draw(2, seed, "side", *purpose) if is_odd_one else game % 2
    sides = (second, first) if is_swapped else (first, second)
    return sides, draw(2**62, seed, "league", *purpose)


def _is_a_bot(file: Path) -> bool:
    return file.suffix.lower() == ".py" and file.name[0] not in "._" and not file.is_dir()


def _tidied(name: str) -> str:
    """The same on macOS, which stores an accent apart from its letter."""
    return "".join(letter if letter.isprintable() else "?" for letter in normalize("NFC", name))
