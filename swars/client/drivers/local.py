"""A match on this computer alone: solo, or against a bot."""

import secrets
from pathlib import Path
from typing import Any

from netcode.game import Command
from netcode.header import Header
from netcode.history import History
from netcode.outbox import Outbox
from netcode.pacing import Ticker
from netcode.playback import Playback
from swars.bots.match import new_header
from swars.bots.pilots import Pilot, name_in_a_match
from swars.client.drivers.driver import Driver
from swars.client.drivers.notices import Notices
from swars.client.drivers.piloting import fault_lines, new_pilot
from swars.client.match.report import Report
from swars.client.match.request import Request
from swars.client.match.snapshot import Phase, Rematch, Snapshot
from swars.client.storage.recording import MatchRecording, replay_path
from swars.modes.registry import open_game

STALL = 0.5
"""Seconds without a tick, after which the player is told why."""
WAITING_FOR_A_BOT = "Waiting for the bot, which is thinking or stopped in a debugger."


class LocalDriver(Driver):
    """Plays the first match under `header`, where one is given: a lobby issues solo seeds."""

    def __init__(self, request: Request, header: Header | None = None) -> None:
        self._request = request
        self._rules = header.rules if header else request.rules()
        self._ticker: Ticker | None = None
        self._ticked_at = 0.0
        self._report: Report | None = None
        self._notices = Notices()
        self._pilots: list[Pilot] = []
        self._begin(header or self._new_header())

    @property
    def playback(self) -> Playback[Any]:
        return self._played

    def update(self, now: float) -> Snapshot:
        played = self._played
        if self._ticker is None:
            self._ticker, self._ticked_at = Ticker(now), now
        ticker = self._ticker
        while ticker.take(now):
            is_held = self._paused or any(pilot.is_thinking for pilot in self._pilots)
            if not played.outcome and (self._quitting or not is_held):
                self._tick()
            if self._paused or not is_held:
                self._ticked_at = ticker.ticked_at
        marks = [mark for pilot in self._pilots for mark in pilot.marks]
        view = self._recording.view(played.state, played.tick, self._ticked_at, marks)
        phase = Phase.of_match(played.tick, played.outcome, self._paused)
        if played.outcome is None:
            if warning := self._recording.take_warning():
                self._notices.interrupt(warning)
            is_stalled = phase is Phase.PLAYING and ticker.ticked_at - self._ticked_at > STALL
            notice = WAITING_FOR_A_BOT if is_stalled else self._notices.current(now)
            return Snapshot(phase, view, notice=notice)
        if self._report is None:
            self._outboxes[0].close_tick(played.latest_claim)
            self._report = self._recording.finish(played.outcome)
            self._close_pilots()
        return Snapshot(
            phase,
            view,
            lines=(*self._fault_lines, *filter(None, [self._recording.problem])),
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
        self._close_pilots()
        self._recording.close()

    def _new_header(self) -> Header:
        autopilot = self._request.autopilot
        mine = name_in_a_match(autopilot) if isinstance(autopilot, Path) else "Player 1"
        names = self._request.name or mine, name_in_a_match(self._request.opponent)
        return new_header(self._rules, secrets.randbits(63), names[: self._rules.players])

    def _begin(self, header: Header) -> None:
        game = open_game(header.rules)
        histories = [History(game.validate) for _ in range(game.players)]
        self._outboxes = [Outbox(history, game.validate) for history in histories]
        self._played = Playback(game, header.seed, histories)
        replay = replay_path(self._request, header, 0, rematch=self._report is not None)
        self._recording = MatchRecording(header, 0, self._played, replay)
        players = self._request.autopilot, self._request.opponent
        self._pilots = [
            new_pilot(player, header, game, slot, may_debug=True)
            for slot, player in enumerate(players[: game.players])
        ]
        self._fault_lines: tuple[str, ...] = ()
        self._ticker = self._report = None
        self._quitting = self._paused = False

    def _tick(self) -> None:
        played = self._played
        for slot, (outbox, pilot) in enumerate(zip(self._outboxes, self._pilots, strict=True)):
            if played.tick >= 0:
                for command in pilot.act(played.state, played.tick):
                    outbox.add(command)
            if gives_up := played.tick >= 0 and pilot.fault is not None:
                self._fault_lines += fault_lines(pilot)
            outbox.close_tick(quitting=gives_up or (self._quitting and slot == 0))
        played.run()

    def _close_pilots(self) -> None:
        for pilot in self._pilots:
            pilot.close()
