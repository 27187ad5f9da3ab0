"""A Swiss: in each round, players with equal scores meet, and no two meet twice."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, zip_longest

from lobby.messages.tournaments import GameResult
from lobby.server.tournaments.formats.matching import cheapest_pairs
from lobby.server.tournaments.formats.scoring import Entrant, Pairing, sonneborn_berger
from lobby.server.tournaments.formats.sides import SideHistory

standings = sonneborn_berger
_SCORE_WEIGHT, _SIDE_WEIGHT = 10**12, 10**6
"""Scores matter most, then sides, and then the draw within a score."""


def admits(rounds_begun: int, rounds: int) -> bool:
    return rounds_begun <= rounds // 2


def pairings(entrants: Sequence[Entrant], games: Sequence[Pairing], round_: int) -> list[Pairing]:
    """Nothing, if the available players cannot all be paired."""
    available = {each.id for each in entrants if each.available}
    halves = {p.id: int(2 * p.points) for p in standings(entrants, games) if p.id in available}
    met = {(game.first, game.second) for game in games}
    sides = SideHistory(games)

    def paired(players: Sequence[int]) -> list[Pairing]:
        place = {player: n for n, player in enumerate(_draw(players, halves))}

        def cost(a: int, b: int) -> int | None:
            if (a, b) in met or (b, a) in met:
                return None
            gap, apart = halves[a] - halves[b], abs(place[a] - place[b])
            return gap**2 * _SCORE_WEIGHT + sides.clash(a, b) * _SIDE_WEIGHT + apart

        pairs = cheapest_pairs(list(place), cost)
        # Between equals, the higher is first on every other board.
        seated = [sides.seat(round_, *pair[:: (-1) ** n]) for n, pair in enumerate(pairs)]
        return seated if 2 * len(pairs) == len(players) else []

    if len(halves) % 2 == 0:
        return paired(list(halves))
    byes = Counter(game.first for game in games if game.result is GameResult.BYE)
    fewest = min(byes[player] for player in halves)
    for resting in reversed(halves):
        if byes[resting] == fewest and (found := paired([p for p in halves if p != resting])):
            return [*found, Pairing(round_, resting, None, GameResult.BYE)]
    return []


def _draw(players: Sequence[int], halves: dict[int, int]) -> list[int]:
    """Within a score, each of the top half comes next to its like in the bottom half."""
    order: list[int] = []
    for _, alike in groupby(players, key=halves.__getitem__):
        group = list(alike)
        middle = (len(group) + 1) // 2
        order += (
            p for two in zip_longest(group[:middle], group[middle:]) for p in two if p is not None
        )
    return order
