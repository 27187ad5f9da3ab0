"""What the database says of a player's visit to the queue: a place, a ticket or a verdict."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import Connection

from lobby.messages import Challenge, FromLobby, Queued, Refused, Ticket, Verdict
from lobby.relay.passes import Grant, issue_pass
from lobby.server import boards
from lobby.server.accounts import BANNED
from lobby.server.database import batches
from lobby.server.fixtures import stored_header
from lobby.server.settings import DAY
from lobby.server.tables import State, accounts, matches, queue, seats

PASS_LIFE = DAY // 4
REPLACED = "This account has queued from somewhere else, so this place in the queue is gone."


class Visit(NamedTuple):
    account_id: int
    key: bytes
    has_ticket: bool


def gather(
    connection: Connection, signer: Ed25519PrivateKey, visits: Sequence[Visit]
) -> Iterator[list[FromLobby]]:
    """For each visit, what its player is to be told."""
    m = matches.c
    for some in batches(visits):
        ids = [visit.account_id for visit in some]
        # The queue first: a player paired between the two reads is then in both, not in neither.
        place = sa.select(queue.c.account_id, queue.c.key).where(queue.c.account_id.in_(ids))
        places = {row.account_id: row.key for row in connection.execute(place)}
        rows = connection.execute(
            sa.select(seats.c.account_id, seats.c.key, seats.c.slot, m.id, m.state, m.header)
            .add_columns(m.secret, m.relay, m.note, m.created, m.hearing)
            .join_from(seats, matches)
            .where(seats.c.key.in_([visit.key for visit in some]))
        ).all()
        seated = {(row.account_id, row.key): row for row in rows}
        over = [row.id for row in rows if row.state != State.OPEN]
        settled = {match.id: match for match in boards.find_matches(connection, over)}
        for account_id, key, has_ticket in some:
            if (seat := seated.get((account_id, key))) is None:
                waiting = places.get(account_id) == key
                yield [Queued() if waiting else _sent_away(connection, account_id, places)]
            elif match := settled.get(seat.id.hex()):
                yield [verdict(match, seat.slot)]
            else:
                ticket = [] if has_ticket else [_ticket(seat, signer)]
                yield [*ticket, *([Challenge()] if seat.hearing else [])]


def verdict(match: boards.Match, slot: int) -> Verdict:
    me = match.players[slot]
    results = tuple(side.result or "aborted" for side in match.players)
    before, after = (me.before, me.after) if match.state is State.COUNTED else (None, None)
    return Verdict(
        match.id, results, match.reason or "", me.score or 0, before, after, match.note or ""
    )


def _ticket(seat: sa.Row[Any], signer: Ed25519PrivateKey) -> Ticket:
    grant = Grant(seat.id, seat.slot, int(seat.created + PASS_LIFE))
    relay_pass = issue_pass(signer, seat.relay, grant) if seat.relay else b""
    header = stored_header(seat.header)
    return Ticket(seat.key, header, seat.slot, seat.secret, seat.relay, relay_pass, seat.note or "")


def _sent_away(connection: Connection, account_id: int, places: dict[int, bytes]) -> Refused:
    if connection.scalar(sa.select(accounts.c.banned).filter_by(id=account_id)):
        return Refused(BANNED, 403)
    if account_id in places:
        return Refused(REPLACED, 409)
    return Refused("The lobby has lost your place in the queue.", 503)
