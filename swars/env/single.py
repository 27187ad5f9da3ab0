"""Gymnasium's interface: one agent, against the computer or a bot file."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from netcode.game import TICK_RATE
from swars.bots.hand import CLICK_TICKS
from swars.bots.pilots import player_named
from swars.env.episodes import RENDER_MODES, Episodes, Info, Numbers, action_box, observation_box


class DuelEnv(gymnasium.Env[Numbers, Numbers]):
    """Each episode draws the agent's side. With `opponent=None` it plays alone, as in swarm.

    `terms` are `level`, `score_to`, `time_limit` and `ticks_per_step`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": RENDER_MODES,
        "render_fps": TICK_RATE / CLICK_TICKS,
    }

    def __init__(
        self,
        opponent: str | Path | None = "easy",
        mode: str = "classic",
        render_mode: str | None = None,
        **terms: Any,
    ) -> None:
        self._opponent = None if opponent is None else player_named(opponent)
        self._episodes = Episodes(2 if self._opponent else 1, render_mode, mode, **terms)
        self._slot, self.render_mode = 0, render_mode
        self.metadata = self.metadata | {"render_fps": TICK_RATE / self._episodes.ticks_per_step}
        self.observation_space, self.action_space = observation_box(), action_box()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Numbers, Info]:
        super().reset(seed=seed)
        self._slot = int(self.np_random.integers(2)) if self._opponent else 0
        opponents = {1 - self._slot: self._opponent} if self._opponent else {}
        self._episodes.begin(int(self.np_random.integers(2**62)), opponents)
        return self._episodes.observation(self._slot), self._episodes.info(self._slot)

    def step(self, action: Numbers) -> tuple[Numbers, float, bool, bool, Info]:
        episodes, slot = self._episodes, self._slot
        reward = episodes.step({slot: action})[slot]
        return episodes.observation(slot), reward, *episodes.ending, episodes.info(slot)

    def render(self) -> NDArray[np.uint8] | None:
        return self._episodes.picture() if self.render_mode else None

    def save_replay(self, path: str | Path) -> None:
        """Of the present episode, as far as it has gone."""
        self._episodes.save_replay(path)

    def close(self) -> None:
        self._episodes.close()
