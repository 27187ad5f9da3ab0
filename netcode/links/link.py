"""What every link does: carry datagrams, which it may lose, repeat or reorder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from netcode.wire.datagrams import MAX_DATAGRAM as MAX_DATAGRAM
from netcode.wire.endpoints import Address, LinkKind

if TYPE_CHECKING:
    import socket

    import zmq

Kind = LinkKind
"""Its name in release 1.0."""


class LinkError(Exception):
    """A link that cannot be used. The message is a sentence for the player."""


class Link(ABC):
    """Used by one thread. No method blocks, and none raises for a fault of the network."""

    kind: LinkKind
    port = 0
    """The port that it listens on, if it does."""

    @property
    def slow(self) -> bool:
        """Whether a match that may come to this link should predict further ahead."""
        return False

    @abstractmethod
    def send(self, datagram: bytes) -> None:
        """Send to the opponent or, until there is one, to everybody within reach."""

    @abstractmethod
    def receive(self, now: float) -> list[bytes]:
        """What has arrived. Called at least once a tick, so a link does its upkeep here."""

    def announce(self, datagram: bytes) -> None:
        """Send to everybody within reach."""
        self.send(datagram)

    def dial(self, address: Address, now: float) -> None:  # noqa: B027
        """Try, for a few seconds, an address at which the other player may be."""

    def focus(self, connection_id: bytes | None) -> None:  # noqa: B027
        """The opponent's datagrams begin with these bytes. None: there is no opponent."""

    def addresses(self) -> Sequence[Address]:
        """Where this link can be dialled."""
        return ()

    def sockets(self) -> Sequence["socket.socket | zmq.Socket[bytes]"]:
        """What to wait on for arrivals."""
        return ()

    def close(self) -> None:  # noqa: B027
        pass
