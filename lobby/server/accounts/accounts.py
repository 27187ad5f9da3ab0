"""Accounts and their tokens. A token is stored only as its hash, and lasts while it is used."""

import hashlib
import re
import secrets
from typing import NamedTuple

import sqlalchemy as sa
from anyascii import anyascii
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.server.db.database import upsert
from lobby.server.db.tables import accounts, tokens
from lobby.server.settings import DAY

TOKEN_LIFE = 90 * DAY
MAX_TOKENS = 20
MIN_PASSWORD, MAX_PASSWORD = 8, 256
MAX_ATTEMPTS = 10
ATTEMPT_WINDOW = 300
BANNED = "This account is banned from the lobby. Ask its host."
DELETED = "This account has been deleted."

_PLAYING_ONLY = "playing-only-"
"""Begins such a token. It is hashed with the rest, so it cannot be taken off."""
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{1,19}")
_GUESSED_FIRST = (
    "01234567890123456789 9876543210 abcdefghijklmnopqrstuvwxyz qwertyuiop123 azertyuiop "
    "qwertzuiop asdfghjkl qwerty123456 1q2w3e4r5t 1qaz2wsx abcd1234 abc12345 password12345 "
    "passw0rd p@ssw0rd iloveyou1 letmein123 football1 baseball1 sunshine1 princess1 starwars1 "
    "superman1 welcome123 changeme"
)


class Account(NamedTuple):
    id: int
    name: str
    guest: bool = False


def check_name(name: str) -> None:
    # ASCII alone, so that no name can pass for another by a letter of another alphabet.
    if not _NAME.fullmatch(name):
        rule = "A name is 2 to 20 letters (A to Z), digits, _ or -. It cannot begin with _ or -."
        spelt = "_".join(re.findall("[A-Za-z0-9]+", anyascii(name[:40])))[:20]
        raise Refusal(rule + f" Try {spelt}." * bool(_NAME.fullmatch(spelt)), field="username")


def checked_initials(initials: str | None, name: str) -> str:
    if not initials:
        return re.sub(r"[_-]", "", name)[:3].upper()
    if not re.fullmatch(r"[A-Za-z0-9]{3}", initials):
        raise Refusal("Initials are three letters (A to Z) or digits.", field="initials")
    return initials.upper()


def check_password(password: str, name: str, field: str = "password") -> None:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise Refusal(f"A password is {MIN_PASSWORD} to {MAX_PASSWORD} characters.", field=field)
    folded = password.lower()
    if (
        len(set(folded)) < 4
        or folded in _GUESSED_FIRST
        or len(folded.replace(name.lower(), "")) < 4
    ):
        raise Refusal("That password is easy to guess. Try a few unrelated words.", field=field)


def has_accounts(connection: Connection) -> bool:
    return connection.scalar(sa.select(accounts.c.id).limit(1)) is not None


def is_taken(connection: Connection, name: str) -> bool:
    return connection.scalar(sa.select(accounts.c.id).filter_by(name_key=name.lower())) is not None


def check_free(connection: Connection, name: str) -> None:
    if is_taken(connection, name):
        raise _taken(name)


def create(connection: Connection, name: str, initials: str, hashed: str, now: float) -> Account:
    values = {"name": name, "name_key": name.lower(), "initials": initials, "created": now}
    insert = upsert(connection, accounts).values(**values, password_hash=hashed)
    account_id = connection.scalar(insert.on_conflict_do_nothing().returning(accounts.c.id))
    if account_id is None:
        raise _taken(name)
    return Account(account_id, name)


def named(connection: Connection, name: str) -> Account:
    """Banned or not."""
    check_name(name)
    row = connection.execute(
        sa.select(accounts.c.id, accounts.c.name).where(accounts.c.name_key == name.lower())
    ).first()
    if row is None:
        raise Refusal(f"No account is named {name}. Check the spelling.", 401, "username")
    return Account(*row)


