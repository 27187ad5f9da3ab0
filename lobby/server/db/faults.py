"""Why the database failed, told apart by the driver's codes, and what a player is told of it."""

import sqlite3
from enum import Enum, auto

import sqlalchemy as sa

from lobby.messages import Refusal


class DatabaseFault(Enum):
    UNREACHABLE = auto()
    BUSY = auto()
    FULL = auto()
    UNWRITABLE = auto()
    DAMAGED = auto()


_BY_SQLITE_CODE = {
    sqlite3.SQLITE_BUSY: DatabaseFault.BUSY,
    sqlite3.SQLITE_LOCKED: DatabaseFault.BUSY,
    sqlite3.SQLITE_FULL: DatabaseFault.FULL,
    sqlite3.SQLITE_IOERR_SHMSIZE: DatabaseFault.FULL,
    sqlite3.SQLITE_IOERR: DatabaseFault.UNWRITABLE,
    sqlite3.SQLITE_READONLY: DatabaseFault.UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: DatabaseFault.DAMAGED,
    sqlite3.SQLITE_NOTADB: DatabaseFault.DAMAGED,
}
_BY_SQLSTATE = {
    "55P03": DatabaseFault.BUSY,
    "53100": DatabaseFault.FULL,
    "25006": DatabaseFault.UNWRITABLE,
    "58030": DatabaseFault.UNWRITABLE,
    "XX001": DatabaseFault.DAMAGED,
    "XX002": DatabaseFault.DAMAGED,
}
_SENTENCES = {
    DatabaseFault.UNREACHABLE: "The lobby cannot reach its database. Try again in a moment.",
    DatabaseFault.BUSY: "The lobby's database is too busy just now. Try again in a moment.",
    DatabaseFault.FULL: "The lobby's disk is full. Its host must make room.",
    DatabaseFault.UNWRITABLE: "The lobby cannot write to its disk. Its host must look into it.",
    DatabaseFault.DAMAGED: "The lobby's database is damaged. Its host must restore a backup.",
}


def named_fault(error: BaseException) -> DatabaseFault | None:
    """None unless the error, the driver's or SQLAlchemy's, says what is wrong with the storage."""
    if isinstance(error, sa.exc.TimeoutError):
        return DatabaseFault.BUSY
    original = getattr(error, "orig", error)
    if code := getattr(original, "sqlite_errorcode", None):
        return _BY_SQLITE_CODE.get(code) or _BY_SQLITE_CODE.get(code & 0xFF)
    return _BY_SQLSTATE.get(getattr(original, "sqlstate", ""))


def fault_of(error: BaseException) -> DatabaseFault:
    """Of an error that is one of `Unavailable`."""
    return named_fault(error) or DatabaseFault.UNREACHABLE


def refusal_for(fault: DatabaseFault) -> Refusal:
    """A passing one, so that a game keeps its report and its place."""
    return Refusal(_SENTENCES[fault], 503)
