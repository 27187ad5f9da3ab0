"""Plays one story out, and keeps a record of what really happened for the judge."""

import shutil
from collections import defaultdict
from contextlib import closing, contextmanager
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace
from unittest import mock

from lobby.server.settings import LobbySettings, OfferedMode
from netcode.links.simulated import Faults, Wire
from swars.client.match.snapshot import Phase
from swars.modes import registry
from swars.modes.mode import Board, Mode
from tests.rulings.computer import Computer
from tests.rulings.judge import Moment, PlayedMatch, complaints
from tests.rulings.lobby_process import EPOCH, LobbyProcess, scratch_database, start_afresh
from tests.support.counting import POINT, Counting, counting_rules

NAMES = "Ada", "Bob"
STEP = 0.25
IDLE_STEP = 4
LONGEST_STORY = 1200
CLOSES_WITHIN = 300
COUNTING = Mode(
    name="counting",
    version=1,
    summary="",
    options=lambda setup: counting_rules().options,
    game=Counting,
    controls=(),
    scene=None,
    bot=None,
    board=Board.RATING,
)


@dataclass
class Findings:
    complaints: list
    endings: list
    """Of each match, as the lobby has it."""


@contextmanager
def simulator(folder, step=STEP):
    """Gives a function from a story and a seed to its findings."""
    installed = {"counting": SimpleNamespace(load=lambda: COUNTING)}
    with (
        mock.patch.object(registry, "_entry_points", lambda: installed),
        closing(scratch_database(folder)) as database,
    ):

        def play(story, seed=0):
            shutil.rmtree(folder / "players", ignore_errors=True)
            with closing(World(story, seed, database, folder / "players", step)) as world:
                return world.run()

        yield play


@dataclass
class Habits:
    """Of one running program's player."""

    paused_for: float = 0.0
    leaving: bool = False


