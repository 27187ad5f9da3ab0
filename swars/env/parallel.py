"""PettingZoo's parallel interface: an agent for each side."""

from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from netcode.game import TICK_RATE
from swars.env.episodes import RENDER_MODES, Episodes, Info, Numbers, action_box, observation_box

Step = tuple[
    dict[str, Numbers], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
]


class ParallelDuel(ParallelEnv[str, Numbers, Numbers]):  # type: ignore[misc]
    def __init__(self, episodes: Episodes, players: int, render_mode: str | None) -> None:
        self._episodes, self.render_mode = episodes, render_mode
        self.metadata = {
            "name": "swars_v0",
            "render_modes": RENDER_MODES,
            "render_fps": TICK_RATE / episodes.ticks_per_step,
        }
        self.possible_agents = [f"player_{slot}" for slot in range(players)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_box() for agent in self.possible_agents}
        self.action_spaces = {agent: action_box() for agent in self.possible_agents}
        self._seeds = np.random.default_rng()

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Numbers], dict[str, Info]]:
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self._episodes.begin(int(self._seeds.integers(2**62)), {})
        self.agents = self.possible_agents[:]
        return self._seen()

    def step(self, actions: dict[str, Numbers]) -> Step:
        agents = self.agents
        if missing := [agent for agent in agents if agent not in actions]:
            raise ValueError(f"There is no action for {missing[0]}.")
        rewards = self._episodes.step({slot: actions[agent] for slot, agent in enumerate(agents)})
        observations, infos = self._seen()
        terminated, truncated = self._episodes.ending
        if terminated or truncated:
            self.agents = []
        return (
            observations,
            {agent: rewards[slot] for slot, agent in enumerate(agents)},
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            infos,
        )

    def render(self) -> NDArray[np.uint8] | None:
        return self._episodes.picture() if self.render_mode else None

    def save_replay(self, path: str | Path) -> None:
        """Of the present episode, as far as it has gone."""
        self._episodes.save_replay(path)

    def _seen(self) -> tuple[dict[str, Numbers], dict[str, Info]]:
        slots = list(enumerate(self.agents))
        return (
            {agent: self._episodes.observation(slot) for slot, agent in slots},
            {agent: self._episodes.info(slot) for slot, agent in slots},
        )


def parallel_env(
    mode: str = "classic", *, players: int = 2, render_mode: str | None = None, **terms: Any
) -> ParallelDuel:
    """`terms` are `level`, `score_to`, `time_limit` and `ticks_per_step`."""
    return ParallelDuel(Episodes(players, render_mode, mode, **terms), players, render_mode)
