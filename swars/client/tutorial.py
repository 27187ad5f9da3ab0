"""Runs the tutorial, which a front end shows as it shows a match."""

import secrets
import time
from dataclasses import replace

from netcode.game import Command, Outcome, Result
from netcode.header import Header
from netcode.pacing import Ticker
from swars.client.controls import Bindings, spoken
from swars.client.lessons import PUPIL, Tutorial
from swars.client.report import Report
from swars.client.request import Request
from swars.client.runner import Driver
from swars.client.settings import SettingsFile
from swars.client.snapshot import Phase, Snapshot, Stage
from swars.modes.classic import CLASSIC
from swars.modes.mode import AnyMode, Setup

SKIPPED = Outcome.shared(Result.ABORTED, 2, "quit")
FAREWELL = "That is all there is to it: fly, fire, dodge. Ten kills win a duel."


class TutorialDriver(Driver):
    """It has no countdown, no replay and no rematch."""

    def __init__(self, request: Request) -> None:
        bindings = Bindings(CLASSIC.controls, SettingsFile().current.keys)
        inputs = {c.action: tuple(map(spoken, bindings.inputs(c))) for c in CLASSIC.controls}
        rules, names = CLASSIC.rules(Setup()), (request.name or "You", "Trainer")
        classic: AnyMode = CLASSIC
        self._mode = replace(classic, name="tutorial", scene=Tutorial.scene)
        self._header = Header(secrets.token_bytes(16), rules, 0, names, int(time.time()))
        self._game = Tutorial(rules, inputs)
        self._state = self._game.start(self._header.seed)
        self._orders: list[Command] = []
        self._ticker: Ticker | None = None
        self._outcome: Outcome | None = None
        self._paused = False

    def update(self, now: float) -> Snapshot:
        ticker = self._ticker = self._ticker or Ticker(now)
        while ticker.take(now):
            if not self._paused and not self._outcome:
                self._state = self._game.step(self._state, (self._orders, ()))
                self._outcome = self._game.outcome(self._state)
            self._orders = []
        header, game, state = self._header, self._game, self._state
        tick, score = state.duel.tick, game.score(state)
        stage = Stage(header, self._mode, game, PUPIL, state, tick, ticker.ticked_at, score)
        if not (outcome := self._outcome):
            return Snapshot(Phase.PAUSED if self._paused else Phase.PLAYING, stage)
        result = outcome.results[PUPIL]
        report = Report(1, header.names[1], self._mode.name, result, outcome.reason, score, tick)
        lines = () if outcome is SKIPPED else (FAREWELL,)
        return Snapshot(Phase.ENDED, stage, lines, outcome=outcome, report=report)

    def wait(self, now: float) -> None:
        if self._ticker:
            time.sleep(max(self._ticker.next_at - now, 0))

    def order(self, command: Command) -> None:
        if self._game.validate(command):
            self._orders.append(command)

    def quit(self) -> None:
        self._outcome = self._outcome or SKIPPED

    def pause(self, paused: bool) -> None:
        self._paused = paused
