"""A small disk that really fills, and damage to a SQLite file."""

import os
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from tests.support.needs import need_programs, need_root


@pytest.fixture
def small_disk(tmp_path):
    """Call it with a size in KiB. Name it before `lobbies`, so that it outlasts them."""
    need_root()
    need_programs("mount", "umount")
    folder = tmp_path / "disk"
    folder.mkdir()

    def mount(kib):
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={kib}k", "none", folder], check=True)
        return folder

    yield mount
    if os.path.ismount(folder):
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    """Returns the file that takes all the room that was left."""
    with (folder / "filler").open("wb", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(4096))
    return folder / "filler"


def zero_page(file, table):
    """The first page of a table or an index."""
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        ((size,),) = database.execute("PRAGMA page_size")
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with file.open("r+b") as damaged:
        damaged.seek((page - 1) * size)
        damaged.write(bytes(size))
