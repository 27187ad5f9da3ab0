"""What a match's ruling means to its tournament. Each runs in the transaction that rules."""

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages.tournaments import GameResult, TournamentState
from lobby.server.db.tournament_tables import games, tournaments
from lobby.server.settings import LobbySettings
from lobby.server.tournaments import store
from netcode.game import Outcome, Result

_PLAYED = GameResult.FIRST_WINS, GameResult.SECOND_WINS, GameResult.DRAW
_ONE_WINS = Outcome((Result.WIN, Result.LOSS), "")


def note_ruling(
    connection: Connection,
    settings: LobbySettings,
    match: sa.Row[tuple[object, ...]],
    outcome: Outcome,
    score: tuple[int, ...],
) -> None:
    """A match with no result leaves its game open, to be played again or forfeited."""
    if Result.ABORTED in outcome.results:
        return
    first, second = (int(result is Result.WIN) for result in outcome.results)
    are_partners = len(set(settings.results_of(match.mode, _ONE_WINS))) == 1
    if first == second and are_partners:
        first, second = score
    result = GameResult.DRAW if first == second else _PLAYED[first < second]
    store.decide(connection, games.c.match_id == match.id, result, settings.clock())


def note_void(connection: Connection, match_id: bytes) -> None:
    """A result stands if it was set by hand, or if a knockout has gone on from it."""
    g, later = games.c, games.alias()
    both = g.first_id, g.second_id
    gone_on = sa.exists().where(
        *(later.c.code == g.code, later.c.number > g.number, later.c.decided.is_not(None)),
        later.c.first_id.in_(both) | later.c.second_id.in_(both),
    )
    t = tournaments.c
    over = sa.exists().where(t.code == g.code, t.state == TournamentState.FINISHED)
    its_game = g.match_id == match_id, g.result.in_(_PLAYED), ~g.corrected
    void = games.update().where(*its_game, ~(g.knockout & (gone_on | over)))
    connection.execute(void.values(result=GameResult.VOID))
