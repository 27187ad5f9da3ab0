"""The secret kept beside the replay of a running match, with which a restarted program rejoins."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock

from netcode.keys import derive
from netcode.pause import PAUSE_LIMIT
from netcode.rejoin import Latchkey, Rejoin
from netcode.replay import load_replay
from swars.client.home import replay_folder
from swars.client.request import Request

VERSION = 1
SUFFIX = ".rejoin"
STALE_SECONDS = 3 * PAUSE_LIMIT


class Bookmark:
    """Locked while its program lives, so a second copy of the game cannot take its place."""

    def __init__(self, replay: Path) -> None:
        self.replay = replay
        self._path = replay.with_name(replay.name + SUFFIX)
        self._lock = FileLock(f"{self._path}.lock", timeout=0, thread_local=False)

    @classmethod
    def find(cls, request: Request, key: bytes) -> tuple[Self, Rejoin] | None:
        """The match that this slot of this room was playing a moment ago, if there is one."""
        folder = request.record.parent if request.record else replay_folder()
        with suppress(OSError):
            for path in sorted(folder.glob(f"*{SUFFIX}"), reverse=True):
                bookmark = cls(path.with_suffix(""))
                if rejoin := bookmark._claim(_place(request, key)):
                    return bookmark, rejoin
        return None

    def save(self, request: Request, key: bytes, latchkey: Latchkey) -> None:
        """Where this fails the match goes on, and cannot be rejoined."""
        contents = {
            "version": VERSION,
            "place": _place(request, key),
            "connection": latchkey.connection_id.hex(),
            "secret": latchkey.secret.hex(),
        }
        with suppress(OSError):
            self._lock.acquire()
            with open(self._path, "w", encoding="utf-8", opener=_for_owner_only) as file:
                json.dump(contents, file)

    def discard(self) -> None:
        if self._lock.is_locked:
            self._lock.release(force=True)
            for path in (self._path, Path(self._lock.lock_file)):
                with suppress(OSError):
                    path.unlink()

    def release(self) -> None:
        self._lock.release(force=True)

    def _claim(self, place: str) -> Rejoin | None:
        with suppress(OSError, ValueError):
            match json.loads(self._path.read_text(encoding="utf-8")):
                case {"version": 1, "place": found, "connection": str(id_), "secret": str(secret)}:
                    self._lock.acquire()
                    if _age(self.replay) > STALE_SECONDS:
                        self.discard()
                    elif found == place:
                        latchkey = Latchkey(bytes.fromhex(id_), bytes.fromhex(secret))
                        return Rejoin(latchkey, load_replay(self.replay))
        self.release()
        return None


def _place(request: Request, key: bytes) -> str:
    return derive(key, "bookmark", bytes([request.slot]))[:8].hex()


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime if path.exists() else float("inf")


def _for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
