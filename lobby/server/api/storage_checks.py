"""The checks of a node's database and of its disk."""

import asyncio
import shutil
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from lobby.server.db.database import Database, Unavailable
from lobby.server.db.faults import DatabaseFault, fault_of, refusal_for
from lobby.server.db.integrity import is_damaged

LEAST_FREE_BYTES = 1024 * 1024
LEAST_SCAN_PAUSE = 5
PAUSE_PER_SCAN_SECOND = 200
"""So that scanning takes half a percent of one core, however large the file."""


class StorageChecks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._scan_found_damage = False
        self._closed = False

    async def database(self) -> str | None:
        """Nothing is written here: the node's heartbeat, every two seconds, tries that."""
        if self._scan_found_damage:
            return _sentence(DatabaseFault.DAMAGED)
        try:
            await self._database.query(lambda connection: connection.scalar(sa.select(1)))
        except Unavailable as error:
            return _sentence(fault_of(error))
        return _sentence(self._database.fault)

    async def disk(self) -> str | None:
        """SQLite writes into space that it already has for a while after the disk is full."""
        if file := self._database.file:
            usage = await asyncio.to_thread(shutil.disk_usage, file.parent)
            if usage.free < LEAST_FREE_BYTES:
                return _sentence(DatabaseFault.FULL)
        return None

    async def scan(self) -> None:
        """Read the whole file now and then, to find damage before a player does."""
        try:
            while (file := self._database.file) and not self._scan_found_damage:
                began = time.monotonic()
                await asyncio.to_thread(self._scan_once, file)
                pause = (time.monotonic() - began) * PAUSE_PER_SCAN_SECOND
                await asyncio.sleep(max(pause, LEAST_SCAN_PAUSE))
        finally:
            self._closed = True

    def _scan_once(self, file: Path) -> None:
        with suppress(sqlite3.Error):  # The other checks tell of whatever stopped it.
            self._scan_found_damage = is_damaged(file, False, give_up=lambda: self._closed)


def _sentence(fault: DatabaseFault | None) -> str | None:
    return str(refusal_for(fault)) if fault else None
