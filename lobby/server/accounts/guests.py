"""A guest is an account with a name and a token, and no password."""

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.server.accounts.accounts import TOKEN_LIFE, Account, create
from lobby.server.db.tables import accounts, tokens
from lobby.server.settings import DAY

NAME_HELD = 30 * DAY


def create_guest(connection: Connection, name: str, initials: str, now: float) -> Account:
    """May raise Refusal."""
    free_name(connection, name, now)
    account = create(connection, name, initials, "", now)
    connection.execute(accounts.update().filter_by(id=account.id).values(guest=True))
    return account._replace(guest=True)


def free_name(connection: Connection, name: str, now: float) -> None:
    """Take it from a guest who has logged out or been away for weeks, who keeps a number."""
    in_use = sa.exists().where(
        tokens.c.account_id == accounts.c.id, tokens.c.expires > now + TOKEN_LIFE - NAME_HELD
    )
    lapsed = accounts.c.name_key == name.lower(), accounts.c.guest, ~accounts.c.banned, ~in_use
    if (account_id := connection.scalar(sa.select(accounts.c.id).where(*lapsed))) is not None:
        number = f"Guest {account_id}"  # With a space, which no name that is chosen can have.
        renamed = accounts.update().filter_by(id=account_id)
        connection.execute(renamed.values(name=number, name_key=number.lower(), initials=""))
        connection.execute(tokens.delete().filter_by(account_id=account_id))


def give_password(connection: Connection, account: Account, hashed: str) -> None:
    """The guest keeps its name, its matches and its login. May raise Refusal."""
    still_a_guest = accounts.update().filter_by(id=account.id, guest=True)
    if not connection.execute(still_a_guest.values(password_hash=hashed, guest=False)).rowcount:
        raise Refusal("This account has a password already.", 409, "password")
