"""The seam to a gateway: a WebSocket at which a lobby passes a relay's messages on.

The platform lends the socket, so this needs no network library and knows nothing of a lobby.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import socket


class GatewaySocket(ABC):
    """One attempt at the WebSocket. No method blocks."""

    @abstractmethod
    def send(self, message: bytes) -> None:
        """While it opens, the first few messages wait their turn. Any other may be dropped."""

    @abstractmethod
    def receive(self) -> list[bytes]:
        """What has arrived. After the last message, raises ConnectionError with the cause."""

    @property
    @abstractmethod
    def opening(self) -> bool:
        """Ends by itself, in time, one way or the other."""

    @property
    def waitable(self) -> "socket.socket | None":
        """What to wait on for arrivals, where the platform has such a thing."""
        return None

    @abstractmethod
    def close(self) -> None: ...


OpenGateway = Callable[[], GatewaySocket]
