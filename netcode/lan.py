"""Opens all that a match needs where there is no lobby: links, a shared folder and beacons."""

from collections.abc import Sequence
from dataclasses import dataclass

from netcode.discovery.broadcast import Discovery
from netcode.links.folder import MAX_ROUND_TRIP, FolderLink
from netcode.links.link import Link, LinkError
from netcode.links.options import LinkOptions
from netcode.links.ports import bind_host, direct_links, standing_endpoints
from netcode.wire.endpoints import DIRECT_LINKS, Endpoint, LinkKind


@dataclass(frozen=True)
class Lan:
    """What to make a `Transport` of, which then owns and closes it."""

    links: Sequence[Link]
    discovery: Discovery | None = None
    standing: Sequence[Endpoint] = ()
    folder: FolderLink | None = None
    """Also among the links."""
    folder_problem: str | None = None
    """Why the folder that was asked for is left out."""

    @property
    def too_slow(self) -> bool:
        """Whether the only link is a folder that has proved too slow for any match."""
        round_trip = self.folder.round_trip if self.folder and len(self.links) == 1 else None
        return round_trip is not None and round_trip > MAX_ROUND_TRIP

    def close(self) -> None:
        """For one that never came to have a transport."""
        for link in self.links:
            link.close()
        if self.discovery:
            self.discovery.close()


def open_lan(key: bytes, options: LinkOptions) -> Lan:
    """May raise LinkError. A bad folder does that only where there is no other link."""
    path = options.folder if LinkKind.FOLDER in options.kinds else None
    if not options.kinds & DIRECT_LINKS:
        if path is None:
            raise LinkError("There is no link to play on. Allow the network, or give a folder.")
        only = FolderLink(key, path)
        return Lan([only], folder=only)
    standing = standing_endpoints(options)
    links = direct_links(options, key)
    discovery = Discovery(bind_host(options))
    try:
        folder = FolderLink(key, path) if path else None
    except LinkError as error:
        return Lan(links, discovery, standing, folder_problem=str(error))
    return Lan([*links, folder] if folder else links, discovery, standing, folder)
