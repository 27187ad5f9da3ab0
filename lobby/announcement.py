"""What a lobby broadcasts, so that games on its network can list it.

It names no host: the lobby is wherever the datagram came from. Nothing in it is proved.
"""

from dataclasses import dataclass
from typing import Self

from lobby.invitation import Invitation, is_loopback
from netcode.wire.packing import Malformed, pack, printable, unpack

ANNOUNCEMENT_PORT = 29168
"""Not that of the players' beacons, so that no game of release 1.0 ever hears one."""
ANNOUNCE_SECONDS = 1.0
MAX_TITLE = 32
VERSION = 1

_MAGIC = b"SWARS lobby\n"


@dataclass(frozen=True)
class Announcement:
    title: str
    port: int
    fingerprint: str
    """Of the certificate that it shows. Empty only for a lobby on loopback."""

    def encode(self) -> bytes:
        title = printable(self.title, MAX_TITLE)
        return _MAGIC + pack((VERSION, title, self.port, bytes.fromhex(self.fingerprint)))

    @classmethod
    def decode(cls, datagram: bytes) -> Self:
        """May raise Malformed. A later release may add fields at the end."""
        match unpack(datagram[len(_MAGIC) :]) if datagram.startswith(_MAGIC) else None:
            case [version, str(title), int(port), bytes(pin), *_] if (
                version == VERSION
                and type(port) is int
                and 0 < port < 65536
                and len(pin) in (0, 32)
            ):
                return cls(printable(title, MAX_TITLE), port, pin.hex())
        raise Malformed("not a lobby's announcement")

    def invitation(self, source: str) -> Invitation:
        """May raise Malformed."""
        if not (self.fingerprint or is_loopback(source)):
            raise Malformed("a lobby on another computer must name its certificate")
        return Invitation(bool(self.fingerprint), source, self.port, fingerprint=self.fingerprint)
