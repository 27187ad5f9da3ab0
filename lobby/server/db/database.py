"""Transactions that behave alike on SQLite and PostgreSQL."""

import asyncio
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, IntEnum
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.dialects import postgresql, sqlite

from lobby.server.db.faults import DatabaseFault, fault_of, named_fault

P = ParamSpec("P")
T = TypeVar("T")

FILE_NAME = "lobby.sqlite"
PATIENCE = 10
"""Seconds to wait for a lock or a connection."""
MAX_PARAMETERS = 5000
_LOCK_SPACE = 0x4C4F4242

Unavailable = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)
"""What is raised while the database is down, locked, full or damaged."""


class HostError(Exception):
    """The message is a sentence for whoever runs the lobby."""


class DiskFull(HostError):
    """SQLite needs a little room even to read, unless the file is opened ALONE."""


class Lock(IntEnum):
    """Held by one transaction at a time across all nodes, and taken before any row's lock."""

    SCHEMA = 1
    QUEUE = 2
    BOARDS = 3


class FileUse(Enum):
    """How a SQLite file is opened: its pragmas, and the seconds to wait for a lock."""

    SHARED = ("journal_mode=WAL",), PATIENCE
    ALONE = ("locking_mode=EXCLUSIVE", "journal_mode=WAL"), 1
    """Fails if any other connection is open, and lets none in. For one thread."""
    DRAFT = ("journal_mode=DELETE",), PATIENCE
    """A commit is in the file itself, or fails. A checkpoint on closing could fail unseen."""


