"""A press that costs something."""

from swars.client.ui.stack import Stack

WARNING_SECONDS = 3.0


class SecondThought:
    """Makes a costly press count only if it is repeated."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._warned = "", 0.0

    def is_sure(self, warning: str) -> bool:
        now, (earlier, until) = self._stack.clock(), self._warned
        if earlier == warning and now < until:
            self._stack.notify("", 0)
            return True
        self._warned = warning, now + WARNING_SECONDS
        self._stack.notify(warning, WARNING_SECONDS)
        return False
