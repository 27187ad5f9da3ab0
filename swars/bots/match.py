"""A match on no clock, which runs as fast as its pilots answer."""

import secrets
import time
from collections.abc import Sequence

import swars
from netcode.game import TICK_RATE, Commands, Outcome, Result, Rules
from netcode.header import Header
from netcode.history import FIRST_TICK, QUIT, History
from netcode.playback import Playback
from netcode.replay import Recorder
from swars.bots.pilots import Pilot
from swars.modes.registry import open_game

TIME_LIMIT = 180
"""In seconds, unless another is asked for. Two bots may never hit each other."""


def new_header(rules: Rules, seed: int, names: Sequence[str]) -> Header:
    return Header(secrets.token_bytes(16), rules, seed, tuple(names), int(time.time()))


class BotMatch:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.game = open_game(header.rules)
        self.state = self.game.start(header.seed)
        self.tick = 0
        self.outcome: Outcome | None = None
        self._silence: Commands = ((),) * header.rules.players
        self._commands: dict[int, Commands] = {}

    def step(self, commands: Commands | None = None) -> None:
        self.tick += 1
        if commands:
            self._commands[self.tick] = commands
        self.state = self.game.step(self.state, commands or self._silence)
        self.outcome = self.game.outcome(self.state)

    def coast(self, ticks: int) -> None:
        """With no command, for so many ticks or to the end."""
        until = self.tick + ticks
        while not self.outcome and self.tick < until:
            self.step()

    def finish(self, pilots: Sequence[Pilot]) -> Outcome:
        while not self.outcome:
            self.play(pilots, TICK_RATE)
        return self.outcome

    def play(self, pilots: Sequence[Pilot], ticks: int) -> None:
        """For so many ticks, or to the end. A pilot with a fault forfeits."""
        until = self.tick + ticks
        while not self.outcome and self.tick < until:
            commands = [pilot.act(self.state, self.tick) for pilot in pilots]
            if any(pilot.fault for pilot in pilots):
                self.step()
                self._commands[self.tick] = [[QUIT] if pilot.fault else [] for pilot in pilots]
                self.outcome = self._played_back().outcome
            else:
                self.step(commands if any(commands) else None)

    def replay(self) -> bytes:
        """An ordinary replay, of all that has been played."""
        played, written = self._played_back(), bytearray()
        recorder = Recorder(self.header, 0, played.histories, swars.__version__, written.extend)
        recorder.update()  # In one piece, it would pass for a lobby's copy.
        if played.outcome and played.latest_claim:
            played.histories[0].append([played.latest_claim])
        unfinished = Outcome.shared(Result.ABORTED, self.game.players, "unfinished")
        recorder.finish(played.outcome or unfinished)
        return bytes(written)

    def _played_back(self) -> Playback[object]:
        histories = [History(self.game.validate) for _ in self._silence]
        for tick in range(FIRST_TICK + 1, self.tick + 1):
            for history, commands in zip(
                histories, self._commands.get(tick, self._silence), strict=True
            ):
                history.append(commands)
        played = Playback(self.game, self.header.seed, histories)
        played.run()
        return played
