"""What a game calls to use a lobby."""

from typing import TYPE_CHECKING, Any

from lobby.client.access import Presence, Unreachable

if TYPE_CHECKING:
    from lobby.client.http import Client
else:

    def __getattr__(name: str) -> Any:
        """On demand, so that the rest can be had on a platform with no sockets."""
        if name != "Client":
            raise AttributeError(f"module 'lobby.client' has no attribute {name!r}")
        from lobby.client.http import Client

        return Client


__all__ = ["Client", "Presence", "Unreachable"]
