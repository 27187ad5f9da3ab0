"""A link may have several routes to the opponent, and some to strangers."""

from typing import Generic, TypeVar

Route = TypeVar("Route")

MAX_ROUTES = 32
LOYALTY_SECONDS = 0.5


class RouteChoice(Generic[Route]):
    """Answer by the route that the opponent's datagrams come on, and keep to it while they do.

    A stranger can imitate those datagrams. But then the opponent reports silence, and packets
    go on every route again.
    """

    def __init__(self) -> None:
        self.current: Route | None = None
        self._connection_id: bytes | None = None
        self._heard_at = float("-inf")

    def focus(self, connection_id: bytes | None) -> None:
        self.current, self._connection_id = None, connection_id

    def forget(self, route: Route) -> None:
        if self.current is route:
            self.current = None

    def is_opponents(self, datagram: bytes) -> bool:
        return self._connection_id is not None and datagram.startswith(self._connection_id)

    def note_opponent(self, route: Route, now: float) -> None:
        if self.current in (None, route) or now - self._heard_at > LOYALTY_SECONDS:
            self.current, self._heard_at = route, now
