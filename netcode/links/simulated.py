"""A link in memory with seeded faults, for running whole matches faster than real time."""

import heapq
from dataclasses import dataclass
from random import Random

from netcode.links.link import Link
from netcode.wire.endpoints import LinkKind


@dataclass
class Faults:
    """Of one direction. They may be changed in mid-match."""

    delay: float = 0.0
    jitter: float = 0.0
    loss: float = 0.0
    duplication: float = 0.0
    cut: bool = False


class Wire:
    """One direction of a link. `now` is the simulation's true time, which its owner sets."""

    def __init__(self, faults: Faults, seed: int) -> None:
        self.faults = faults
        self.now = 0.0
        self.bytes_carried = 0
        self._random = Random(seed)
        self._in_flight: list[tuple[float, bytes]] = []

    def put(self, datagram: bytes) -> None:
        faults, chance = self.faults, self._random
        self.bytes_carried += len(datagram)
        for _ in range(1 + (chance.random() < faults.duplication)):
            if not faults.cut and chance.random() >= faults.loss:
                delay = faults.delay + chance.uniform(-faults.jitter, faults.jitter)
                heapq.heappush(self._in_flight, (self.now + delay, datagram))

    def take(self) -> list[bytes]:
        arrived = []
        while self._in_flight and self._in_flight[0][0] <= self.now:
            arrived.append(heapq.heappop(self._in_flight)[1])
        return arrived


class SimulatedLink(Link):
    def __init__(self, kind: LinkKind, outward: Wire, inward: Wire) -> None:
        self.kind = kind
        self._outward = outward
        self._inward = inward

    def send(self, datagram: bytes) -> None:
        self._outward.put(datagram)

    def receive(self, now: float) -> list[bytes]:
        return self._inward.take()
