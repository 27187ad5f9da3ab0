"""A knockout: a bracket of ties, each the best of some games, and a tie for third place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lobby.messages.tournaments import GameResult
from lobby.server.tournaments.formats.scoring import (
    DRAW,
    LOSS,
    SHARES,
    WIN,
    Entrant,
    Pairing,
    Placing,
    encounters,
    in_order,
    placing,
)
from lobby.server.tournaments.formats.sides import SideHistory

MOST_DRAWS = 5
"""After so many in one tie it goes to the leader, or else to the higher seed."""
_ENDS_A_TIE = GameResult.BOTH_FORFEIT, GameResult.UNPLAYED


@dataclass(frozen=True)
class Tie:
    round: int
    players: tuple[int | None, int | None]
    """None is a bye or, until the tie is `drawn`, a player who is not yet known."""
    drawn: bool
    for_third: bool = False
    wins: tuple[int, ...] = (0, 0)
    games: tuple[int, ...] = ()
    """Its games, as places in the list of all."""
    decided: bool = False
    winner: int | None = None

    @property
    def loser(self) -> int | None:
        return self.players[self.players[0] == self.winner] if self.decided else None


def bracket(entrants: Sequence[Entrant], games: Sequence[Pairing], best_of: int) -> list[Tie]:
    """Round by round, from the top, with the final last. It needs two entrants."""
    seed = {each.id: number for number, each in enumerate(entrants)}
    between: defaultdict[frozenset[int | None], list[int]] = defaultdict(list)
    for number, game in enumerate(games):
        if game.result is not GameResult.VOID:
            between[frozenset((game.first, game.second))].append(number)

    def played(tie: Tie) -> Tie:
        a, b = tie.players
        if not tie.drawn:
            return tie
        if a is None or b is None:
            return replace(tie, decided=True, winner=b if a is None else a)
        wins, draws = {a: 0, b: 0}, 0
        for number in between[frozenset((a, b))]:
            _, first, _, result = games[number]
            shares = SHARES.get(result, (LOSS, LOSS))
            if WIN in shares:
                wins[first if shares[0] == WIN else a + b - first] += 1
            draws += DRAW in shares
            tie = replace(tie, wins=(wins[a], wins[b]), games=(*tie.games, number))
            if max(tie.wins) > best_of // 2 or draws == MOST_DRAWS or result in _ENDS_A_TIE:
                return replace(
                    tie, decided=True, winner=max(a, b, key=lambda p: (wins[p], -seed[p]))
                )
        return tie

    lines = [entrants[n].id if n < len(entrants) else None for n in _seeding(len(entrants))]
    latest = [played(Tie(1, two, True)) for two in zip(lines[::2], lines[1::2], strict=True)]
    ties = list(latest)
    while len(latest) > 1:
        feeders, latest = zip(latest[::2], latest[1::2], strict=True), []
        for a, b in feeders:
            latest.append(played(Tie(a.round + 1, (a.winner, b.winner), a.decided and b.decided)))
        if len(latest) == 1:
            ties.append(played(Tie(a.round + 1, (a.loser, b.loser), latest[0].drawn, True)))
        ties += latest
    return ties


def pairings(ties: Sequence[Tie], games: Sequence[Pairing]) -> list[Pairing]:
    """The next game of each tie that is ready for one."""
    sides = SideHistory(games)
    return [
        sides.seat(tie.round, a, b)
        for tie in ties
        if (a := tie.players[0]) is not None and (b := tie.players[1]) is not None
        if not tie.decided and all(games[number].result for number in tie.games)
    ]


def strays(ties: Sequence[Tie], games: Sequence[Pairing]) -> list[int]:
    """The games for which a corrected result has left no place in the bracket."""
    placed = {number for tie in ties for number in tie.games}
    return [n for n, g in enumerate(games) if n not in placed and g.result is not GameResult.VOID]


def standings(entrants: Sequence[Entrant], games: Sequence[Pairing], best_of: int) -> list[Placing]:
    """By how far each has come. The points are the games won."""
    reached: defaultdict[int | None, float] = defaultdict(float)
    for tie in bracket(entrants, games, best_of) if len(entrants) > 1 else ():
        if tie.for_third:
            reached[tie.winner] += 0.5
            continue
        reached.update(dict.fromkeys(tie.players, tie.round))
        reached[tie.winner] = tie.round + 1
    met = encounters(games)
    placings = (
        placing(e.id, met[e.id], sum(share == WIN for _, share in met[e.id]), 0) for e in entrants
    )
    return in_order(replace(each, merit=(reached[each.id],)) for each in placings)


def _seeding(entrants: int) -> list[int]:
    """The seeds from the top line down, so that the best meet as late as can be."""
    lines = [0, 1]
    while len(lines) < entrants:
        lines = [each for seed in lines for each in (seed, 2 * len(lines) - 1 - seed)]
    return lines
