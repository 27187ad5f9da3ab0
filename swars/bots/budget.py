"""How much time and memory a bot may use. A busy computer is not held against it."""

from swars.bots.faults import ENDLESS, WAITING

LOOK_SECONDS = 0.05
"""How often `Budget.check` is to be called."""
LOADING_SECONDS = 10.0
CPU_SECONDS_A_CALL = 0.005
CPU_RESERVE = 1.0
WAITING_RESERVE = 1.5
IDLE_LOOKS = 10
"""However busy the computer, a process that can run gets some CPU within so many looks."""
MAX_MEMORY = 1024 * 1024 * 1024


class Budget:
    """Like a chess clock: each answer earns a little time, up to a reserve."""

    def __init__(self) -> None:
        self._cpu_left = self._waiting_left = LOADING_SECONDS
        self._cpu = 0.0
        self._answers = self._idle_looks = 0

    def check(self, cpu: float, memory: int, answers: int, is_awaited: bool) -> str | None:
        """Takes the totals so far, and returns what the bot has overspent.

        The first answer says that the file has loaded.
        """
        if memory > MAX_MEMORY:
            return f"It uses more than {MAX_MEMORY >> 20} MiB of memory."
        earned = (answers - self._answers) * CPU_SECONDS_A_CALL
        self._idle_looks = self._idle_looks + 1 if cpu == self._cpu else 0
        is_waiting = is_awaited and self._idle_looks >= IDLE_LOOKS
        self._cpu_left += earned - (cpu - self._cpu)
        self._waiting_left += earned - LOOK_SECONDS * is_waiting
        if answers and not self._answers:
            self._cpu_left, self._waiting_left = CPU_RESERVE, WAITING_RESERVE
        elif answers:
            self._cpu_left = min(self._cpu_left, CPU_RESERVE)
            self._waiting_left = min(self._waiting_left, WAITING_RESERVE)
        self._cpu, self._answers = cpu, answers
        return ENDLESS if self._cpu_left < 0 else WAITING if self._waiting_left < 0 else None
