"""The kinds of link, and where a peer can be dialled on one."""

from collections.abc import Iterable
from enum import IntFlag
from typing import NamedTuple

Address = tuple[str, int]


class LinkKind(IntFlag):
    """The links, best first. A packet names a set of them in one integer."""

    ZMQ = 1
    UDP = 2
    RELAY = 4
    FOLDER = 8

    @property
    def label(self) -> str:
        return "+".join(str(kind.name).lower() for kind in self)


DIRECT_LINKS = LinkKind.ZMQ | LinkKind.UDP
ALL_LINKS = DIRECT_LINKS | LinkKind.RELAY | LinkKind.FOLDER


def parse_links(names: str | Iterable[str]) -> LinkKind:
    """From names such as "zmq,udp". May raise ValueError."""
    listed = names.split(",") if isinstance(names, str) else names
    try:
        return LinkKind(sum({LinkKind[name.strip().upper()] for name in listed}))
    except KeyError as error:
        unknown = str(error).lower()
        raise ValueError(
            f"There is no link {unknown}. Give some of zmq,udp,folder,relay."
        ) from None


class Endpoint(NamedTuple):
    link: LinkKind
    host: str
    port: int
