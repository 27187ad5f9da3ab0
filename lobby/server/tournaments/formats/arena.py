"""An arena: play as many games as the time allows."""

from collections.abc import Sequence

from lobby.server.tournaments.formats.matching import cheapest_pairs
from lobby.server.tournaments.formats.scoring import (
    DRAW,
    WIN,
    Encounter,
    Entrant,
    Pairing,
    Placing,
    encounters,
    in_order,
    placing,
)
from lobby.server.tournaments.formats.sides import SideHistory

WINS_FOR_A_STREAK = 2
PERFORMANCE_SPAN = 1000
"""A win is worth the opponent's rating and half of this, and a loss as much less."""


def standings(entrants: Sequence[Entrant], games: Sequence[Pairing]) -> list[Placing]:
    met, ratings = encounters(games), {each.id: each.rating for each in entrants}

    def performance(mine: Sequence[Encounter]) -> int:
        total = sum(ratings[other] + PERFORMANCE_SPAN * (share - DRAW) for other, share in mine)
        return round(total / len(mine)) if mine else 0

    return in_order(
        placing(each.id, met[each.id], _points(met[each.id]), performance(met[each.id]))
        for each in sorted(entrants, key=lambda each: -each.rating)
    )


def pairings(
    entrants: Sequence[Entrant], games: Sequence[Pairing], waiting: Sequence[int], others: bool
) -> list[Pairing]:
    """`waiting` has the longest waiter first. `others` says whether more will soon be free."""
    turn = {player: number for number, player in enumerate(waiting)}
    rank = {each.id: n for n, each in enumerate(standings(entrants, games)) if each.id in turn}
    last: dict[int | None, int | None] = {}
    for game in games if others or len(waiting) > 2 else ():
        last[game.first], last[game.second] = game.second, game.first
    sides, above_any_distance = SideHistory(games), len(entrants) ** 3 * 8

    def cost(a: int, b: int) -> int | None:
        if last.get(a) == b or last.get(b) == a:
            return None
        distance = 4 * (rank[a] - rank[b]) ** 2 + min(sides.clash(a, b), 3)
        return (turn[a] + turn[b]) * above_any_distance + distance

    return [sides.seat(0, a, b) for a, b in cheapest_pairs(list(rank), cost)]


def _points(mine: Sequence[Encounter]) -> float:
    points, streak = 0.0, 0
    for _, share in mine:
        points += 2 * share * (2 if streak >= WINS_FOR_A_STREAK else 1)
        streak = streak + 1 if share == WIN else 0
    return points
