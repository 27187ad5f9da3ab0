"""What an organiser or the host does to a tournament, under Lock.QUEUE. All may raise Refusal."""

import logging
from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.messages.tournaments import (
    CORRECTIONS,
    EntrantStatus,
    GameResult,
    TournamentFormat,
    TournamentState,
)
from lobby.server.db.tournament_tables import entrants, games
from lobby.server.tournaments import entering, store
from lobby.server.tournaments.formats import knockout
from lobby.server.tournaments.store import Participant, Tournament
from netcode.header import MAX_NAME
from netcode.wire.packing import printable

_TURNED_ROUND = {
    GameResult.FIRST_WINS: GameResult.SECOND_WINS,
    GameResult.SECOND_WINS: GameResult.FIRST_WINS,
}

log = logging.getLogger(__name__)


def organised_by(connection: Connection, code: str, account_id: int) -> Tournament:
    tournament = store.find(connection, code)
    if tournament.organiser_id != account_id:
        hosts_way = "The lobby's host can too, with `swars tournament` and --data."
        raise Refusal(f"Only the tournament's organiser can do that. {hosts_way}", 403)
    return tournament


def start(connection: Connection, tournament: Tournament, now: float) -> None:
    """Or go on after a pause."""
    _check_unfinished(tournament)
    if tournament.state is TournamentState.OPEN:
        _seed(connection, tournament)
        is_arena = tournament.format is TournamentFormat.ARENA
        ends = now + 60 * tournament.plan.minutes if is_arena else None
        store.change(connection, tournament, driven=now, ends=ends)
    elif tournament.state is TournamentState.PAUSED:
        give_time_back(connection, tournament, now)
    _enter(connection, tournament, TournamentState.RUNNING)


def pause(connection: Connection, tournament: Tournament, now: float) -> None:
    """Games that are on are played out. No other starts, and its clocks stand still."""
    _check_unfinished(tournament)
    if tournament.state is TournamentState.OPEN:
        raise Refusal("That tournament has not started.", 409)
    _enter(connection, tournament, TournamentState.PAUSED)


def finish(connection: Connection, tournament: Tournament, now: float) -> None:
    """Games that have no result yet do not count."""
    if tournament.state is not TournamentState.FINISHED:
        store.decide(connection, store.undecided(tournament), GameResult.VOID, now)
        store.change(connection, tournament, driven=now)
        _enter(connection, tournament, TournamentState.FINISHED)


STEPS = {"start": start, "pause": pause, "finish": finish}


def remove(connection: Connection, tournament: Tournament, name: str) -> None:
    """For good. Opponents keep their points."""
    player = _named(store.participants(connection, tournament), name)
    store.set_status(connection, tournament, player.id, EntrantStatus.REMOVED)
    log.info("tournament %s: %s is removed", tournament.code, player.name)


def set_result(
    connection: Connection,
    tournament: Tournament,
    names: tuple[str, str],
    result: str,
    number: int | None,
    now: float,
) -> None:
    """Of the latest game between the two, or that of the number. 1-0 is for the first named."""
    if result not in CORRECTIONS:
        raise Refusal(f"A result is one of {', '.join(CORRECTIONS)}.", field="result")
    people = store.participants(connection, tournament)
    a, b = (_named(people, name) for name in names)
    g, new = games.c, GameResult(result)
    between = g.first_id.in_((a.id, b.id)), g.second_id.in_((a.id, b.id)), g.code == tournament.code
    theirs = connection.execute(games.select().where(*between).order_by(g.number.desc())).all()
    if not (game := next((each for each in theirs if number in (None, each.number)), None)):
        which = "no game" if number is None else f"no game numbered {number}"
        raise Refusal(f"{a.name} and {b.name} have {which} in this tournament.", 404, "game")
    new = new if game.first_id == a.id else _TURNED_ROUND.get(new, new)
    this_game = games.update().where(store.numbered(tournament, game.number))
    decided = game.decided or now
    connection.execute(this_game.values(result=new, decided=decided, playing=False, corrected=True))
    if game.knockout:
        _check_bracket(connection, tournament, people)
    log.info("tournament %s: game %d is set to %s", tournament.code, game.number, new)


def give_time_back(connection: Connection, tournament: Tournament, now: float) -> Tournament:
    """After a pause, or the lobby's downtime."""
    lost = max(now - tournament.driven, 0)
    due = sa.case((games.c.playing, games.c.due + lost), else_=now + tournament.plan.show_up)
    connection.execute(games.update().where(store.undecided(tournament)).values(due=due))
    ends = tournament.ends and tournament.ends + lost
    store.change(connection, tournament, driven=now, ends=ends)
    return replace(tournament, driven=now, ends=ends)


def _seed(connection: Connection, tournament: Tournament) -> None:
    def present() -> list[int]:
        people = store.participants(connection, tournament)
        return [each.id for each in people if each.status is not EntrantStatus.REMOVED]

    if len(ids := present()) < 2:
        raise Refusal(f"A tournament needs two players, and this one has {len(ids)}.", 409)
    one = entrants.update().filter_by(code=tournament.code, account_id=sa.bindparam("who"))
    ratings = entering.ratings(connection, tournament, ids)
    connection.execute(one, [{"who": who, "rating": rating} for who, rating in ratings.items()])
    in_order = present()
    store.set_seeds(connection, tournament, in_order, knockout=False)
    if tournament.format is TournamentFormat.KNOCKOUT:
        store.set_seeds(connection, tournament, in_order, knockout=True)
        store.change(connection, tournament, in_knockout=True)


def _check_bracket(
    connection: Connection, tournament: Tournament, people: list[Participant]
) -> None:
    played = list(store.history(connection, tournament, knockout=True).values())
    field = store.field_of(people, knockout=True)
    ties = knockout.bracket(field, played, tournament.plan.terms.best_of)
    if any(played[number].result for number in knockout.strays(ties, played)):
        raise Refusal("Later games rest on that result. Set those to void first.", 409)


def _named(people: list[Participant], name: str) -> Participant:
    for each in people:
        if each.name.lower() == name.strip().lower():
            return each
    raise Refusal(f"Nobody in this tournament is named {printable(name, MAX_NAME)}.", 404, "name")


def _check_unfinished(tournament: Tournament) -> None:
    if tournament.state is TournamentState.FINISHED:
        raise Refusal("That tournament is over.", 409)


def _enter(connection: Connection, tournament: Tournament, state: TournamentState) -> None:
    store.change(connection, tournament, state=state)
    log.info("tournament %s: %s -> %s", tournament.code, tournament.state, state)
