"""Finding the other player, and finding them again: beacons and handshakes."""

from collections.abc import Mapping
from dataclasses import replace

from netcode.crypto.channel import Channel
from netcode.crypto.handshake import Caller, Listener
from netcode.crypto.keys import Entropy, derive
from netcode.discovery.beacon import Beacon
from netcode.discovery.neighbours import Neighbour, Neighbours, Obstacle
from netcode.session.actions import Action, Announce, Dial, Focus
from netcode.session.rejoin import ResumeKey
from netcode.wire.datagrams import ID_BYTES, OPEN, Datagram, DatagramType
from netcode.wire.endpoints import Endpoint, LinkKind
from netcode.wire.packing import Malformed

BEACON_SECONDS = 0.25
BUSY_BEACON_SECONDS = 1.0
REJOIN_HEAD_START = 3.0
"""So that a restarted program finds its own match before a stranger finds it."""


class Rendezvous:
    """Makes channels, and leaves it to the session to say when one is wanted."""

    def __init__(self, key: bytes, me: Beacon, entropy: Entropy, beacons: bool) -> None:
        self.me = me
        self.neighbours = Neighbours(key)
        self._actions: list[Action] = []
        self._key = key
        self._entropy = entropy
        self._callers: list[Caller] = []
        self._listener: Listener | None = None
        self._beacon_at = float("-inf") if beacons else float("inf")
        self._answerer = b""
        # With no beacon to name it, a restarted program must be able to work out the id.
        self._fixed_id = None if beacons else derive(key, "connection")[: ID_BYTES - 1]
        self._seek_after: float | None = None
        """Seconds after the next update."""
        self._seek_at = float("inf")

    def advertise(self, ports: Mapping[LinkKind, int]) -> None:
        zmq_port, udp_port = ports.get(LinkKind.ZMQ, 0), ports.get(LinkKind.UDP, 0)
        self.me = replace(self.me, zmq_port=zmq_port, udp_port=udp_port)

    def seek(self, interrupted: ResumeKey | None) -> None:
        """Look for anybody in the room; but first for the opponent of an interrupted match."""
        self._seek_after = REJOIN_HEAD_START if interrupted else 0.0
        if interrupted:
            self._call(interrupted.secret, interrupted.connection_id)

    def meet_again(self, earlier: ResumeKey) -> None:
        """A rematch has new keys, from a handshake that only these two can make."""
        if self.me.slot == 0:
            self.listen(earlier.secret)
        else:
            self._call(earlier.secret, earlier.connection_id)

    def stay_in_reach(self, silence: bool) -> None:
        """In a lobby's match, either side may restart. So player 1 always listens, and player 2
        calls whenever there is silence."""
        if self.me.slot == 1 and not silence:
            self._callers = []
        elif not (self._callers or self._listener):
            self._seek_in_room()

    def listen(self, key: bytes) -> None:
        self._listener = Listener(key, self.me.instance, self._entropy)

    def stop(self) -> None:
        self._callers, self._listener = [], None
        self._seek_after, self._seek_at = None, float("inf")

    def release(self) -> None:
        """The connection came to nothing: be free for another."""
        self._occupy(OPEN)
        self._actions.append(Focus(None))

    def update(self, now: float) -> list[Action]:
        if self._seek_after is not None:
            self._seek_at, self._seek_after = now + self._seek_after, None
        if now >= self._seek_at:
            self._seek_at = float("inf")
            self._seek_in_room()
        self._actions += [Announce(hello) for c in self._callers if (hello := c.hello(now))]
        if now >= self._beacon_at:
            self._beacon_at = now + (BUSY_BEACON_SECONDS if self.me.busy else BEACON_SECONDS)
            self._actions.append(Announce(self.me.encode(self._key), broadcast=True))
        actions, self._actions = self._actions, []
        return actions

    def hear(self, beacon: Datagram, host: str | None, working: LinkKind, now: float) -> Neighbour:
        """Note a beacon, and dial its source if need be. May raise Malformed."""
        neighbour = self.neighbours.hear(beacon, host, now)
        self._dial(neighbour, working)
        return neighbour

    def obstacles(self, now: float) -> list[tuple[Obstacle, Neighbour]]:
        found = self.neighbours.obstacles(self.me, now)
        return [(obstacle, who) for obstacle, who in found if not self._is_my_caller(who.beacon)]

    def chose_another(self, neighbour: Neighbour) -> bool:
        """Whether this is the player who welcomed me, now busy with somebody else."""
        beacon = neighbour.beacon
        return (
            beacon is not None
            and neighbour.in_my_room
            and beacon.instance == self._answerer
            and beacon.connection_id not in (OPEN, self.me.connection_id)
        )

    def receive(self, datagram: Datagram) -> Channel | None:
        """A channel, if this datagram completes a handshake. May raise Malformed."""
        channel = None
        if datagram.type == DatagramType.HELLO and self._listener:
            self._actions.append(Announce(self._listener.welcome(datagram)))
        elif datagram.type == DatagramType.SEALED and self._listener:
            channel = self._listener.proven(datagram)
        elif datagram.type == DatagramType.WELCOME:
            for caller in self._callers:
                if caller.connection_id == datagram.connection_id:
                    self._answerer, channel = caller.welcomed(datagram)
        elif datagram.type not in (DatagramType.HELLO, DatagramType.SEALED):
            raise Malformed("of no known type")
        if channel:
            self.stop()
            self._occupy(channel.connection_id)
            self._actions.append(Focus(channel.connection_id))
        return channel

    def _is_my_caller(self, beacon: Beacon | None) -> bool:
        """Its beacon turns busy on my welcome, and may overtake its first sealed datagram."""
        if not (beacon and beacon.slot == 1 and self._listener):
            return False
        return self._listener.has_welcomed(beacon.connection_id)

    def _seek_in_room(self) -> None:
        """Player 2 calls and player 1 listens."""
        if self.me.slot == 0:
            self.listen(self._key)
        else:
            self._call(self._key, (self._fixed_id or self._entropy(ID_BYTES - 1)) + b"\x01")

    def _call(self, key: bytes, connection_id: bytes) -> None:
        self._callers.append(Caller(key, connection_id, self.me.instance, self._entropy))

    def _dial(self, neighbour: Neighbour, working: LinkKind) -> None:
        """Where the opponent may be there, try each link that is not yet `working`."""
        beacon, host = neighbour.beacon, neighbour.host
        if not (beacon and host and neighbour.in_my_room) or beacon.slot == self.me.slot:
            return
        mine = {self.me.connection_id, *(caller.connection_id for caller in self._callers)}
        if beacon.connection_id in mine or not (working or beacon.busy):
            ports = (LinkKind.ZMQ, beacon.zmq_port), (LinkKind.UDP, beacon.udp_port)
            wanted = [(link, port) for link, port in ports if port and link not in working]
            self._actions += [Dial(Endpoint(link, host, port)) for link, port in wanted]

    def _occupy(self, connection_id: bytes) -> None:
        self.me = replace(self.me, connection_id=connection_id)
        if self._beacon_at != float("inf"):
            self._beacon_at = float("-inf")
