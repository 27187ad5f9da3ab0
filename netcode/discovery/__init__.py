"""Finding players on the local network."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from netcode.discovery.broadcast import BEACON_PORT, Discovery

__all__ = ["BEACON_PORT", "Discovery"]


def __getattr__(name: str) -> Any:
    """On demand, so that a session can read beacons on a platform that has no sockets."""
    if name not in __all__:
        raise AttributeError(name)
    from netcode.discovery import broadcast

    return getattr(broadcast, name)
