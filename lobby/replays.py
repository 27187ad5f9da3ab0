"""Replays made in memory, where a disk that is full or read-only cannot lose a result."""

from collections.abc import Sequence

from netcode.game import Outcome
from netcode.header import Header
from netcode.history import History
from netcode.replay import Recorder


def whole_replay(
    header: Header, slot: int, histories: Sequence[History], outcome: Outcome, release: str
) -> bytes:
    data = bytearray()
    Recorder(header, slot, histories, release, data.extend).finish(outcome)
    return bytes(data)