class Database:
    """Blocking, and safe to share between threads. `place` is a URL, or a SQLite file."""

    def __init__(
        self, place: str | Path, use: FileUse = FileUse.SHARED, copy_of: Path | None = None
    ) -> None:
        """`copy_of` is the file to name in messages, where `place` only stands in for it."""
        self._use = use
        self._copy_of = copy_of
        self.url = _url(place)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = (
            _sqlite_engine(self.url, use) if self.is_sqlite else _postgres_engine(self.url)
        )
        # SQLite's own waiting polls, and lets a writer starve.
        self._sqlite_writer = threading.Lock()
        self._damaged = False
        self._write_fault: DatabaseFault | None = None
        sa.event.listen(self.engine, "handle_error", self._classify)

    @property
    def file(self) -> Path | None:
        return Path(str(self.url.database)) if self.is_sqlite else None

    @property
    def fault(self) -> DatabaseFault | None:
        """Damage, once any has been met; or else why the latest write failed, if it did."""
        return DatabaseFault.DAMAGED if self._damaged else self._write_fault

    def _classify(self, context: sa.engine.ExceptionContext) -> Exception | None:
        """The drivers raise some faults and lost connections as mistakes in a statement."""
        error = context.original_exception
        fault = named_fault(error)
        self._damaged |= fault is DatabaseFault.DAMAGED
        is_cut_off = context.is_disconnect and isinstance(error, Exception)  # Not by Ctrl+C.
        if (fault or is_cut_off) and not isinstance(context.sqlalchemy_exception, Unavailable):
            return sa.exc.OperationalError(None, None, error)
        return None

    def __str__(self) -> str:
        shown = self.url.set(drivername="postgresql", query={})
        return (
            str(self._copy_of or self.url.database) if self.is_sqlite else shown.render_as_string()
        )

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """For reading many tables as they all were at one moment."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield connection

    @contextmanager
    def write(self, lock: Lock | None = None) -> Iterator[sa.Connection]:
        """A transaction that is on disk when the block ends. SQLite runs one at a time."""
        actions: list[Callable[[], None]] = []
        try:
            with self._transaction(lock) as connection:
                yield connection.execution_options(after_commit=actions)
        except Unavailable as error:
            self._write_fault = fault_of(error)
            raise
        self._write_fault = None
        for action in actions:
            action()

    @contextmanager
    def _transaction(self, lock: Lock | None) -> Iterator[sa.Connection]:
        if self.is_sqlite:
            with self._sqlite_writer, self.engine.connect() as connection:
                # A transaction that began by reading could fail to upgrade, without waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
                connection.commit()
        else:
            with self.engine.begin() as connection:
                if lock:
                    take = sa.func.pg_advisory_xact_lock(_LOCK_SPACE, lock.value)
                    connection.execute(sa.select(take))
                yield connection

    async def query(
        self, ask: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`ask(connection, ...)`, off the event loop."""

        def run() -> T:
            with self.read() as connection:
                return ask(connection, *args, **kwargs)

        return await asyncio.to_thread(run)

    async def change(
        self, make: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`make(connection, ...)` as one transaction, off the event loop."""

        def run() -> T:
            with self.write() as connection:
                return make(connection, *args, **kwargs)

        return await asyncio.to_thread(run)

    def migrate(self, revision: str = "head") -> None:
        """Create the schema or bring it up to date, in one transaction. May raise HostError."""
        with self.explained(), self.write(Lock.SCHEMA) as connection:
            self.schema_revision(connection)
            command.upgrade(_migrations(connection), revision)

    def schema_revision(self, connection: sa.Connection) -> str | None:
        """None if it is empty. Raises HostError if this release cannot open it."""
        scripts = ScriptDirectory.from_config(_migrations(connection))
        found = MigrationContext.configure(connection).get_current_revision()
        if found is None and sa.inspect(connection).get_table_names():
            raise HostError(f"{self} holds something other than a lobby. Name an empty one.")
        if found is not None and found not in {s.revision for s in scripts.walk_revisions()}:
            raise HostError(
                f"{self} is from a newer release (schema {found}), and was left untouched. "
                "Upgrade to open it."
            )
        return found

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns the driver's errors into a HostError."""
        try:
            yield
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            if self._use is FileUse.ALONE and named_fault(error) is DatabaseFault.BUSY:
                raise HostError(f"{self} is in use. Stop the lobby first.") from error
            if named_fault(error) is DatabaseFault.FULL:
                raise DiskFull(f"Cannot use the database {self}: its disk is full.") from error
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            raise HostError(f"Cannot use the database {self}: {cause}.") from error

    def close(self) -> None:
        self.engine.dispose()


def after_commit(connection: sa.Connection, action: Callable[[], None]) -> None:
    """Run `action` once this `Database.write` has committed, and never if it does not."""
    connection.get_execution_options()["after_commit"].append(action)


def upsert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def batches(values: Sequence[T], size: int = MAX_PARAMETERS) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def _migrations(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    scripts = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    return config


def _url(place: str | Path) -> sa.URL:
    if isinstance(place, Path):
        return sa.URL.create("sqlite", database=str(place))
    try:
        url = sa.make_url(place)
        if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            return url.set(drivername="postgresql+psycopg")
        if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    except (sa.exc.ArgumentError, ValueError):
        pass
    raise HostError("A database is postgresql://USER@HOST/NAME, or sqlite:///FILE.")


def _sqlite_engine(url: sa.URL, use: FileUse) -> sa.Engine:
    path = Path(str(url.database))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():  # Closing a file drops every lock that this process has on it.
            os.close(os.open(path, os.O_CREAT, 0o600))
    except OSError as error:
        raise HostError(f"Cannot make {path}: {error.strerror}. Choose another --data.") from error
    pragmas, patience = use.value
    arguments = {"timeout": patience, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=arguments, **_POOL)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        # In WAL mode, anything less than FULL may lose a commit to a power cut.
        for pragma in (*pragmas, "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    # A node that freezes or drops off the network must not keep a lock from the others.
    options = f"-c lock_timeout={PATIENCE}s -c idle_in_transaction_session_timeout={PATIENCE}s"
    arguments = {
        "options": f"{options} {url.query.get('options', '')}",
        "connect_timeout": 5,
        "keepalives_idle": 10,
        "tcp_user_timeout": 2000 * PATIENCE,
    }
    try:
        return sa.create_engine(url, connect_args=arguments, pool_pre_ping=True, **_POOL)
    except ImportError as error:
        raise HostError(
            'PostgreSQL needs its driver. In the source folder: pip install ".[postgres]"'
        ) from error


_POOL: dict[str, Any] = {
    "pool_size": 10,
    "max_overflow": 10,
    "pool_timeout": PATIENCE,
    "hide_parameters": True,
}