def begin_attempt(connection: Connection, account: Account, now: float) -> str:
    """The hash to check a password against. An attempt counts as failed until it succeeds."""
    mine = accounts.c.id == account.id
    row = connection.execute(accounts.select().where(mine).with_for_update(key_share=True)).one()
    if row.banned:
        raise Refusal(BANNED, 403, "username")
    if row.guest:
        message = f"{row.name} is a guest, who has no password. The lobby's host can set one."
        raise Refusal(message, 401, "username")
    wait = row.attempts_since + ATTEMPT_WINDOW - now
    if wait > 0 and row.attempts >= MAX_ATTEMPTS:
        message = f"Too many wrong passwords for this account. Try again in {int(wait) + 1} s."
        raise Refusal(message, 429, "password")
    counted = {"attempts": row.attempts + 1} if wait > 0 else {"attempts": 1, "attempts_since": now}
    connection.execute(accounts.update().where(mine).values(counted))
    return str(row.password_hash)


def admit(connection: Connection, account: Account, hashed: str, now: float) -> str:
    """A token for one who knew the password, unless that was changed while it was checked."""
    unchanged = accounts.c.id == account.id, accounts.c.password_hash == hashed
    cleared = accounts.update().where(*unchanged).values(attempts=0, attempts_since=0)
    if not connection.execute(cleared).rowcount:
        raise wrong_password()
    return new_token(connection, account.id, now)


def set_password(connection: Connection, account: Account, hashed: str) -> None:
    """Ends every login."""
    values = {"password_hash": hashed, "attempts": 0, "guest": False}
    connection.execute(accounts.update().where(accounts.c.id == account.id).values(values))
    connection.execute(tokens.delete().where(tokens.c.account_id == account.id))


def new_token(
    connection: Connection, account_id: int, now: float, only_for_playing: bool = False
) -> str:
    mine = tokens.c.account_id == account_id
    newest = sa.select(tokens.c.digest).where(mine).order_by(tokens.c.expires.desc())
    connection.execute(
        tokens.delete().where(mine, tokens.c.digest.not_in(newest.limit(MAX_TOKENS - 1)))
    )
    token = _PLAYING_ONLY * only_for_playing + secrets.token_urlsafe(32)
    values = {"digest": _digest(token), "account_id": account_id, "expires": now + TOKEN_LIFE}
    connection.execute(tokens.insert(), values)
    return token


def is_only_for_playing(token: str) -> bool:
    return token.startswith(_PLAYING_ONLY)


_HOLDER = (
    sa.select(accounts.c.id, accounts.c.name, accounts.c.guest, accounts.c.banned, tokens.c.expires)
    .join_from(tokens, accounts)
    .where(tokens.c.digest == sa.bindparam("digest"))
)


def holder(connection: Connection, token: str, now: float) -> tuple[Account, bool]:
    """Whose token it is, and whether it is due to be renewed."""
    row = connection.execute(_HOLDER, {"digest": _digest(token)}).first()
    if row is None or row.expires <= now:
        raise Refusal("Your login has expired or was ended. Log in again.", 401, "token")
    if row.banned:
        raise Refusal(BANNED, 403, "token")
    return Account(row.id, row.name, row.guest), row.expires < now + TOKEN_LIFE - 7 * DAY


def renew(connection: Connection, token: str, now: float) -> None:
    mine = tokens.c.digest == _digest(token)
    connection.execute(tokens.update().where(mine).values(expires=now + TOKEN_LIFE))


def revoke(connection: Connection, token: str) -> None:
    connection.execute(tokens.delete().where(tokens.c.digest == _digest(token)))


def wrong_password() -> Refusal:
    return Refusal("That is not the password. The lobby's host can reset it.", 401, "password")


def _taken(name: str) -> Refusal:
    return Refusal(f"The name {name} is taken. Choose another, or log in.", 409, "username")


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
