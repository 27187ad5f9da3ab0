"""The numbers of the duel. Ranked is the same game with other numbers."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from netcode.game import Options, RulesError
from swars.modes.mode import Setup, checked_integers


@dataclass(frozen=True)
class DuelOptions:
    """Lengths in pixels, speeds in pixels a second. Zero turns a limit off."""

    score_to: int = 10
    time_limit: int = 0
    ship_speed: int = 240
    torpedo_speed: int = 540
    kill_radius: int = 22
    respawn_ticks: int = 45
    shot_gap_ticks: int = 0
    magazine: int = 0
    reload_ticks: int = 0
    closing_after_seconds: int = 0

    @classmethod
    def checked(cls, options: Options) -> Self:
        return cls(**checked_integers(options, LIMITS))

    def as_asked(self, setup: Setup) -> dict[str, int]:
        """These options, with what the player chose."""
        if setup.level is not None:
            raise RulesError("This mode has no levels.")
        score_to = self.score_to if setup.score_to is None else setup.score_to
        time_limit = self.time_limit if setup.time_limit is None else setup.time_limit
        return asdict(replace(self, score_to=score_to, time_limit=time_limit))


LIMITS = {
    "score_to": (1, 9999),
    "time_limit": (0, 6 * 3600),
    "ship_speed": (30, 1200),
    "torpedo_speed": (120, 3000),
    "kill_radius": (4, 100),
    "respawn_ticks": (1, 600),
    "shot_gap_ticks": (0, 120),
    "magazine": (0, 30),
    "reload_ticks": (0, 600),
    "closing_after_seconds": (0, 600),
}

CLASSIC_OPTIONS = DuelOptions()
RANKED_OPTIONS = DuelOptions(
    time_limit=600, shot_gap_ticks=6, magazine=6, reload_ticks=30, closing_after_seconds=20
)
