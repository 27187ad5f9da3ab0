"""A match on this computer alone: solo, or against a bot."""

import secrets
import time
from typing import Any

from netcode.game import Command
from netcode.header import Header
from netcode.history import History
from netcode.outbox import Outbox
from netcode.pacing import Ticker
from netcode.playback import Playback
from swars.client.drivers.driver import Driver
from swars.client.drivers.notices import Notices
from swars.client.match.report import Report
from swars.client.match.request import Request
from swars.client.match.snapshot import Phase, Rematch, Snapshot
from swars.client.storage.recording import MatchRecording, replay_path
from swars.modes.registry import open_game


class LocalDriver(Driver):
    """Plays the first match under `header`, where one is given: a lobby issues solo seeds."""

    def __init__(self, request: Request, header: Header | None = None) -> None:
        self._request = request
        self._rules = header.rules if header else request.rules()
        self._ticker: Ticker | None = None
        self._report: Report | None = None
        self._notices = Notices()
        self._begin(header or self._new_header())

    @property
    def playback(self) -> Playback[Any]:
        return self._played

    def update(self, now: float) -> Snapshot:
        played = self._played
        ticker = self._ticker = self._ticker or Ticker(now)
        while ticker.take(now):
            if not played.outcome and (self._quitting or not self._paused):
                self._tick()
        view = self._recording.view(played.state, played.tick, ticker.ticked_at)
        phase = Phase.of_match(played.tick, played.outcome, self._paused)
        if played.outcome is None:
            if warning := self._recording.take_warning():
                self._notices.interrupt(warning)
            return Snapshot(phase, view, notice=self._notices.current(now))
        if self._report is None:
            self._outboxes[0].close_tick(played.latest_claim)
            self._report = self._recording.finish(played.outcome)
        return Snapshot(
            phase,
            view,
            lines=(self._recording.problem,) if self._recording.problem else (),
            outcome=played.outcome,
            rematch=Rematch(theirs=True),
            report=self._report,
        )

    def due_at(self, now: float) -> float:
        return self._ticker.next_at if self._ticker else now

    def order(self, command: Command) -> None:
        if not self._paused and not self._played.outcome:
            self._outboxes[0].add(command)

    def quit(self) -> None:
        self._quitting = True

    def pause(self, paused: bool) -> None:
        self._paused = paused

    def rematch(self) -> None:
        if self._report:
            self._begin(self._new_header())

    def close(self) -> None:
        self._recording.close()

    def _new_header(self) -> Header:
        names = self._request.name or "Player 1", f"Computer ({self._request.opponent})"
        match_id, seed = secrets.token_bytes(16), secrets.randbits(63)
        return Header(match_id, self._rules, seed, names[: self._rules.players], int(time.time()))

    def _begin(self, header: Header) -> None:
        game = open_game(header.rules)
        histories = [History(game.validate) for _ in range(game.players)]
        self._outboxes = [Outbox(history, game.validate) for history in histories]
        self._played = Playback(game, header.seed, histories)
        replay = replay_path(self._request, header, 0, rematch=self._report is not None)
        self._recording = MatchRecording(self._request, header, 0, self._played, replay)
        self._pilots = [self._recording.autopilot] + [
            self._recording.mode.new_bot(game, slot, self._request.opponent, header.seed).act
            for slot in range(1, game.players)
        ]
        self._ticker = self._report = None
        self._quitting = self._paused = False

    def _tick(self) -> None:
        for slot, outbox in enumerate(self._outboxes):
            if self._played.tick >= 0:
                for command in self._pilots[slot](self._played.state):
                    outbox.add(command)
            outbox.close_tick(quitting=self._quitting and slot == 0)
        self._played.run()
