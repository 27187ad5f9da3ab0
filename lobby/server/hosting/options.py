"""Where a node listens, and how players reach it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lobby.invitation import Invitation


@dataclass(frozen=True)
class RoomOptions:
    """For a lobby that is announced on its network, where browsers open it with no warning."""

    title: str
    show_link: Callable[[str], None]
    """Called with the website's address, after all else has been said."""


@dataclass(frozen=True)
class ServeOptions:
    bind: str
    port: int
    data: Path
    host: str | None = None
    """The name or address that players use, where that is not `bind`."""
    certificate: Path | None = None
    key: Path | None = None
    proxy: str | None = None
    """The address of a reverse proxy on another computer, whose X-Forwarded-For is believed."""
    public_url: Invitation | None = None
    """The whole address that players use, where its port or path is not the node's either."""
    pin: Path | None = None
    """The certificate that players are shown, to be named in the invitation."""
    room: RoomOptions | None = None
