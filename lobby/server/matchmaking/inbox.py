"""What waits for an account, whatever it is doing: challenges, a greeting, or a ban."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refused
from lobby.messages.challenging import Greet, Greeted, Greeting, Inbox
from lobby.server.accounts import blocking
from lobby.server.accounts.accounts import BANNED, DELETED
from lobby.server.db.database import upsert
from lobby.server.db.notify import notify
from lobby.server.db.tables import accounts, greetings, matches, seats
from lobby.server.matchmaking.attendance import LONGEST_MATCH
from lobby.server.matchmaking.challenges import offers_to

GREETING_SECONDS = 20


def inboxes(
    connection: Connection, account_ids: Sequence[int], now: float
) -> dict[int, Inbox | Refused]:
    """Of those of the accounts for whom anything waits."""
    offers = offers_to(connection, account_ids, now)
    recent = greetings.c.account_id.in_(account_ids), greetings.c.sent > now - GREETING_SECONDS
    greeted = {
        row.account_id: Greeted(row.match_id, row.greeting)
        for row in connection.execute(greetings.select().where(*recent))
    }
    found: dict[int, Inbox | Refused] = {
        each: Inbox(tuple(offers.get(each, ())), greeted.get(each)) for each in {*offers, *greeted}
    }
    a = accounts.c
    shut_out = connection.execute(sa.select(a.id, a.deleted).where(a.id.in_(account_ids), a.banned))
    for account_id, deleted in shut_out:
        found[account_id] = Refused(DELETED, 401) if deleted else Refused(BANNED, 403)
    return found


def greet(connection: Connection, account_id: int, said: Greet, now: float) -> None:
    """One that cannot be delivered is dropped, so that nobody learns of being blocked."""
    players = connection.scalars(
        sa.select(seats.c.account_id)
        .join(matches)
        .where(matches.c.id == said.match, matches.c.created > now - LONGEST_MATCH)
    ).all()
    if account_id not in players or said.greeting not in list(Greeting):
        return
    for other in set(players) - {account_id}:
        if not blocking.has_blocked(connection, other, account_id):
            values = {"match_id": said.match, "greeting": said.greeting, "sent": now}
            insert = upsert(connection, greetings).values(account_id=other, **values)
            connection.execute(
                insert.on_conflict_do_update(index_elements=greetings.primary_key, set_=values)
            )
            notify(connection, [other])
