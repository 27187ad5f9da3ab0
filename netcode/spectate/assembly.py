"""A replay that arrives in pieces, and can be played while it grows. No I/O happens here."""

from typing import Any

from netcode.game import OpenGame
from netcode.playback import Playback
from netcode.replay import MAGIC, MAX_REPLAY_BYTES, Replay, begin_replay
from netcode.wire.framing import read_frame
from netcode.wire.packing import Malformed


class ReplayAssembly:
    def __init__(self, open_game: OpenGame) -> None:
        self.replay: Replay | None = None
        self.playback: Playback[Any] | None = None
        """Its histories grow as records arrive. The caller runs it, at any pace."""
        self._open_game = open_game
        self._received = 0
        self._unread = b""

    def take(self, offset: int, piece: bytes) -> bool:
        """Offset 0 begins afresh. False for a piece that does not follow the last.

        May raise Malformed, ReplayError or Foul; or RulesError, for a mode that is not here.
        """
        if offset not in (0, self._received):
            return False
        if offset + len(piece) > MAX_REPLAY_BYTES:
            raise Malformed("longer than a replay may be")
        if offset == 0:
            self.replay = self.playback = None
            self._unread = b""
        self._received = offset + len(piece)
        self._unread += piece.removeprefix(MAGIC) if offset == 0 else piece
        while found := read_frame(self._unread, 0, MAX_REPLAY_BYTES):
            record, end = found
            self._unread = self._unread[end:]
            if self.replay and self.playback:
                self.replay.add(record)
                while self.replay.spans:
                    slot, span = self.replay.spans.pop()
                    self.playback.histories[slot].extend(span)
            else:
                self.replay = begin_replay(record)
                self.playback = self.replay.playback(self._open_game)
        return True
