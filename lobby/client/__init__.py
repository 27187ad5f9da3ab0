"""What a game calls to use a lobby."""

from lobby.client.access import Presence, Unreachable
from lobby.client.http import Client

__all__ = ["Client", "Presence", "Unreachable"]
