"""Follows the replay that a gallery publishes."""

import os
from contextlib import suppress
from typing import Any

import zmq
from cryptography.exceptions import InvalidTag

from netcode.framing import read_frame
from netcode.gallery import NONCE_BYTES, PIECE_BYTES, TOPIC_BYTES, TOPIC_MARK, watch_cipher
from netcode.game import OpenGame
from netcode.history import Foul
from netcode.links.link import Address
from netcode.links.zeromq import Sockets, frames
from netcode.packing import Malformed, unpack
from netcode.playback import Playback
from netcode.replay import MAGIC, MAX_REPLAY_BYTES, Replay, ReplayError, begin_replay


class Spectator:
    """One sitting at one gallery. After a gap or a long silence, make another."""

    def __init__(
        self, key: bytes, bind: str, gallery: Address, open_game: OpenGame, now: float
    ) -> None:
        self.replay: Replay | None = None
        self.playback: Playback[Any] | None = None
        """Its histories grow as records arrive. The caller runs it, at any pace."""
        self.heard_at = now
        self._open_game = open_game
        self._cipher = watch_cipher(key)
        self._topic = TOPIC_MARK + os.urandom(TOPIC_BYTES - len(TOPIC_MARK))
        self._sockets = Sockets(key, bind, max_frame=2 * PIECE_BYTES)
        self._subscriber = self._sockets.connect(zmq.SUB, gallery)
        self._subscriber.subscribe(self._topic)
        self._received = 0
        self._unread = b""

    def update(self, now: float) -> None:
        """Take in what has arrived. May raise RulesError, for a mode that is not here."""
        for message in frames(self._subscriber):
            nonce = message[TOPIC_BYTES : TOPIC_BYTES + NONCE_BYTES].ljust(NONCE_BYTES)
            sealed = message[TOPIC_BYTES + NONCE_BYTES :]
            with suppress(InvalidTag, Malformed, ReplayError, Foul):
                match unpack(self._cipher.decrypt(nonce, sealed, self._topic)):
                    case [int(offset), bytes(piece)] if offset in (0, self._received):
                        self._take(offset, piece)
                        self.heard_at = now

    def close(self) -> None:
        self._sockets.close()

    def _take(self, offset: int, piece: bytes) -> None:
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
