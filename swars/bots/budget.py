"""How much time and memory a bot may use. A busy computer is not held against it."""

from collections import deque
from typing import NamedTuple

from swars.bots.faults import ENDLESS, SLOW, WAITING

LOOK_SECONDS = 0.05
"""How often `Budget.check` is to be called."""
LOADING_SECONDS = 10.0
CPU_A_CALL, CPU_RESERVE = 0.005, 1.0
WAITING_A_CALL, WAITING_RESERVE = 0.01, 2.0
RECENT_LOOKS, LEAST_CPU = 10, 0.005
"""However busy the computer, a process that can run gets that much CPU within so many looks."""
MAX_MEMORY = 1024 * 1024 * 1024


class Usage(NamedTuple):
    """The totals so far, and what the process is doing now."""

    cpu: float
    answers: int
    """The first says that the file has loaded."""
    is_awaited: bool
    is_asleep: bool
    """Only Linux tells."""


class Budget:
    """Like a chess clock: each answer earns a little time, up to a reserve."""

    def __init__(self) -> None:
        self._cpu_left = self._waiting_left = LOADING_SECONDS
        self._cpu_at_answer = 0.0
        self._recent = deque([Usage(0, 0, False, False)], RECENT_LOOKS)

    def check(self, now: Usage) -> str | None:
        """What the bot has overspent, if anything."""
        oldest, before = self._recent[0], self._recent[-1]
        answers = now.answers - before.answers
        is_idle = now.is_asleep or now.cpu - oldest.cpu < LEAST_CPU
        is_waiting = now.is_awaited and is_idle and not answers
        self._recent.append(now)
        self._cpu_at_answer = now.cpu if answers else self._cpu_at_answer
        self._cpu_left += answers * CPU_A_CALL - (now.cpu - before.cpu)
        self._waiting_left += answers * WAITING_A_CALL - LOOK_SECONDS * is_waiting
        if now.answers and not before.answers:
            self._cpu_left, self._waiting_left = CPU_RESERVE, WAITING_RESERVE
        elif now.answers:
            self._cpu_left = min(self._cpu_left, CPU_RESERVE)
            self._waiting_left = min(self._waiting_left, WAITING_RESERVE)
        if self._cpu_left < 0:
            return ENDLESS if now.cpu - self._cpu_at_answer > CPU_RESERVE / 4 else SLOW
        return WAITING if self._waiting_left < 0 else None


def with_memory(overtime: str | None, memory: int) -> str | None:
    """Filling memory takes time, so a hog may run out of that first."""
    if memory > MAX_MEMORY:
        return f"It uses more than {MAX_MEMORY >> 20} MiB of memory."
    if overtime and memory > MAX_MEMORY // 4:
        return f"{overtime} It has also filled a great deal of memory."
    return overtime
