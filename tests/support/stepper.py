"""A simulated clock, for anything that is updated with the time."""


class Stepper:
    """Calls `update(now)` at every step. The default step keeps sums of times exact."""

    def __init__(self, update, step=1 / 32):
        self.now = 0.0
        self._update, self._step = update, step

    def step(self):
        self.now += self._step
        self._update(self.now)

    def run(self, seconds):
        for _ in range(round(seconds / self._step)):
            self.step()

    def until(self, condition, limit=60):
        """Returns the seconds that it took."""
        began = self.now
        while not condition():
            assert self.now - began < limit, "the simulation hangs"
            self.step()
        return self.now - began
