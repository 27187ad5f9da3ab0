"""Sees to it that every game ends, whether or not it can be played.

A match that brings no result puts its game back to waiting. Whoever is then not ready in time is a
no-show, so nobody has to guess whose fault the match was.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import compress
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages.tournaments import EntrantStatus, GameResult
from lobby.server.db.tables import matches, presence, seats
from lobby.server.db.tournament_tables import games
from lobby.server.match_state import Origin
from lobby.server.matchmaking.presence import on_a_live_node
from lobby.server.settings import LobbySettings
from lobby.server.tournaments import store
from lobby.server.tournaments.store import Participant, Tournament

MAX_FAILURES = 4
"""Matches with no result and waits for the room, after which a game is given up as unplayed."""
FEWEST_IN_AN_OUTAGE = 3
JUST_LEFT = 10
"""Seconds from a match in which its player is not yet expected to be ready."""
_AGAINST = {
    (False, True): GameResult.FIRST_BY_FORFEIT,
    (True, False): GameResult.SECOND_BY_FORFEIT,
    (True, True): GameResult.BOTH_FORFEIT,
}
_ABSENT = {result: who for who, result in _AGAINST.items()}

GameRow = sa.Row[Any]


def longest_match(tournament: Tournament, settings: LobbySettings) -> float:
    """From the ticket to the ruling, in seconds, with a few minutes to spare."""
    return tournament.plan.terms.time_limit + 2 * settings.stall_limit + settings.report_wait + 180


class GameWatch:
    """One look at a tournament's open games. While `relay_down`, a failed match is not counted."""

    def __init__(
        self,
        connection: Connection,
        settings: LobbySettings,
        tournament: Tournament,
        relay_down: bool,
        now: float,
    ) -> None:
        self._connection = connection
        self._tournament = tournament
        self._longest_match = longest_match(tournament, settings)
        self._relay_down = relay_down
        self._now = now

    def review(self, people: Sequence[Participant], ready: Collection[int]) -> list[GameRow]:
        """Returns the games that can start now."""
        still_open = games.select().where(store.undecided(self._tournament))
        rows = self._connection.execute(still_open.order_by(games.c.number).with_for_update()).all()
        status = {each.id: each.status for each in people}
        seated = self._seats_of([game.match_id for game in rows if game.match_id])
        startable = []
        overdue = any(not game.playing and self._now >= game.due for game in rows)
        outage = overdue and self._is_room_cut_off(rows, ready)
        for game in rows:
            both, its_seats = (game.first_id, game.second_id), seated[game.match_id]
            if removed := [p for p in both if status[p] is EntrantStatus.REMOVED]:
                self._forfeit(game, removed)
            elif game.playing:
                self._follow(game, its_seats)
            elif _awaits_ruling(its_seats) and self._now < game.due + self._longest_match:
                continue
            elif withdrawn := [p for p in both if status[p] is EntrantStatus.WITHDRAWN]:
                self._forfeit(game, withdrawn)
            elif not (absent := [p for p in both if p not in ready]):
                startable.append(game)
            elif self._now >= game.due and self._any_excused(absent):
                self._change(game, due=self._now + self._tournament.plan.show_up)
            elif self._now >= game.due and outage and game.failures < MAX_FAILURES - 1:
                due = self._now + self._tournament.plan.show_up
                self._change(game, due=due, failures=game.failures + 1)
            elif self._now >= game.due:
                self._forfeit(game, absent)
        return startable

    def _is_room_cut_off(self, rows: Sequence[GameRow], ready: Collection[int]) -> bool:
        """When most players go missing at once, the fault is more likely their network's."""
        playing = {p for game in rows if game.playing for p in (game.first_id, game.second_id)}
        expected = {p for game in rows for p in (game.first_id, game.second_id)}
        g = games.c
        lost = sa.select(g.first_id, g.second_id, g.result).filter_by(code=self._tournament.code)
        for *both, result in self._connection.execute(lost.where(g.result.in_(_ABSENT))):
            expected -= set(compress(both, _ABSENT[result]))
        present = {*playing, *ready}
        missing = len(expected - present)
        return missing >= FEWEST_IN_AN_OUTAGE and missing > len(present)

    def _follow(self, game: GameRow, its_seats: Sequence[sa.Row[Any]]) -> None:
        closed = not its_seats or its_seats[0].state.is_closed
        given_up = any(seat.gave_up for seat in its_seats) and not _awaits_ruling(its_seats)
        leavers = [seat.account_id for seat in its_seats if seat.left_countdown]
        failures = game.failures + (not self._relay_down)
        if closed and len(leavers) == 1:
            self._forfeit(game, leavers)
        elif (closed or given_up) and failures < MAX_FAILURES:
            due = self._now + self._tournament.plan.show_up
            self._change(game, playing=False, failures=failures, due=due)
        elif closed or given_up or self._now >= game.due:
            self._decide(game, GameResult.UNPLAYED)

    def _any_excused(self, absent: Sequence[int]) -> bool:
        """By a node that died under them, or by a match that this tournament gave them."""
        theirs = sa.select(presence.c.account_id).where(presence.c.account_id.in_(absent))
        cut_off = theirs.except_(theirs.where(on_a_live_node(presence, self._now))).exists()
        elsewhere = games.c.code != self._tournament.code
        at_a_match = sa.exists().where(
            *(seats.c.account_id.in_(absent), seats.c.seen > self._now - JUST_LEFT),
            *(matches.c.id == seats.c.match_id, matches.c.origin == Origin.TOURNAMENT),
            ~sa.exists().where(games.c.match_id == matches.c.id, elsewhere).correlate(matches),
            matches.c.created > self._now - self._longest_match,
        )
        return bool(self._connection.scalar(sa.select(cut_off | at_a_match)))

    def _forfeit(self, game: GameRow, absent: Sequence[int]) -> None:
        self._decide(game, _AGAINST[game.first_id in absent, game.second_id in absent])
        for player in absent if self._tournament.stage.is_flexible else ():
            store.set_status(self._connection, self._tournament, player, EntrantStatus.WITHDRAWN)

    def _decide(self, game: GameRow, result: GameResult) -> None:
        self._change(game, match_id=None)
        which = store.numbered(self._tournament, game.number)
        store.decide(self._connection, which, result, self._now)

    def _change(self, game: GameRow, **columns: Any) -> None:
        which = store.numbered(self._tournament, game.number)
        self._connection.execute(games.update().where(which).values(columns))

    def _seats_of(self, match_ids: Sequence[bytes]) -> defaultdict[bytes, list[sa.Row[Any]]]:
        s, seated = seats.c, defaultdict(list)
        for seat in self._connection.execute(
            sa.select(s.match_id, s.account_id, s.reported, s.gave_up, s.left_countdown)
            .add_columns(matches.c.state)
            .join_from(seats, matches)
            .where(s.match_id.in_(match_ids))
        ):
            seated[seat.match_id].append(seat)
        return seated


def _awaits_ruling(its_seats: Sequence[sa.Row[Any]]) -> bool:
    return any(seat.reported and not seat.state.is_closed for seat in its_seats)
