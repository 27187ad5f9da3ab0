"""Joining a tournament, withdrawing from it, and coming back."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.messages.tournaments import (
    MAX_ENTRANTS,
    OVER,
    EntrantStatus,
    GameResult,
    ReadyToPlay,
    TournamentFormat,
    TournamentState,
)
from lobby.server.boards.rating_update import NEWCOMER
from lobby.server.db.database import Database, Lock
from lobby.server.db.tables import seats, standings
from lobby.server.db.tournament_tables import entrants
from lobby.server.matchmaking.requests import Proposal
from lobby.server.tournaments import store
from lobby.server.tournaments.formats import swiss
from lobby.server.tournaments.formats.scoring import Pairing
from lobby.server.tournaments.store import Tournament
from netcode.wire.datagrams import PROTOCOL_VERSION

MAX_IN_A_ROUND_ROBIN = 64


def admit(database: Database, account_id: int, asked: ReadyToPlay, now: float) -> Proposal:
    """Make the player an active entrant, before the request is queued. May raise Refusal."""
    if asked.protocol != PROTOCOL_VERSION:
        who = "You" if asked.protocol < PROTOCOL_VERSION else "Its host"
        raise Refusal(f"Your game and the lobby speak different versions. {who} must upgrade.", 409)
    with database.read() as connection:
        tournament = store.find(connection, asked.code)
        seat = sa.select(seats.c.slot).filter_by(key=asked.key, account_id=account_id)
        # A match that is on can be rejoined, whatever has become of its tournament.
        returning = connection.scalar(seat) is not None
        settled = returning or _status(connection, tournament, account_id) is EntrantStatus.ACTIVE
    if not settled:
        with database.write(Lock.QUEUE) as connection:
            enter(connection, store.find(connection, asked.code), account_id, now)
    # Whether a game is rated is settled when it is arranged, so a guest may wait for one.
    return Proposal(replace(tournament.plan.terms, rated=False), tournament.rules.version)


def enter(connection: Connection, tournament: Tournament, account_id: int, now: float) -> None:
    """May raise Refusal."""
    if _status(connection, tournament, account_id):
        store.set_status(connection, tournament, account_id, EntrantStatus.ACTIVE)
        return
    counted = sa.select(sa.func.count(), sa.func.max(entrants.c.seed))
    size, last_seed = connection.execute(counted.where(entrants.c.code == tournament.code)).one()
    most = (
        MAX_IN_A_ROUND_ROBIN if tournament.format is TournamentFormat.ROUND_ROBIN else MAX_ENTRANTS
    )
    late = tournament.state is not TournamentState.OPEN
    if late and not takes_latecomers(tournament):
        raise Refusal("That tournament is too far on to be joined.", 409)
    if size >= most:
        raise Refusal(f"That tournament is full, with {most} players.", 409)
    connection.execute(
        entrants.insert().values(
            code=tournament.code,
            account_id=account_id,
            status=EntrantStatus.ACTIVE,
            joined=now,
            rating=ratings(connection, tournament, [account_id])[account_id],
            seed=last_seed + 1 if late else None,
        )
    )
    if tournament.stage is TournamentFormat.SWISS and tournament.round:
        half_bye = Pairing(tournament.round, account_id, None, GameResult.HALF_BYE)
        store.add_games(connection, tournament, [half_bye], now)


def takes_latecomers(tournament: Tournament) -> bool:
    if tournament.stage is TournamentFormat.SWISS:
        return swiss.admits(tournament.round, tournament.plan.rounds)
    return tournament.stage is TournamentFormat.ARENA


def withdraw(connection: Connection, tournament: Tournament, account_id: int) -> None:
    """Before the start it leaves no trace. May raise Refusal."""
    if not _status(connection, tournament, account_id):
        raise Refusal("You are not in that tournament.", 409)
    if tournament.state is TournamentState.OPEN:
        connection.execute(entrants.delete().filter_by(code=tournament.code, account_id=account_id))
    else:
        store.set_status(connection, tournament, account_id, EntrantStatus.WITHDRAWN)


def ratings(connection: Connection, tournament: Tournament, ids: Sequence[int]) -> dict[int, int]:
    """In a mode with a board of scores, everybody has a newcomer's."""
    s = standings.c
    rated = s.mode == tournament.plan.terms.mode, s.mu.is_not(None), s.account_id.in_(ids)
    found = connection.execute(sa.select(s.account_id, s.points).where(*rated))
    return dict.fromkeys(ids, NEWCOMER.points) | {row[0]: row[1] for row in found}


def _status(
    connection: Connection, tournament: Tournament, account_id: int
) -> EntrantStatus | None:
    """Raises Refusal if the player can have no part in it."""
    if tournament.state is TournamentState.FINISHED:
        raise Refusal("The tournament is over.", OVER)
    mine = sa.select(entrants.c.status).filter_by(code=tournament.code, account_id=account_id)
    status: EntrantStatus | None = connection.scalar(mine)
    if status is EntrantStatus.REMOVED:
        raise Refusal("The organiser has removed you from this tournament.", 403)
    return status