class World:
    def __init__(self, story, seed, database, folder, step):
        self.now = 0.0
        self._story, self._database, self._step = story, database, step
        self._chance = Random(seed)
        self._events = list(story.events)
        offer = OfferedMode((counting_rules(story.goal, 60 * story.seconds),))
        self._settings = LobbySettings(
            {"counting": offer}, Counting, "1.0", workers=0, clock=lambda: EPOCH + self.now
        )
        self._lobby = None
        self._wires = [Wire(Faults(), seed + player) for player in (0, 1)]
        self._computers = [
            Computer(
                name,
                token,
                folder / name,
                self._wires[n],
                self._wires[1 - n],
                seed,
                story.released[n],
            )
            for n, (name, token) in enumerate(
                zip(NAMES, start_afresh(database, NAMES), strict=True)
            )
        ]
        self._habits = [Habits(), Habits()]
        self._matches = defaultdict(
            lambda: PlayedMatch(story.goal, 60 * story.seconds, released=story.released)
        )
        self._moments = []

    def run(self):
        found = []
        for computer in self._computers:
            computer.start()
        while (self._events or self._running()) and self.now < LONGEST_STORY:
            self._advance(self._step if self._running() else IDLE_STEP)
        found += [f"{computer.name}'s program never ended" for computer in self._running()]
        self.now = max(
            [self.now, *(end for part, _, end in self._story.outages if part == "lobby")]
        )
        found += self._until_closed()
        on_time = self._rulings()
        self._advance(3600)
        self._send_saved_reports()
        found += self._until_closed()
        found += [f"{c.name}'s report was never taken" for c in self._computers if c.saved.names()]
        rulings = self._rulings()
        board = self._select(
            "SELECT name, wins, losses, draws FROM standings JOIN accounts ON id = account_id"
        )
        found += complaints(self._matches, self._moments, on_time, rulings, board)
        return Findings(
            found, [f"{seats[0].state} {seats[0].reason}" for seats in rulings.values()]
        )

    def close(self):
        for computer in self._running():
            computer.stop()
        if self._lobby:
            self._lobby.kill()

    def _running(self):
        return [computer for computer in self._computers if computer.driver]

    def _until_closed(self):
        deadline = self.now + CLOSES_WITHIN
        while still := self._select("SELECT state FROM matches WHERE settled IS NULL"):
            if self.now > deadline:
                return [f"a match was left {row.state}" for row in still]
            self._advance(IDLE_STEP)
        return []

    def _send_saved_reports(self):
        for computer in self._chance.sample(self._computers, 2):
            backlog = computer.backlog()
            while computer.access.uploads:
                self._advance(self._step)
                backlog.update()

    def _rulings(self):
        seats = defaultdict(list)
        for row in self._select(
            "SELECT match_id, name, state, reason, result FROM seats JOIN accounts a "
            "ON a.id = account_id JOIN matches m ON m.id = match_id ORDER BY m.created, name"
        ):
            seats[row.match_id].append(row)
        return seats

    def _select(self, query):
        with self._database.read() as connection:
            return connection.exec_driver_sql(query).all()

    def _advance(self, seconds):
        self.now += seconds
        failing = self._story.failing(self.now)
        while self._events and self._events[0][0] <= self.now:
            self._happen(*self._events.pop(0)[1:])
        if self._lobby and "lobby" in failing:
            self._lobby.kill()
            self._lobby = None
        elif not self._lobby and "lobby" not in failing:
            self._lobby = LobbyProcess(self._database, self._settings, lambda: self.now)
        for player, wire in enumerate(self._wires):
            wire.now = self.now
            wire.faults.cut = (player, "link") in failing or (1 - player, "sleep") in failing
        awake = [(player, "sleep") not in failing for player in (0, 1)]
        paths = [
            [awake[player] and (player, way) not in failing for way in ("upward", "downward")]
            for player in (0, 1)
        ]
        for player, computer in enumerate(self._computers):
            computer.access.carry(self._lobby, *paths[player], self.now)
            if computer.driver and awake[player]:
                self._play(player, seconds)
            computer.access.carry(self._lobby, *paths[player], self.now)
        if self._lobby:
            self._lobby.run()
        self._moments.append(
            [self._moment(n, seconds, awake[n], all(paths[n]), failing) for n in (0, 1)]
        )

    def _happen(self, what, player):
        computer = self._computers[player]
        if what == "crash" and computer.driver:
            for match in self._matches.values():
                if match.left.get(player, [None])[0] == len(self._moments) - 1:
                    del match.left[player]  # The program died before it could act on that.
            computer.stop()
        elif what == "leave" and computer.driver:
            self._leave(player)
        elif what in ("restart", "reboot") and not computer.driver:
            self._habits[player] = Habits()
            computer.start(rebooted=what == "reboot")

    def _leave(self, player):
        computer, habits = self._computers[player], self._habits[player]
        if (
            not habits.leaving
            and (shown := computer.snapshot)
            and shown.match
            and not shown.outcome
        ):
            left = len(self._moments) - 1, " ".join(shown.lines)
            self._matches[shown.match.header.match_id].left[player] = left
        habits.leaving = True
        computer.driver.quit()

    def _play(self, player, seconds):
        computer, habits = self._computers[player], self._habits[player]
        computer.update(self.now)
        shown = computer.snapshot
        if shown.match:
            match = self._matches[shown.match.header.match_id]
            mine, theirs = (
                computer.journal.histories[n] for n in (shown.match.slot, 1 - shown.match.slot)
            )
            match.signed[player], match.held[player] = mine, theirs
            if shown.report:
                match.reports[player] = shown.report, shown.outcome.results[shown.match.slot]
        habits.paused_for = habits.paused_for + seconds if shown.phase is Phase.PAUSED else 0
        if shown.report:
            computer.stop()
        elif habits.paused_for >= self._story.patience[player]:
            self._leave(player)
        elif self._chance.random() < self._story.skill[player] * seconds:
            computer.driver.order(POINT)

    def _moment(self, player, seconds, awake, path_works, failing):
        computer = self._computers[player]
        shown = computer.snapshot
        playing = shown and shown.match and not shown.outcome
        return Moment(
            seconds,
            match=shown.match.header.match_id if playing else None,
            tick=shown.match.tick if playing else 0,
            awake=awake,
            can_reach_lobby=bool(self._lobby and path_works),
            connected=bool(self._lobby and computer.access.is_connected_to(self._lobby)),
            link_works=(player, "link") not in failing,
        )
