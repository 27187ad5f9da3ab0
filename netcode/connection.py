"""Two peers who share keys: packets, mail, the round trip, and the choice of links."""

from collections import Counter

from netcode.actions import Send
from netcode.channel import Channel
from netcode.failover import Failover
from netcode.game import TICK_RATE
from netcode.letters import Letter, encode_letter, parse_letter
from netcode.links.link import Kind
from netcode.mail import Mail
from netcode.preamble import Datagram
from netcode.wire import Body, Chunk, Envelope, Packet, Receipt, parse_envelope

IDLE_SECONDS = 2 / TICK_RATE
_SEND_TIMES_KEPT = 512
_RTT_SMOOTHING = 0.05
_LOSS_SMOOTHING = 0.01


class Connection:
    def __init__(self, channel: Channel, links: Kind, now: float) -> None:
        self.channel = channel
        self.failover = Failover(links, now)
        self.mail = Mail()
        self.began_at = self.heard_at = now
        self.rtt = 0.0
        self.loss = 0.0
        """The share of datagrams that came by no link."""
        self.first_arrivals: Counter[Kind] = Counter()
        self._send_times = [0.0] * _SEND_TIMES_KEPT
        self._sent_at = float("-inf")

    @property
    def answered(self) -> bool:
        return self.channel.newest >= 0

    def post(self, letter: Letter) -> None:
        self.mail.post(encode_letter(letter))

    def receive(self, datagram: Datagram, link: Kind, now: float) -> list[Packet | Letter]:
        """What is new in a sealed datagram. May raise Malformed."""
        counter, plaintext = self.channel.open(datagram)
        self.failover.note_arrival(link, counter, now)
        skipped = counter - self.channel.newest - 1
        if not self.channel.accept(counter):
            return []
        envelope = parse_envelope(plaintext)
        if skipped >= 0:
            self._measure(envelope, skipped, now)
        else:
            self.loss = max(self.loss - _LOSS_SMOOTHING, 0.0)  # It was only late.
        match envelope.body:
            case Packet() as packet:
                self.first_arrivals[link] += 1
                return [packet]
            case Chunk() as chunk:
                return [parse_letter(letter) for letter in self.mail.take_chunk(chunk)]
            case Receipt() as receipt:
                self.mail.take_receipt(receipt)
        return []

    def send(self, packet: Packet | None, now: float) -> list[Send]:
        """The packet, any mail that is due, or else a sign of life if it is time for one."""
        bodies: list[Body] = [packet] if packet else []
        bodies += self.mail.due(now)
        if not bodies and now - self._sent_at >= IDLE_SECONDS:
            bodies = [None]
        return [self._seal(body, now) for body in bodies]

    def _seal(self, body: Body, now: float) -> Send:
        self._sent_at = self._send_times[self.channel.sealed_count % _SEND_TIMES_KEPT] = now
        heard = self.failover.heard(now)
        envelope = Envelope(heard, self.channel.newest, now - self.heard_at, body)
        return Send(self.channel.seal(envelope.encode()), *self.failover.choose(now, self.rtt))

    def _measure(self, envelope: Envelope, skipped: int, now: float) -> None:
        self.heard_at = now
        self.failover.note_report(envelope.heard)
        self.loss = 1 - (1 - self.loss) * (1 - _LOSS_SMOOTHING) ** skipped
        self.loss *= 1 - _LOSS_SMOOTHING
        sealed = self.channel.sealed_count
        if max(sealed - _SEND_TIMES_KEPT, 0) <= envelope.echo < sealed:
            sent_at = self._send_times[envelope.echo % _SEND_TIMES_KEPT]
            sample = max(now - sent_at - envelope.held, 1 / 10_000)
            self.rtt += (sample - self.rtt) * (_RTT_SMOOTHING if self.rtt else 1)
