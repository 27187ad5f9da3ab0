"""Asks a tournament's format what comes next: more games, a knockout, or the end."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages.tournaments import EntrantStatus, GameResult, TournamentFormat
from lobby.server.db.tournament_tables import games
from lobby.server.tournaments import organising, store
from lobby.server.tournaments.formats import arena, knockout, round_robin, swiss
from lobby.server.tournaments.formats.scoring import Entrant, Pairing, Placing
from lobby.server.tournaments.store import Participant, Tournament

BETWEEN_GAMES = 12
"""Seconds after a game in which an arena still expects its players back."""


def pair_next(
    connection: Connection,
    tournament: Tournament,
    people: Sequence[Participant],
    ready: Sequence[int],
    now: float,
) -> None:
    """`ready` has the longest waiter first."""
    if tournament.stage is TournamentFormat.KNOCKOUT:
        _pair_ties(connection, tournament, people, now)
    elif tournament.ends is None:
        _pair_round(connection, tournament, people, now)
    elif now < tournament.ends:
        _pair_waiters(connection, tournament, people, ready, now)
    else:
        store.decide(connection, store.undecided(tournament), GameResult.VOID, now)
        _end_first_stage(connection, tournament, people, now)


def first_stage_table(
    tournament: Tournament, field: Sequence[Entrant], played: Sequence[Pairing]
) -> list[Placing]:
    if tournament.format is TournamentFormat.ARENA:
        return arena.standings(field, played)
    return swiss.standings(field, played)


def _pair_waiters(
    connection: Connection,
    tournament: Tournament,
    people: Sequence[Participant],
    ready: Sequence[int],
    now: float,
) -> None:
    if len(ready) < 2:
        return
    g, field = games.c, store.field_of(people, knockout=False)
    lately = g.code == tournament.code, g.decided.is_(None) | (g.decided > now - BETWEEN_GAMES)
    recent = connection.execute(sa.select(g.first_id, g.second_id, g.decided).where(*lately)).all()
    active = {each.id for each in field if each.available}
    busy = {player for *two, decided in recent if decided is None for player in two}
    waiting = [player for player in ready if player in active and player not in busy]
    if len(waiting) > 1:
        others = {player for *two, _ in recent for player in two} & active - set(waiting)
        played = list(store.history(connection, tournament, knockout=False).values())
        pairings = arena.pairings(field, played, waiting, bool(others))
        store.add_games(connection, tournament, pairings, now)


def _pair_round(
    connection: Connection, tournament: Tournament, people: Sequence[Participant], now: float
) -> None:
    if connection.scalar(sa.select(sa.exists().where(store.undecided(tournament)))):
        return
    field, round_ = store.field_of(people, knockout=False), tournament.round + 1
    pairings: list[Pairing] = []
    if tournament.format is TournamentFormat.ROUND_ROBIN:
        pairings = round_robin.pairings(field, round_)
    elif round_ <= tournament.plan.rounds:
        played = list(store.history(connection, tournament, knockout=False).values())
        pairings = swiss.pairings(field, played, round_)
    if pairings:
        store.add_games(connection, tournament, pairings, now)
        store.change(connection, tournament, round=round_)
    else:
        _end_first_stage(connection, tournament, people, now)


def _end_first_stage(
    connection: Connection, tournament: Tournament, people: Sequence[Participant], now: float
) -> None:
    played = list(store.history(connection, tournament, knockout=False).values())
    table = first_stage_table(tournament, store.field_of(people, knockout=False), played)
    removed = {each.id for each in people if each.status is EntrantStatus.REMOVED}
    top = [each.id for each in table if each.id not in removed][: tournament.plan.knockout]
    if len(top) < 2:
        organising.finish(connection, tournament, now)
        return
    store.set_seeds(connection, tournament, top, knockout=True)
    store.change(connection, tournament, in_knockout=True, round=0, ends=None)
    tournament = replace(tournament, in_knockout=True, round=0, ends=None)
    _pair_ties(connection, tournament, store.participants(connection, tournament), now)


def _pair_ties(
    connection: Connection, tournament: Tournament, people: Sequence[Participant], now: float
) -> None:
    history = store.history(connection, tournament, knockout=True)
    numbers, played = list(history), list(history.values())
    field = store.field_of(people, knockout=True)
    ties = knockout.bracket(field, played, tournament.plan.terms.best_of)
    if strays := [numbers[place] for place in knockout.strays(ties, played)]:
        store.decide(connection, store.numbered(tournament, *strays), GameResult.VOID, now)
    store.add_games(connection, tournament, knockout.pairings(ties, played), now)
    if not (open_rounds := [tie.round for tie in ties if not tie.decided]):
        organising.finish(connection, tournament, now)
    elif open_rounds[0] != tournament.round:
        store.change(connection, tournament, round=open_rounds[0])
