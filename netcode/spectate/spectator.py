"""Puts a published replay together again. No I/O happens here."""

import os
from contextlib import suppress

from netcode.crypto.keys import Entropy
from netcode.game import OpenGame
from netcode.history import Foul
from netcode.replay import ReplayError
from netcode.spectate.assembly import ReplayAssembly
from netcode.spectate.pieces import NO_PLACE, TOPIC_BYTES, TOPIC_MARK, PieceCipher
from netcode.wire.packing import Malformed


class Spectator(ReplayAssembly):
    """Follows one subscription to `topic`. After a gap or a long silence, make another."""

    def __init__(
        self, key: bytes, open_game: OpenGame, now: float, entropy: Entropy = os.urandom
    ) -> None:
        super().__init__(open_game)
        self.topic = TOPIC_MARK + entropy(TOPIC_BYTES - len(TOPIC_MARK))
        self.heard_at = now
        self.refused = False
        """Whether the publisher has said that it has no place for one more."""
        self._cipher = PieceCipher(key)

    def receive(self, message: bytes, now: float) -> None:
        """Junk is ignored. May raise RulesError, for a mode that is not here."""
        with suppress(Malformed, ReplayError, Foul):
            piece = self._cipher.open(self.topic, message)
            if piece == NO_PLACE:
                self.refused = True
            elif self.take(*piece):
                self.heard_at = now
