"""A game alone on a seed that the lobby issued, so that its score goes on the lobby's board."""

import threading
import time
from dataclasses import replace

import swars
from lobby.messages import Refusal
from lobby.replays import whole_replay
from netcode.game import TICK_RATE, Command, RulesError
from netcode.header import Header
from swars.client.local import LocalDriver
from swars.client.online_account import Login, client_of
from swars.client.online_reports import Courier
from swars.client.report import Report
from swars.client.request import Request
from swars.client.runner import Driver
from swars.client.snapshot import Phase, Snapshot
from swars.modes.mode import AnyMode


class _IssuedGame(LocalDriver):
    def replay(self) -> bytes:
        header, played = self._seat.header, self._played
        assert played.outcome
        return whole_replay(header, 0, played.histories, played.outcome, swars.__version__)


class OnlineSolo(Driver):
    def __init__(self, request: Request, login: Login, mode: AnyMode) -> None:
        self._request = request
        self._login = login
        self._mode = mode
        self._issued: Header | Refusal | RulesError | None = None
        self._game: _IssuedGame | None = None
        self._courier: Courier | None = None
        self._quitting = False
        threading.Thread(target=self._fetch_seed, name="seed", daemon=True).start()

    def update(self, now: float) -> Snapshot:
        issued = self._issued
        if isinstance(issued, Exception):
            return Snapshot(Phase.FAILED, lines=(str(issued),), report=self._unplayed("refused"))
        if issued is None or (self._quitting and not self._game):
            report = self._unplayed("quit") if self._quitting else None
            return Snapshot(Phase.WAITING, lines=("Asking the lobby for a game.",), report=report)
        self._game = self._game or _IssuedGame(self._request, issued)
        snapshot = replace(self._game.update(now), rematch=None)
        if snapshot.report is None:
            return snapshot
        self._courier = self._courier or Courier(self._login, self._game.replay(), now)
        lines = self._courier.lines(now, self._quitting, issued.names)
        if lines is None:
            return replace(snapshot, report=None)
        return replace(snapshot, lines=(*lines, *snapshot.lines))

    def wait(self, now: float) -> None:
        if self._game:
            self._game.wait(now)
        else:
            time.sleep(1 / TICK_RATE)

    def order(self, command: Command) -> None:
        if self._game:
            self._game.order(command)

    def quit(self) -> None:
        self._quitting = True
        if self._game:
            self._game.quit()

    def close(self) -> None:
        if self._courier:
            self._courier.close()
        if self._game:
            self._game.close()

    def _fetch_seed(self) -> None:
        mode, bot = self._mode, self._request.autopilot is not None
        try:
            header = client_of(self._login).solo_header(mode.name, mode.version, bot)
            mode.open(header.rules)
            self._issued = header
        except (Refusal, RulesError) as error:
            self._issued = error

    def _unplayed(self, reason: str) -> Report:
        return Report.aborted(1, self._mode.name, reason)
