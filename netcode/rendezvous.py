"""Finding the other player, and finding them again: beacons and handshakes."""

from dataclasses import replace

from netcode.actions import Action, Announce, Dial, Focus
from netcode.beacon import Beacon
from netcode.channel import Channel
from netcode.handshake import Caller, Listener
from netcode.keys import Entropy
from netcode.letters import Endpoint
from netcode.links.link import Kind
from netcode.neighbours import Neighbour, Neighbours
from netcode.packing import Malformed
from netcode.preamble import ID_BYTES, OPEN, Datagram, Type

BEACON_SECONDS = 0.25
BUSY_BEACON_SECONDS = 1.0


class Rendezvous:
    """Makes channels, and leaves it to the session to say when one is wanted."""

    def __init__(self, key: bytes, me: Beacon, entropy: Entropy, beacons: bool) -> None:
        self.me = me
        self.neighbours = Neighbours(key)
        self.actions: list[Action] = []
        self._key = key
        self._entropy = entropy
        self._callers: list[Caller] = []
        self._listener: Listener | None = None
        self._beacon_at = float("-inf") if beacons else float("inf")
        self._answerer = b""

    def seek(self) -> None:
        """Look for anybody in the room. Player 2 calls and player 1 listens."""
        if self.me.slot == 0:
            self.listen(self._key)
        else:
            self.call(self._key, self._entropy(ID_BYTES - 1) + b"\x01")

    def call(self, key: bytes, connection_id: bytes) -> None:
        self._callers.append(Caller(key, connection_id, self.me.instance, self._entropy))

    def listen(self, key: bytes) -> None:
        self._listener = Listener(key, self.me.instance, self._entropy)

    def stop(self) -> None:
        self._callers, self._listener = [], None

    def release(self) -> None:
        """The connection came to nothing: be free for another."""
        self._occupy(OPEN)
        self.actions.append(Focus(None))

    def update(self, now: float) -> None:
        self.actions += [Announce(hello) for c in self._callers if (hello := c.hello(now))]
        if now >= self._beacon_at:
            self._beacon_at = now + (BUSY_BEACON_SECONDS if self.me.busy else BEACON_SECONDS)
            self.actions.append(Announce(self.me.encode(self._key), broadcast=True))

    def hear(self, neighbour: Neighbour, working: Kind) -> None:
        """Dial a beacon's source if the opponent may be there, on the links not yet `working`."""
        beacon, host = neighbour.beacon, neighbour.host
        if not (beacon and host and neighbour.in_my_room) or beacon.slot == self.me.slot:
            return
        mine = {self.me.connection_id, *(caller.connection_id for caller in self._callers)}
        if beacon.connection_id in mine or not (working or beacon.busy):
            ports = (Kind.ZMQ, beacon.zmq_port), (Kind.UDP, beacon.udp_port)
            wanted = [(link, port) for link, port in ports if port and link not in working]
            self.actions += [Dial(Endpoint(link, host, port)) for link, port in wanted]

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
        if datagram.type == Type.HELLO and self._listener:
            self.actions.append(Announce(self._listener.welcome(datagram)))
        elif datagram.type == Type.SEALED and self._listener:
            channel = self._listener.proven(datagram)
        elif datagram.type == Type.WELCOME:
            for caller in self._callers:
                if caller.connection_id == datagram.connection_id:
                    self._answerer, channel = caller.welcomed(datagram)
        elif datagram.type not in (Type.HELLO, Type.SEALED):
            raise Malformed("of no known type")
        if channel:
            self.stop()
            self._occupy(channel.connection_id)
            self.actions.append(Focus(channel.connection_id))
        return channel

    def _occupy(self, connection_id: bytes) -> None:
        self.me = replace(self.me, connection_id=connection_id)
        if self._beacon_at != float("inf"):
            self._beacon_at = float("-inf")
