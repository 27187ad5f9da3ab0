"""What the database says of a player's request for a match: a place, a ticket or a verdict."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple

import sqlalchemy as sa
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import Connection

from lobby.messages import EvidenceRequest, FromLobby, Queued, Ticket, Verdict
from lobby.messages.challenging import NoMatch
from lobby.messages.tournaments import ASK_AGAIN
from lobby.relay.passes import Grant, issue_pass
from lobby.server.boards.results import MatchSummary, find_matches
from lobby.server.db.database import batches
from lobby.server.db.tables import accounts, matches, queue, seats
from lobby.server.match_notes import match_note
from lobby.server.match_state import MatchState
from lobby.server.matchmaking.attendance import HoldReason, holds
from lobby.server.matchmaking.challenges import may_rematch
from lobby.server.matchmaking.matches import stored_header
from lobby.server.matchmaking.requests import Proposal
from lobby.server.settings import DAY

PASS_LIFE = DAY // 4
REPLACED = "This account has queued from somewhere else, so this place in the queue is gone."
_HOLDS = {
    HoldReason.IN_A_MATCH: (
        "This account is still in a match. You can have another when that ends, or within "
        "{} s if its game has been closed."
    ),
    HoldReason.LEFT_COUNTDOWNS: (
        "You have left several matches during the countdown, so you join the queue in {} s."
    ),
}


class Recipient(NamedTuple):
    account_id: int
    key: bytes
    has_ticket: bool


def gather(
    connection: Connection, signer: Ed25519PrivateKey, recipients: Sequence[Recipient], now: float
) -> Iterator[list[FromLobby]]:
    """For each recipient, what that player is to be told."""
    m = matches.c
    for some in batches(recipients):
        ids = [recipient.account_id for recipient in some]
        # The queue first: a player paired between the two reads is then in both, not in neither.
        q, invited = queue.c, queue.outerjoin(accounts, accounts.c.id == queue.c.invited_id)
        place = sa.select(q.account_id, q.key, q.declined, accounts.c.name).select_from(invited)
        places = {
            row.account_id: row for row in connection.execute(place.where(q.account_id.in_(ids)))
        }
        mine = seats.alias()
        rows = connection.execute(
            sa.select(mine.c.account_id, mine.c.key, mine.c.slot, m.id, m.state, m.header)
            .add_columns(m.secret, m.relay, m.created, m.uncounted_reason, m.pair_cap)
            .add_columns(m.origin, m.proposal, mine.c.rating, mine.c.series_wins)
            .add_columns(
                seats.c.rating.label("their_rating"), seats.c.series_wins.label("their_wins")
            )
            .join_from(mine, matches)
            .join(seats, (seats.c.match_id == m.id) & (seats.c.slot != mine.c.slot))
            .where(mine.c.key.in_([recipient.key for recipient in some]))
        ).all()
        seated = {(row.account_id, row.key): row for row in rows}
        over = [row.id for row in rows if row.state.is_closed]
        settled = {match.id: match for match in find_matches(connection, over)}
        for account_id, key, has_ticket in some:
            if (seat := seated.get((account_id, key))) is None:
                yield [_of_the_wait(connection, account_id, key, places.get(account_id), now)]
            elif match := settled.get(seat.id.hex()):
                yield [verdict(match, seat.slot)]
            else:
                ticket = [] if has_ticket else [_ticket(seat, signer)]
                yield [*ticket, *([EvidenceRequest()] if seat.state.awaits_ruling else [])]


def verdict(match: MatchSummary, slot: int) -> Verdict:
    me = match.players[slot]
    results = tuple(side.result or "aborted" for side in match.players)
    before, after = (me.before, me.after) if match.state is MatchState.COUNTED else (None, None)
    return Verdict(
        match.id, results, match.reason or "", me.score or 0, before, after, match.note or ""
    )


def _ticket(seat: sa.Row[Any], signer: Ed25519PrivateKey) -> Ticket:
    grant = Grant(seat.id, seat.slot, int(seat.created + PASS_LIFE))
    relay_pass = issue_pass(signer, seat.relay, grant) if seat.relay else b""
    header = stored_header(seat.header)
    note = match_note(seat.state, seat.uncounted_reason, seat.pair_cap) or ""
    order = -1 if seat.slot else 1
    return Ticket(
        *(seat.key, header, seat.slot, seat.secret, seat.relay, relay_pass, note),
        ratings=(seat.rating or 0, seat.their_rating or 0)[::order],
        best_of=Proposal.from_bytes(seat.proposal).terms.best_of if seat.proposal else 1,
        series=(seat.series_wins, seat.their_wins)[::order],
        may_rematch=may_rematch(seat),
        may_greet=seat.proposal is not None,
    )


def _of_the_wait(
    connection: Connection, account_id: int, key: bytes, place: Any, now: float
) -> Queued | NoMatch:
    if place and place.key == key and place.declined and place.name is None:
        return NoMatch(key, "Your tournament has changed. Ask again.", ASK_AGAIN)
    if place and place.key == key:
        return NoMatch(key, f"{place.name} has declined.", 403) if place.declined else Queued()
    if hold := holds(connection, [account_id], now).get(account_id):
        # A refusal that passes, because every release shows its sentence and then asks again.
        seconds = ceil(hold.seconds)
        return NoMatch(key, _HOLDS[hold.reason].format(seconds), 429, float(seconds))
    if place:
        return NoMatch(key, REPLACED, 409)
    return NoMatch(key, "The lobby has lost your place in the queue.", 503)
