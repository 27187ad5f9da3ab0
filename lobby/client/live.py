"""Asking a lobby what is on now, and for a match to watch."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from websockets.exceptions import InvalidStatus
from websockets.sync.client import ClientConnection

from lobby.client.access import TOO_OLD, Unreachable
from lobby.client.http import Client
from lobby.messages import Refusal
from lobby.messages.fields import from_json
from lobby.messages.live import WATCH_PATH, LiveMatch


def live_matches(client: Client) -> list[LiveMatch]:
    """Best first. It blocks, and may raise Refusal."""

    def read(said: Any) -> list[LiveMatch]:
        return [from_json(LiveMatch, each) for each in said]

    return client.call("/live", read)


@contextmanager
def viewer_socket(client: Client, query: dict[str, str]) -> Iterator[ClientConnection]:
    """It blocks. The socket's faults become Unreachable."""
    try:
        with client.bare_socket(f"{WATCH_PATH}?{urlencode(query)}") as socket:
            yield socket
    except Unreachable as error:
        # Release 1.0 answers so for a socket that it does not have.
        if (
            isinstance(cause := error.__cause__, InvalidStatus)
            and cause.response.status_code == 403
        ):
            raise Refusal(TOO_OLD, 404) from error
        raise
