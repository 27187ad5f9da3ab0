"""What the formats share: entrants, pairings, and how results add up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lobby.messages.tournaments import GameResult

WIN, DRAW, LOSS = 1.0, 0.5, 0.0
SHARES: Mapping[GameResult | None, tuple[float, float]] = {
    GameResult.FIRST_WINS: (WIN, LOSS),
    GameResult.FIRST_BY_FORFEIT: (WIN, LOSS),
    GameResult.SECOND_WINS: (LOSS, WIN),
    GameResult.SECOND_BY_FORFEIT: (LOSS, WIN),
    GameResult.DRAW: (DRAW, DRAW),
    GameResult.BOTH_FORFEIT: (LOSS, LOSS),
}
_BYES: Mapping[GameResult | None, float] = {GameResult.BYE: WIN, GameResult.HALF_BYE: DRAW}


class Entrant(NamedTuple):
    """A list of these is in the order of seeding."""

    id: int
    rating: int
    available: bool = True


class Pairing(NamedTuple):
    """A list of these is in the order in which they were made."""

    round: int
    first: int
    second: int | None
    result: GameResult | None = None


class Encounter(NamedTuple):
    opponent: int
    share: float


@dataclass(frozen=True)
class Placing:
    id: int
    points: float
    wins: int
    draws: int
    losses: int
    tie_break: float
    merit: tuple[float, ...]
    """The greater stands higher, and equals share a rank."""


def encounters(games: Iterable[Pairing]) -> defaultdict[int, list[Encounter]]:
    """Each player's games that count, in order."""
    met: defaultdict[int, list[Encounter]] = defaultdict(list)
    for _, first, second, result in games:
        if second is not None and result in SHARES:
            met[first].append(Encounter(second, SHARES[result][0]))
            met[second].append(Encounter(first, SHARES[result][1]))
    return met


def placing(player: int, met: Sequence[Encounter], points: float, tie_break: float) -> Placing:
    count = Counter(share for _, share in met)
    record = count[WIN], count[DRAW], count[LOSS]
    return Placing(player, float(points), *record, float(tie_break), (points, tie_break))


def in_order(placings: Iterable[Placing]) -> list[Placing]:
    """Equals stay in the order of seeding."""
    return sorted(placings, key=lambda each: each.merit, reverse=True)


def ranks(placings: Sequence[Placing]) -> list[int]:
    first_with: dict[tuple[float, ...], int] = {}
    return [first_with.setdefault(each.merit, n) for n, each in enumerate(placings, 1)]


def sonneborn_berger(entrants: Sequence[Entrant], games: Sequence[Pairing]) -> list[Placing]:
    """A point a win. The tie-break adds each opponent's points, times what was taken off them."""
    met = encounters(games)
    points = defaultdict(float, {p: sum(share for _, share in mine) for p, mine in met.items()})
    for game in games:
        points[game.first] += _BYES.get(game.result, 0)
    return in_order(
        placing(e.id, met[e.id], points[e.id], sum(points[o] * share for o, share in met[e.id]))
        for e in entrants
    )
