"""The file that `connect` records a match in, and `play_back`, which runs it again."""

import errno
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from netcode.game import Game, State
from netcode.library.errors import GameError
from netcode.library.guard import GuardedGame, Moment
from netcode.playback import Playback
from netcode.replay import ReplayError, load_replay

log = logging.getLogger(__name__)


def play_back(game: Game[State], file: str | os.PathLike[str]) -> Iterator[State]:
    """Give every confirmed state of a match that `connect` recorded, from the first, at once.

    Raises:
        ReplayError: The file cannot be read, is damaged, or holds commands that `game` refuses;
            or, after its last state, the recording was cut short.
        GameError: The game is faulty, or does not play as it did then.
    """
    guarded, replay = GuardedGame(game), load_replay(Path(file))
    if replay.header.rules.players != 2:
        raise ReplayError("This is not a recording of a match between two.")
    return _states(replay.playback(lambda _: guarded), whole=replay.ending is not None)


def _states(played: Playback[Moment], whole: bool) -> Iterator[Any]:
    played.run(until=0)
    while played.disputed_tick is None:
        yield played.state.state
        if played.outcome or (whole and played.tick >= played.horizon):
            return
        if played.tick >= played.horizon:
            raise ReplayError(f"The recording was cut short after tick {max(played.tick, 0)}.")
        played.run(until=played.tick + 1)
    raise GameError(f"Tick {played.disputed_tick} does not come out as it was recorded.")


class RecordingFile:
    """Takes its name only when closed, so an earlier file is kept unless there was a match."""

    def __init__(self, path: Path, slot: int) -> None:
        """May raise OSError."""
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        self._path = path
        self._draft = path.with_name(f"{path.name}.{slot}.part")
        self._file = self._draft.open("wb", buffering=0)

    def write(self, data: bytes) -> None:
        try:
            if not self._file.closed:
                self._file.write(data)
        except OSError as error:
            log.warning("The match goes on, but is no longer recorded: %s.", error.strerror)
            self._file.close()

    def close(self) -> None:
        self._file.close()
        try:
            if self._draft.stat().st_size:
                self._draft.replace(self._path)
            else:
                self._draft.unlink()
        except OSError as error:
            log.warning("The recording is left in %s: %s.", self._draft, error.strerror)
