"""Backup, restore and the move to PostgreSQL, which are one thing: a copy of a lobby, whole."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from lobby.server.database import Database, HostError, Lock
from lobby.server.tables import accounts, lobby_keys, metadata, nodes, queue

ROWS_AT_ONCE = 500


def copy(source: Database, target: Database) -> dict[str, int]:
    """All or nothing, into a lobby with no accounts. The source may be in use.

    Returns how many rows each table has.
    """
    source.migrate()
    target.migrate()
    counts = {}
    with target.explained(), source.snapshot() as reading, target.write(Lock.SCHEMA) as writing:
        if writing.scalar(sa.select(accounts.c.id).limit(1)) is not None:
            raise HostError(
                f"{target} already has accounts, and was left alone. Name an empty one."
            )
        if not target.is_sqlite:
            writing.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        writing.execute(lobby_keys.delete())
        for table in metadata.sorted_tables:
            if table in (nodes, queue):  # These describe sockets, which do not come along.
                continue
            rows = reading.execute(table.select().execution_options(yield_per=ROWS_AT_ONCE))
            counts[table.name] = 0
            for some in rows.mappings().partitions():
                writing.execute(table.insert(), [dict(row) for row in some])
                counts[table.name] += len(some)
        if not target.is_sqlite:
            # Rows that bring their own ids do not move the sequence.
            sequence = sa.func.pg_get_serial_sequence(accounts.name, "id")
            writing.execute(sa.select(sa.func.setval(sequence, sa.func.max(accounts.c.id))))
            writing.exec_driver_sql("ANALYZE")
    return counts


def back_up(source: Database, path: Path) -> dict[str, int]:
    """To one SQLite file, which appears only when it is complete."""
    if path.exists():
        raise HostError(f"{path} exists, and was left alone. Name a new file.")
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with closing(Database(draft)) as target:
            counts = copy(source, target)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return counts


def restore(path: Path, target: Database) -> dict[str, int]:
    """The backup itself is only read, though it may need migrating or be on read-only media."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            scratch = Path(shutil.copyfile(path, Path(folder) / path.name))
        except OSError as error:
            raise HostError(f"Cannot read {path}: {error.strerror}.") from error
        if not scratch.stat().st_size:
            raise HostError(f"{path} is empty, so it is not a backup.")
        with closing(Database(scratch)) as source:
            return copy(source, target)
