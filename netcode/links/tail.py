"""Following a file that somebody else appends to, on a file system that may lie."""

import os
from pathlib import Path

from netcode.wire.framing import MARK, read_frame
from netcode.wire.packing import Malformed

MAX_RECORD_BYTES = 2048
READ_BYTES = 256 * 1024
LOOK_BACK_BYTES = 4096
BAD_TAIL_PATIENCE = 0.25


class Tail:
    """Network shares cache sizes and may show zeros where data is still to come. So the file is
    reopened for each read, its size is only a hint, and a bad record is retried before it is
    skipped."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset: int | None = None
        self._bad_since: float | None = None

    def read(self, now: float) -> list[bytes]:
        """The records added since the last call; at first, the last few. May raise OSError."""
        with open(self._path, "rb", buffering=0, opener=_open_plain_file) as file:
            if self._offset is None:
                self._offset = max(file.seek(0, os.SEEK_END) - LOOK_BACK_BYTES, 0)
                self._bad_since = float("-inf")
            file.seek(self._offset)
            data = file.read(READ_BYTES)
        records = []
        position = 0
        while True:
            try:
                found = read_frame(data, position, MAX_RECORD_BYTES)
            except Malformed:
                if self._bad_since is None:
                    self._bad_since = now
                following = data.find(MARK, position + 1)
                if following < 0 and len(data) == READ_BYTES and position == 0:
                    following = READ_BYTES - 1
                if following < 0 or now - self._bad_since < BAD_TAIL_PATIENCE:
                    break
                position = following
                continue
            if found is None:
                break
            self._bad_since = None
            record, position = found
            records.append(record)
        self._offset += position
        return records


def _open_plain_file(path: str, flags: int) -> int:
    """Somebody may have put a link or a pipe in its place since it was listed."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0))
