"""Codes that let a newcomer in where sign-up is by invitation. Only their hashes are stored."""

import hashlib
import re
import secrets
import unicodedata

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.server.accounts.acts import Act, note_act
from lobby.server.db.tables import invite_codes
from lobby.server.settings import DAY

ALPHABET = "BCDFGHJKMNPQRSTVWXZ346789"
"""No vowel, so that it spells nothing, and no two that are easily mixed up."""


def random_groups(count: int) -> str:
    """Of four characters each, to be read off a board or a slip."""
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(count))


def issue(connection: Connection, uses: int, days: int, now: float) -> str:
    code = random_groups(2)
    connection.execute(invite_codes.delete().where(sa.not_(_live(now))))
    row = {"digest": _digest(code), "uses_left": uses, "expires": now + days * DAY}
    connection.execute(invite_codes.insert(), row)
    note_act(connection, Act.INVITE, "", now, f"uses: {uses}, days: {days}")
    return code


def cancel(connection: Connection, code: str, now: float) -> None:
    """May raise Refusal."""
    if not connection.execute(invite_codes.delete().where(_is(code), _live(now))).rowcount:
        raise Refusal("That code is wrong, used up or out of date already.", 404, "code")
    note_act(connection, Act.CANCEL_INVITE, "", now)


def is_good(connection: Connection, code: str, now: float) -> bool:
    return (
        connection.execute(invite_codes.select().where(_is(code), _live(now))).first() is not None
    )


def spend(connection: Connection, code: str, now: float) -> None:
    """In the transaction that makes the account, so that a refused name costs no use."""
    one_less = invite_codes.update().values(uses_left=invite_codes.c.uses_left - 1)
    if not connection.execute(one_less.where(_is(code), _live(now))).rowcount:
        raise wrong_code()


def places_left(connection: Connection, now: float) -> int:
    return (
        connection.scalar(sa.select(sa.func.sum(invite_codes.c.uses_left)).where(_live(now))) or 0
    )


def wrong_code() -> Refusal:
    message = "That invite code is wrong, used up or out of date. Ask the lobby's host."
    return Refusal(message, 403, "code")


def _is(code: str) -> sa.ColumnElement[bool]:
    return invite_codes.c.digest == _digest(code)


def _live(now: float) -> sa.ColumnElement[bool]:
    return (invite_codes.c.uses_left > 0) & (invite_codes.c.expires > now)


def _digest(code: str) -> bytes:
    """The same however it is typed or pasted, even with the `code:` that was printed before it."""
    typed = unicodedata.normalize("NFKC", code).upper()
    return hashlib.sha256(re.sub("[^A-Z0-9]", "", typed).removeprefix("CODE").encode()).digest()
