"""Asking a lobby what is on now."""

from typing import Any

from lobby.client.calls import LobbyCalls
from lobby.messages.fields import from_json
from lobby.messages.live import LiveMatch


def live_matches(client: LobbyCalls) -> list[LiveMatch]:
    """Best first. It blocks, and may raise Refusal."""

    def read(said: Any) -> list[LiveMatch]:
        return [from_json(LiveMatch, each) for each in said]

    return client.call("/live", read)
