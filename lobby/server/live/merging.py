"""One replay for the viewers, out of two streams that need not agree. No I/O happens here."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from netcode.header import Header
from netcode.history import FIRST_TICK, Foul, History, Span
from netcode.replay import Recorder, parse_replay


class MergedReplay:
    """`data` only grows, until `edition` changes: then what was shown of the match was false."""

    def __init__(self, header: Header, release: str) -> None:
        self.edition = 0
        self.data = bytearray()
        self._signed = bool(header.signing_keys)
        # The lobby has checked the signatures, and they would be most of the bytes.
        self._header = replace(header, signing_keys=())
        self._release = release
        self._streams = [_two_histories(), _two_histories()]
        self._shown = _two_histories()
        self._recorder: Recorder | None = None

    def add(self, streamer: int, spans: Sequence[Span]) -> None:
        for history, span in zip(self._streams[streamer], spans, strict=True):
            with suppress(Foul):  # That history goes no further in this stream.
                history.extend(span)

    def update(self) -> None:
        """Write what has been added."""
        believed = [self._believed(slot) for slot in (0, 1)]
        if not all(map(_continues, believed, self._shown)):
            self._begin_again()
        if any(history.frontier > FIRST_TICK for history in believed):
            self._write(believed)

    def finish(self, ruled: bytes) -> None:
        """Go on to the end of the replay that the lobby ruled on, or start again with that."""
        if self._recorder:
            replay, histories = parse_replay(ruled), _two_histories()
            for slot, history in enumerate(histories):
                history.extend(replay.history(slot))
            if replay.ending and all(map(_continues, histories, self._shown)):
                self._write(histories).finish(replay.ending)
                return
        self._begin_again()
        self.data += ruled

    def _believed(self, slot: int) -> History:
        """A player may sign two histories, but the opponent has the one that was played.

        With no signatures, a player's word holds only for its own commands, if both stream.
        """
        witness = 1 - slot if self._signed else slot
        sure, other = self._streams[witness][slot], self._streams[1 - witness][slot]
        may_add = self._signed or sure.frontier == FIRST_TICK
        return other if may_add and _continues(other, sure) else sure

    def _begin_again(self) -> None:
        self.edition += 1
        self.data, self._shown, self._recorder = bytearray(), _two_histories(), None

    def _write(self, histories: Sequence[History]) -> Recorder:
        if self._recorder is None:
            self._recorder = Recorder(self._header, 0, self._shown, self._release, self.data.extend)
        for shown, history in zip(self._shown, histories, strict=True):
            shown.extend(replace(history.span(shown.frontier), signature=b""))
        self._recorder.update(interval=1)
        return self._recorder


def _two_histories() -> list[History]:
    """Viewers check commands against the mode, which this node need not even have."""
    return [History(lambda command: True) for _ in (0, 1)]


def _continues(longer: History, shorter: History) -> bool:
    end = shorter.frontier
    return longer.frontier >= end and longer.chain(end) == shorter.chain(end)
