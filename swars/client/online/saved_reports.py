"""Replays on their way to a lobby. Each waits on disk until the lobby has it, or has refused it."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Self

from lobby.messages import Refusal, Verdict
from swars.client.storage.files import write_privately
from swars.client.storage.home import data_folder


class SavedReports:
    """One account's, at one lobby. No method raises."""

    def __init__(self, folder: Path, *other_folders: Path) -> None:
        self._folder = folder
        self._folders = folder, *other_folders

    @classmethod
    def of(cls, lobby: str, username: str, other_names: Sequence[str] = ()) -> Self:
        """`lobby` is its key or its address. Reports may also wait under its other names."""
        owners = (f"{name} {username}".encode() for name in (lobby, *other_names))
        return cls(*(data_folder() / "reports" / _digest(owner) for owner in owners))

    def add(self, replay: bytes) -> str | None:
        """Its name, or None if it cannot be saved."""
        name = f"{_digest(replay)}.swars"
        try:
            write_privately(self._folder / name, replay)
        except OSError:
            return None
        return name

    def names(self) -> list[str]:
        """The smallest first."""
        sizes = {}
        for folder in self._folders:
            with suppress(OSError):
                for path in folder.glob("*.swars"):
                    with suppress(OSError):
                        sizes[path.name] = path.stat().st_size
        return sorted(sizes, key=lambda name: (sizes[name], name))

    def read(self, name: str) -> bytes | None:
        for folder in self._folders:
            with suppress(OSError):
                return (folder / name).read_bytes()
        return None

    def discard(self, name: str) -> None:
        for folder in self._folders:
            with suppress(OSError):
                (folder / name).unlink()


def is_last_word(reply: Future[Verdict | None]) -> bool:
    """Whether the lobby took the replay or refused it itself, and not the login or the moment."""
    error = reply.exception()
    return error is None or (isinstance(error, Refusal) and error.field == "replay")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
