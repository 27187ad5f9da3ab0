"""Looking up a name with a limit on the wait, which the system's resolver does not offer."""

from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

from netcode.links.interfaces import resolve


def resolve_within(name: str, seconds: float) -> list[str]:
    """Every address of a name, or none. Behind a proxy, a name server may never answer."""
    answer: SimpleQueue[list[str]] = SimpleQueue()

    def look_up() -> None:
        try:
            answer.put(resolve(name))
        except OSError:
            answer.put([])

    Thread(target=look_up, name="lookup", daemon=True).start()
    with suppress(Empty):
        return answer.get(timeout=seconds)
    return []
