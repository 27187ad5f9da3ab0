"""The log of what has been done to accounts and results. Only the host's commands read it."""

import os
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection

from lobby.server.db.tables import acts


class Act(StrEnum):
    """The values are stored."""

    ADD_USER = "add-user"
    INVITE = "invite"
    CANCEL_INVITE = "cancel-invite"
    RENAME = "rename"
    DELETE = "delete"
    DELETE_BY_OWNER = "delete-by-owner"
    BAN = "ban"
    UNBAN = "unban"
    RESET_PASSWORD = "reset-password"
    VOID_MATCH = "void-match"
    TOURNAMENT = "tournament"


@dataclass(frozen=True)
class LoggedAct:
    done: float
    act: str
    """An Act, or one of a later release."""
    subject: str
    """An account's name at the time, a match's id or a tournament's code."""
    detail: str


def note_act(connection: Connection, act: Act, subject: str, now: float, detail: str = "") -> None:
    """In the transaction that does it, so that neither exists without the other."""
    row = {"id": os.urandom(16), "done": now, "act": act, "subject": subject, "detail": detail}
    connection.execute(acts.insert(), row)


def latest_acts(connection: Connection, count: int) -> list[LoggedAct]:
    """The oldest of them first."""
    newest = acts.select().order_by(acts.c.done.desc(), acts.c.subject.desc()).limit(count)
    rows = connection.execute(newest).all()
    return [LoggedAct(row.done, row.act, row.subject, row.detail) for row in reversed(rows)]
