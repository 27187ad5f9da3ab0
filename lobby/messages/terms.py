"""What a match is to be, in words that a player can read before agreeing to it."""

from dataclasses import dataclass

MAX_BEST_OF = 15
MAX_SCORE = 9999
MAX_SECONDS = 30 * 60
USUAL_SECONDS = 600
"""So that nobody can drag a match out until its replay is too large to report."""


@dataclass(frozen=True)
class Terms:
    """An empty level or a 0 asks for what is usual in the mode. There is always a time limit."""

    mode: str
    level: str = ""
    score_to: int = 0
    time_limit: int = 0
    best_of: int = 1
    rated: bool = False
    private: bool = False
    """Closed to viewers. The lobby keeps no replay of it."""

    def __str__(self) -> str:
        minutes, seconds = divmod(self.time_limit, 60)
        parts = (
            self.mode,
            self.level,
            self.score_to and f"to {self.score_to}",
            self.time_limit and f"in {minutes}:{seconds:02}",
            self.best_of > 1 and f"best of {self.best_of}",
            "rated" if self.rated else "unrated",
            self.private and "no viewers",
        )
        return ", ".join(str(part) for part in parts if part)
