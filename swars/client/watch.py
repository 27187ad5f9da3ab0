"""Watching a LAN match, about a second behind it."""

import time
from typing import Any

from netcode.game import TICK_RATE, Command, Outcome, Result, RulesError
from netcode.pacing import Ticker
from netcode.playback import Playback
from netcode.preamble import OPEN
from netcode.replay import Replay
from netcode.spectator import Spectator
from swars.client.nearby import Nearby
from swars.client.ports import WATCH_OFFSET, bind_host, peer_addresses
from swars.client.report import Report
from swars.client.request import Request
from swars.client.runner import Driver
from swars.client.seat import ScoreLog
from swars.client.snapshot import Phase, Snapshot, Stage
from swars.modes.mode import AnyMode
from swars.modes.registry import find_mode, open_game

BUFFER_TICKS = 50
"""Records come twice a second, so this many in hand keep the motion smooth."""
CATCH_UP_TICKS = 600
"""At a time, so that a late spectator's screen stays alive."""
RECONNECT_SECONDS = 2.0
GIVE_UP_SECONDS = 35.0


class WatchDriver(Driver):
    def __init__(self, request: Request) -> None:
        self._request = request
        self._bind = bind_host(request)
        self._dialled = [
            (OPEN, (host, port + WATCH_OFFSET)) for host, port in peer_addresses(request)
        ]
        self._connection_id = OPEN
        self._nearby = Nearby(request.bind, request.room)
        self._spectator: Spectator | None = None
        self._attempts = 0
        self._heard_at = time.perf_counter()
        self._ticker = Ticker(self._heard_at)
        self._match: tuple[Replay, Playback[Any], AnyMode, ScoreLog] | None = None
        self._quitting = False

    def update(self, now: float) -> Snapshot:
        try:
            self._listen(now)
        except RulesError as error:
            return Snapshot(Phase.FAILED, lines=(str(error),), report=_unwatched("refused"))
        if self._match:
            return self._show(*self._match, now)
        wait = self._request.wait
        if wait is not None and now - self._heard_at >= wait:
            line = f"No match began within {wait:g} s. Check the room code, or give --peer."
            return Snapshot(Phase.FAILED, lines=(line,), report=_unwatched("timeout"))
        report = _unwatched("quit") if self._quitting else None
        return Snapshot(Phase.WAITING, lines=("Looking for a match to watch.",), report=report)

    def wait(self, now: float) -> None:
        time.sleep(max(self._ticker.next_at - now, 0) if self._match else 1 / TICK_RATE)

    def order(self, command: Command) -> None:
        """A spectator has no say."""

    def quit(self) -> None:
        self._quitting = True

    def close(self) -> None:
        self._nearby.close()
        if self._spectator:
            self._spectator.close()

    def _listen(self, now: float) -> None:
        galleries = self._dialled or [
            gallery
            for gallery in self._nearby.galleries()
            if self._match is None or gallery[0] == self._connection_id
        ]
        spectator = self._spectator
        if galleries and (spectator is None or now - spectator.heard_at > RECONNECT_SECONDS):
            if spectator:
                spectator.close()
            self._connection_id, gallery = galleries[self._attempts % len(galleries)]
            self._attempts += 1
            spectator = Spectator(self._nearby.key, self._bind, gallery, open_game, now)
            self._spectator = spectator
        if spectator:
            spectator.update(now)
            if (replay := spectator.replay) and (played := spectator.playback):
                self._heard_at = spectator.heard_at
                if self._match is None or self._match[1] is not played:
                    mode = find_mode(replay.header.rules.mode)
                    self._match = replay, played, mode, ScoreLog(played)

    def _show(
        self, replay: Replay, played: Playback[Any], mode: AnyMode, log: ScoreLog, now: float
    ) -> Snapshot:
        target = played.tick
        while self._ticker.take(now):
            target += 1
        if played.horizon - played.tick > 2 * BUFFER_TICKS:
            target = min(played.horizon - BUFFER_TICKS, played.tick + CATCH_UP_TICKS)
        while played.tick < min(target, played.horizon) and not played.outcome:
            played.advance()
            log.update()
        header, at = replay.header, self._ticker.ticked_at
        stage = Stage(
            header, mode, played.game, None, played.state, played.tick, at, log.score, log.changes
        )
        outcome = played.outcome
        if outcome is None and played.tick == played.horizon:
            lost = Outcome.shared(Result.ABORTED, played.game.players, "timeout")
            outcome = replay.ending or (lost if now - self._heard_at > GIVE_UP_SECONDS else None)
        if outcome:
            report = Report.of_match(header, replay.slot, played, outcome, None)
            return Snapshot(Phase.ENDED, stage, outcome=outcome, report=report)
        phase = Phase.COUNTDOWN if played.tick < 0 else Phase.PLAYING
        return Snapshot(phase, stage, report=_unwatched("quit") if self._quitting else None)


def _unwatched(reason: str) -> Report:
    return Report.aborted(0, None, reason)
