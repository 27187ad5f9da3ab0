"""Tournaments, as anybody may read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages.people import Entered
from lobby.messages.tournaments import (
    MAX_GAMES_SHOWN,
    EntrantStatus,
    GameLine,
    TableLine,
    TournamentFormat,
    TournamentState,
    TournamentSummary,
    TournamentTable,
    knockout_stage,
)
from lobby.server.db.tables import accounts
from lobby.server.db.tournament_tables import entrants, games, tournaments
from lobby.server.tournaments import store
from lobby.server.tournaments.entering import takes_latecomers
from lobby.server.tournaments.formats import knockout
from lobby.server.tournaments.formats.knockout import Tie
from lobby.server.tournaments.formats.scoring import Placing, in_order, placing, ranks
from lobby.server.tournaments.pairing import first_stage_table
from lobby.server.tournaments.store import Participant, Tournament

MOST_LISTED, FINISHED_LISTED = 50, 10
NAME_WITHHELD = "(removed)"
"""In place of an entrant who was removed, banned or deleted."""


@dataclass(frozen=True)
class TournamentView:
    table: TournamentTable
    """With the latest of all its games."""
    bracket: Sequence[Tie]
    names: Mapping[int, str]
    can_be_joined: bool


def listed(
    connection: Connection, now: float, unlisted_too: bool = False, finished: int = FINISHED_LISTED
) -> list[TournamentSummary]:
    """Those that are on, then those that are open, and then the latest to have finished."""
    t = tournaments.c
    over = t.state == TournamentState.FINISHED
    public = t.listed, accounts.c.banned.is_not(True)
    shown = _summaries() if unlisted_too else _summaries().where(*public)
    to_come = shown.where(~over).order_by(t.state == TournamentState.OPEN, t.created.desc())
    was_played = sa.exists().where(games.c.code == t.code)
    past = shown.where(over, was_played).order_by(t.driven.desc())
    return [
        _summary(row, now)
        for query, most in ((to_come, MOST_LISTED), (past, finished))
        for row in connection.execute(query.limit(most)).all()
    ]


def entered_by(connection: Connection, account_id: int) -> Entered | None:
    """The unfinished tournament that the account joined last, with one that is on coming first."""
    t, e = tournaments.c, entrants.c
    mine = e.account_id == account_id, e.status != EntrantStatus.REMOVED
    unfinished = t.state.in_([each for each in TournamentState if each != TournamentState.FINISHED])
    found = tournaments.select().join(entrants).where(*mine, unfinished)
    row = connection.execute(
        found.order_by(t.state == TournamentState.OPEN, e.joined.desc()).limit(1)
    ).first()
    return Entered(row.code, Tournament.of_row(row).plan.name) if row else None


def view(connection: Connection, code: str, now: float) -> TournamentView:
    """Give it a snapshot of the database. May raise UnknownCode."""
    tournament = store.find(connection, code)
    row = connection.execute(_summaries().where(tournaments.c.code == tournament.code)).one()
    people = store.participants(connection, tournament)
    shown = {each.id: each for each in people if each.status is not EntrantStatus.REMOVED}
    names = {each.id: each.name if each.id in shown else NAME_WITHHELD for each in people}
    every_placing, ties = _placings(connection, tournament, people)
    placings = [each for each in every_placing if each.id in shown]
    standings = tuple(
        TableLine(
            *(rank, names[p.id], p.points, p.wins, p.draws, p.losses, p.tie_break),
            shown[p.id].status.value,
        )
        for rank, p in zip(ranks(placings), placings, strict=True)
    )
    latest = games.select().filter_by(code=tournament.code).order_by(games.c.number.desc())
    rows = connection.execute(latest.limit(MAX_GAMES_SHOWN)).all()
    running = tournament.state is TournamentState.RUNNING
    lines = tuple(_game_line(g, names, ties, now if running else None) for g in reversed(rows))
    to_play = {player for tie in ties if not tie.decided for player in tie.players}
    still_in = tuple(each.name for each in shown.values() if each.id in to_play)
    is_open = tournament.state is TournamentState.OPEN
    is_on = tournament.state is not TournamentState.FINISHED
    table = TournamentTable(_summary(row, now), standings, lines, still_in)
    return TournamentView(table, ties, names, is_open or (is_on and takes_latecomers(tournament)))


def _placings(
    connection: Connection, tournament: Tournament, people: Sequence[Participant]
) -> tuple[list[Placing], list[Tie]]:
    if not (field := store.field_of(people, knockout=False)):
        unplayed = (placing(each.id, (), 0, 0) for each in people)
        return [replace(each, merit=(-n,)) for n, each in enumerate(unplayed)], []
    played = list(store.history(connection, tournament, knockout=False).values())
    table = first_stage_table(tournament, field, played)
    if not tournament.in_knockout:
        return table, []
    played = list(store.history(connection, tournament, knockout=True).values())
    stage = store.field_of(people, knockout=True), played, tournament.plan.terms.best_of
    knocked, ties = knockout.standings(*stage), knockout.bracket(*stage)
    if tournament.format is TournamentFormat.KNOCKOUT:
        return knocked, ties
    reached = {each.id: each.merit for each in knocked}
    return in_order(replace(p, merit=(*reached.get(p.id, (0,)), *p.merit)) for p in table), ties


def _game_line(
    game: sa.Row[Any], names: Mapping[int, str], ties: Sequence[Tie], now: float | None
) -> GameLine:
    """`now` is None while the tournament's clocks stand still."""
    match = game.match_id.hex() if game.match_id and (game.playing or game.result) else None
    both = names.get(game.first_id, ""), names.get(game.second_id, "")
    result = game.result and game.result.value
    left = None if now is None or game.playing or result else max(ceil(game.due - now), 0)
    return GameLine(
        *(game.number, game.round, game.knockout, *both, result, match),
        *(_stage_of(game, ties), game.corrected, left),
    )


def _stage_of(game: sa.Row[Any], ties: Sequence[Tie]) -> str:
    if not game.knockout:
        return f"Round {game.round}" if game.round else ""
    players = {game.first_id, game.second_id}
    if any(tie.for_third and set(tie.players) == players for tie in ties[-2:]):
        return "Third place"
    return knockout_stage(ties[-1].round - game.round)


def _summaries() -> sa.Select[Any]:
    e, theirs = entrants.c, accounts.alias()
    size = (
        sa.select(sa.func.count())
        .join_from(entrants, theirs)
        .where(e.code == tournaments.c.code, e.status != EntrantStatus.REMOVED, ~theirs.c.banned)
    )
    seeds = sa.select(sa.func.max(e.knockout_seed)).where(e.code == tournaments.c.code)
    counts = size.scalar_subquery().label("size"), seeds.scalar_subquery().label("qualifiers")
    organiser = accounts.c.name, accounts.c.banned
    return sa.select(tournaments, *organiser, *counts).outerjoin_from(tournaments, accounts)


def _summary(row: sa.Row[Any], now: float) -> TournamentSummary:
    tournament, left = Tournament.of_row(row), None
    if tournament.ends and tournament.state is TournamentState.RUNNING:
        left = max(ceil(tournament.ends - now), 0)
    round_ = max(tournament.round, 1)
    stage = f"Round {round_}" * (tournament.format is not TournamentFormat.ARENA)
    if tournament.in_knockout:
        stage = knockout_stage((row.qualifiers - 1).bit_length() - round_)
    return TournamentSummary(
        *(tournament.code, tournament.plan, tournament.rules.version, tournament.state.value),
        NAME_WITHHELD if row.banned else row.name or "",
        *(row.size, tournament.round, tournament.in_knockout, left),
        stage,
    )
