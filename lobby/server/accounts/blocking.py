"""Whom a player will not be challenged by, greeted by or paired with in the queue."""

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.messages.people import MAX_BLOCKED
from lobby.server.accounts.accounts import Account, named
from lobby.server.db.database import upsert
from lobby.server.db.notify import notify
from lobby.server.db.tables import accounts, blocks


def set_blocked(connection: Connection, account: Account, name: str, blocked: bool) -> None:
    """May raise Refusal."""
    try:
        other = named(connection, name)
    except Refusal as refusal:  # Its status would say that the caller's own login is at fault.
        raise Refusal(str(refusal), 404, "username") from None
    row = {"account_id": account.id, "blocked_id": other.id}
    if not blocked:
        connection.execute(blocks.delete().filter_by(**row))
    elif other.id == account.id:
        raise Refusal("You cannot block yourself.", field="username")
    elif len(blocked_names(connection, account.id)) >= MAX_BLOCKED:
        raise Refusal(f"You can block at most {MAX_BLOCKED} players. Lift a block first.", 409)
    else:
        connection.execute(upsert(connection, blocks).values(row).on_conflict_do_nothing())
    notify(connection, [account.id])


def has_blocked(connection: Connection, account_id: int, other_id: int) -> bool:
    row = blocks.select().filter_by(account_id=account_id, blocked_id=other_id)
    return connection.execute(row).first() is not None


def blocked_names(connection: Connection, account_id: int) -> list[str]:
    names = sa.select(accounts.c.name).join(blocks, blocks.c.blocked_id == accounts.c.id)
    mine = names.where(blocks.c.account_id == account_id, ~accounts.c.banned)
    return list(connection.scalars(mine.order_by(accounts.c.name_key).limit(MAX_BLOCKED)))
