"""Wakes whichever node holds a player's socket, once a transaction has committed.

A notification says only "look again", so one that is repeated does no harm, and after any gap in
listening a node looks again at everybody.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import sqlalchemy as sa

from lobby.server.db.database import Database, after_commit, batches

CHANNEL = "lobby"
IDS_PER_NOTIFICATION = 700
"""A payload must be shorter than 8,000 bytes."""

Wake = Callable[[list[int] | None], None]
"""Called on any thread with account ids, or with None for everybody."""

log = logging.getLogger(__name__)


def notify(connection: sa.Connection, account_ids: Iterable[int]) -> None:
    if connection.dialect.name == "sqlite":
        # SQLite has no NOTIFY, so only a node in this process is woken.
        if wake := connection.get_execution_options().get("wake"):
            after_commit(connection, partial(wake, list(account_ids)))
        return
    for some in batches(list(account_ids), IDS_PER_NOTIFICATION):
        connection.execute(sa.select(sa.func.pg_notify(CHANNEL, ",".join(map(str, some)))))


@contextmanager
def listening(database: Database, wake: Wake) -> Iterator[None]:
    if database.is_sqlite:
        database.engine.update_execution_options(wake=wake)
        try:
            yield
        finally:
            database.engine.update_execution_options(wake=None)
        return
    stop = threading.Event()
    thread = threading.Thread(
        target=_listen, args=(database, wake, stop), name="notify", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _listen(database: Database, wake: Wake, stop: threading.Event) -> None:
    import psycopg

    while not stop.is_set():
        try:
            # A connection of its own, in no transaction: notifications arrive only between them.
            pooled = database.engine.raw_connection()
            connection = pooled.driver_connection
            pooled.detach()
            assert isinstance(connection, psycopg.Connection)
            with connection:
                connection.set_autocommit(True)
                connection.execute(f"LISTEN {CHANNEL}")
                wake(None)
                while not stop.is_set():
                    for notification in connection.notifies(timeout=0.1):
                        wake([int(n) for n in notification.payload.split(",") if n.isdecimal()])
        except (psycopg.Error, sa.exc.SQLAlchemyError) as error:
            log.debug("not listening to the database: %s", error)
            stop.wait(0.5)
