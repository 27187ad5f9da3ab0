"""What both environments run: matches in which agents play some of the sides."""

from collections.abc import Mapping
from operator import index
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import ArrayLike, NDArray

from netcode.game import Command
from swars.bots.eye import Eye, check_suits_bots
from swars.bots.hand import CLICK_TICKS, Hand
from swars.bots.match import TIME_LIMIT, BotMatch, new_header
from swars.bots.numbers import ACTION_SIZE, OBSERVATION_SIZE, observation_in, places_in
from swars.bots.offline import new_offline_pilot
from swars.bots.orders import Pixel
from swars.bots.pilots import Pilot, Player, name_in_a_match
from swars.bots.view import Glance
from swars.modes.mode import EndReason, Setup
from swars.modes.registry import find_mode
from swars.scene import View

Numbers = NDArray[np.float32]
Info = dict[str, Any]

RENDER_MODES = ["rgb_array"]
POINTS_A_REWARD = 100
"""Where the two players are partners, and score points and not kills."""


def observation_box() -> Space[Any]:
    return Box(-1, 1, (OBSERVATION_SIZE,), np.float32)


def action_box() -> Space[Any]:
    return Box(-1, 1, (ACTION_SIZE,), np.float32)


class Episodes:
    """May raise ValueError, of which RulesError is one."""

    def __init__(
        self,
        players: int,
        render_mode: str | None,
        mode: str,
        *,
        level: str | Path | None = None,
        score_to: int | None = None,
        time_limit: int = TIME_LIMIT,
        ticks_per_step: int = CLICK_TICKS,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode is None or rgb_array, and not {render_mode!r}.")
        if not 1 <= (ticks_per_step := index(ticks_per_step)) <= 60:
            raise ValueError("ticks_per_step is a whole number from 1 to 60.")
        self._mode = find_mode(mode)
        kills = None if score_to is None else index(score_to)  # It may be one of numpy's.
        self._rules = self._mode.rules(Setup(players, kills, index(time_limit), level))
        check_suits_bots(self._mode, self._rules)
        self.ticks_per_step = ticks_per_step
        self._match: BotMatch | None = None
        self._pilots: list[Pilot] = []
        self._agents: dict[int, _Agent] = {}

    @property
    def match(self) -> BotMatch:
        if self._match is None:
            raise RuntimeError("Call reset first.")
        return self._match

    def begin(self, seed: int, opponents: Mapping[int, Player]) -> None:
        """Agents play every slot that has no opponent."""
        self.close()
        slots = range(self._rules.players)
        names = [
            name_in_a_match(opponents[slot]) if slot in opponents else f"Agent {slot + 1}"
            for slot in slots
        ]
        match = self._match = BotMatch(new_header(self._rules, seed, names))
        self._agents = {slot: _Agent(match, slot) for slot in slots if slot not in opponents}
        self._pilots = [
            self._agents.get(slot)
            or new_offline_pilot(opponents[slot], match, slot, lambda _: None)
            for slot in slots
        ]

    def step(self, actions: Mapping[int, ArrayLike]) -> dict[int, float]:
        """Returns each agent's reward. An opponent's fault is raised: it would teach nothing."""
        match, agents = self.match, self._agents
        if match.outcome:
            raise RuntimeError("The episode is over. Call reset.")
        wishes = {slot: places_in(actions[slot], agent.glance) for slot, agent in agents.items()}
        before = {slot: self._worth(agent.glance) for slot, agent in agents.items()}
        for slot, agent in agents.items():
            agent.click(*wishes[slot])
        match.play(self._pilots, 1)
        if len(agents) == len(self._pilots):
            match.coast(self.ticks_per_step - 1)
        else:
            match.play(self._pilots, self.ticks_per_step - 1)
        for pilot in self._pilots:
            if pilot.fault:
                raise pilot.fault
        return {slot: self._worth(agent.look()) - before[slot] for slot, agent in agents.items()}

    def observation(self, slot: int) -> Numbers:
        return observation_in(self._agents[slot].glance)

    def info(self, slot: int) -> Info:
        info: Info = {"score": self._agents[slot].glance.score, "tick": self.match.tick}
        if outcome := self.match.outcome:
            info["result"] = self._mode.results(outcome)[slot].value
        return info

    @property
    def ending(self) -> tuple[bool, bool]:
        """Terminated, and truncated. No agent sees the clock, so the time limit truncates."""
        outcome = self.match.outcome
        timed_out = outcome is not None and outcome.reason == EndReason.TIME
        return outcome is not None and not timed_out, timed_out

    def picture(self) -> NDArray[np.uint8]:
        from swars.env.drawing import draw_scene

        match = self.match
        scene = self._mode.scene(match.game, match.state, View())
        return draw_scene(scene, match.game.score(match.state))

    def save_replay(self, path: str | Path) -> None:
        Path(path).write_bytes(self.match.replay())

    def close(self) -> None:
        for pilot in self._pilots:
            pilot.close()

    def _worth(self, glance: Glance) -> float:
        mine, theirs = glance.score
        return (mine + theirs) / POINTS_A_REWARD if self._mode.cooperative else float(mine - theirs)


class _Agent(Pilot):
    """It has a bot file's eye and hand."""

    def __init__(self, match: BotMatch, slot: int) -> None:
        super().__init__()
        mode = find_mode(match.header.rules.mode)
        self._match, self._hand = match, Hand(mode)
        self._eye = Eye(mode, match.header.rules, match.game, slot)
        self._commands: list[Command] = []
        self.look()

    def look(self) -> Glance:
        match = self._match
        self.glance = self._eye.glance(match.state, match.tick, self._hand.may_fire(match.tick))
        return self.glance

    def click(self, flight: Pixel | None, shot: Pixel | None) -> None:
        self._commands = self._hand.clicks(self.glance, flight, shot)

    def act(self, state: object, tick: int) -> list[Command]:
        commands, self._commands = self._commands, []
        return commands
