"""Two players' time together: they meet, agree, play, and perhaps rejoin or play again.

No I/O happens here. Datagrams and the time go in, and actions come out.
"""

import os
from collections.abc import Callable, Sequence
from typing import Any, Self

from netcode.actions import Action
from netcode.agreement import Agreement, Player
from netcode.beacon import INSTANCE_BYTES, Beacon
from netcode.channel import Channel
from netcode.connection import Connection
from netcode.failover import NO_LINKS, TRUST_SECONDS
from netcode.game import OpenGame, Result, RulesError
from netcode.header import Header
from netcode.history import Foul, Span
from netcode.introductions import Introductions
from netcode.keys import Entropy, derive
from netcode.letters import Abort, Again, Endpoint, Letter, Reach, Resume
from netcode.links.link import Kind
from netcode.packing import Malformed
from netcode.pause import PAUSE_LIMIT
from netcode.peer import LINGER_SECONDS, Peer
from netcode.preamble import PROTOCOL_VERSION, Datagram, Type, parse_datagram
from netcode.proof import Signer
from netcode.rejoin import Latchkey, Rejoin
from netcode.rendezvous import Rendezvous
from netcode.replay import ReplayError
from netcode.wire import Packet

GIVE_UP_SECONDS = 5.0
"""Of silence from somebody who has shaken hands and said nothing since."""
REJOIN_HEAD_START = 3.0
"""So that a restarted program finds its own match before a stranger finds it."""


class Session:
    def __init__(
        self,
        me: Player,
        key: bytes,
        open_game: OpenGame,
        rejoin: Rejoin | None = None,
        entropy: Entropy = os.urandom,
        ticket: tuple[Header, Signer | None] | None = None,
    ) -> None:
        beacon = Beacon(entropy(INSTANCE_BYTES), me.slot, me.name, me.rules.mode)
        self.me = me
        self.rendezvous = Rendezvous(key, beacon, entropy, beacons=ticket is None)
        self.links = NO_LINKS
        self.endpoints: Sequence[Endpoint] = ()
        """Where I can be dialled. Whoever owns the links keeps these two up to date."""
        self.on_letter: Callable[[Letter], None] | None = None
        self.connection: Connection | None = None
        self.peer: Peer[Any] | None = None
        self.latchkey: Latchkey | None = None
        """What to keep on disk while a match is on."""
        self.failure: str | None = None
        """Why there will be no match, as a sentence."""
        self.dropped = 0
        self.i_want_rematch = False
        self.they_want_rematch: bool | None = None
        self._open_game = open_game
        self._entropy = entropy
        self._ticket = ticket
        self._rejoin = rejoin
        self._agreement: Agreement | None = None
        self._introductions = Introductions()
        self._refusal: str | None = None
        self._seek_at: float | None = None
        self._patience = GIVE_UP_SECONDS
        self._told_of_abort = self._rematch_begun = self._leaving = False

    @classmethod
    def ticketed(
        cls, header: Header, slot: int, key: bytes, signer: Signer | None, open_game: OpenGame
    ) -> Self:
        """One match, which a lobby has arranged. It is rated if the header has signing keys."""
        me = Player(slot, header.names[slot], header.rules, header.date)
        ticket = header, signer if header.signing_keys else None
        return cls(me, derive(key, "ticket", header.fingerprint), open_game, ticket=ticket)

    def can_rematch(self, now: float) -> bool:
        return (
            self._ticket is None
            and self.they_want_rematch is not False
            and self.connection is not None
            and now - self.connection.heard_at < GIVE_UP_SECONDS
        )

    def ask_rematch(self) -> None:
        if self.connection and self.peer and self.peer.outcome and not self.i_want_rematch:
            self.i_want_rematch = True
            self.connection.post(Again(True))

    def leave(self) -> None:
        """Quit a match that is on, and want no other."""
        self._leaving, self.i_want_rematch = True, False
        if self.peer:
            self.peer.quit()
        if self.connection:
            self.connection.post(Again(False))

    def receive(self, data: bytes, link: Kind | None, now: float, host: str | None = None) -> None:
        """Take a datagram from a link or, with its source's `host`, from a broadcast."""
        try:
            datagram = parse_datagram(data)
            if datagram.type == Type.BEACON:
                self._hear_beacon(datagram, host, now)
            elif link is None or datagram.version != PROTOCOL_VERSION:
                self.dropped += 1
            else:
                self._receive(datagram, link, now)
        except Malformed:
            self.dropped += 1

    def update(self, now: float) -> list[Action]:
        if self._seek_at is None:
            self._seek_at = now + (REJOIN_HEAD_START if self._rejoin else 0)
            if self._rejoin:
                latchkey = self._rejoin.latchkey
                self.rendezvous.call(latchkey.secret, latchkey.connection_id)
        if self.connection is None and now >= self._seek_at:
            self._seek_at = float("inf")
            self.rendezvous.seek()
        sends = self._converse(self.connection, now) if self.connection else []
        self.rendezvous.update(now)
        actions, self.rendezvous.actions = self.rendezvous.actions, []
        return [*actions, *sends]

    def _hear_beacon(self, datagram: Datagram, host: str | None, now: float) -> None:
        neighbour = self.rendezvous.neighbours.hear(datagram, host, now)
        connection = self.connection
        working = connection.failover.heard(now, TRUST_SECONDS) if connection else NO_LINKS
        self.rendezvous.hear(neighbour, working)
        if connection and not connection.answered and self.rendezvous.chose_another(neighbour):
            self._start_over()

    def _receive(self, datagram: Datagram, link: Kind, now: float) -> None:
        if channel := self.rendezvous.receive(datagram):
            self._connect(channel, called=datagram.type == Type.WELCOME, now=now)
        connection = self.connection
        if (
            connection
            and datagram.type == Type.SEALED
            and datagram.connection_id == connection.channel.connection_id
        ):
            for message in connection.receive(datagram, link, now):
                if not isinstance(message, Packet):
                    self._read(message, connection, now)
                elif self.peer and not self._agreement:
                    self.peer.receive(message, now)

    def _connect(self, channel: Channel, called: bool, now: float) -> None:
        earlier, peer = self.connection, self.peer
        self.connection = connection = Connection(channel, self.links, now)
        self._introductions = Introductions()
        self._patience = GIVE_UP_SECONDS
        if self._rejoin and not (
            called and channel.connection_id == self._rejoin.latchkey.connection_id
        ):
            self._rejoin = None  # Somebody else has come first.
        if peer and earlier and self.latchkey and not self._rematch_begun:
            connection.first_arrivals = earlier.first_arrivals
            connection.post(Resume(peer.header, tuple(h.span() for h in peer.histories)))
            self.rendezvous.listen(self.latchkey.secret)
        elif self._ticket is None:
            self._agreement = Agreement(self.me, self._open_game, self._entropy)
            if not called:
                connection.post(self._agreement.offer(now))

    def _read(self, letter: Letter, connection: Connection, now: float) -> None:
        if self.on_letter:
            self.on_letter(letter)
        self._patience = PAUSE_LIMIT
        match letter:
            case Reach():
                self._introductions.learn(letter, now)
            case Again(wanted):
                self.they_want_rematch = wanted
            case Abort(reason):
                if self.peer and not self._agreement and not self.peer.header.signing_keys:
                    self.peer.abort(reason)
            case Resume() if self._rejoin:
                self._resume(letter, self._rejoin, now)
            case _ if agreement := self._agreement:
                if answer := agreement.answer(letter):
                    connection.post(answer)
                self._refusal = agreement.refusal
                if agreement.header:
                    latchkey = Latchkey(connection.channel.connection_id, connection.channel.secret)
                    self._begin(agreement.header, now, latchkey)

    def _resume(self, letter: Resume, rejoin: Rejoin, now: float) -> None:
        try:
            rejoin.check(letter)
            self._begin(letter.header, now, rejoin.latchkey, letter.spans)
        except Foul as foul:
            self.failure = f"The match cannot be rejoined: the opponent {foul}."
        except (ReplayError, RulesError) as error:
            self.failure = f"The match cannot be rejoined. {error}"

    def _begin(
        self, header: Header, now: float, latchkey: Latchkey | None, record: Sequence[Span] = ()
    ) -> None:
        signer = self._ticket[1] if self._ticket else None
        self.peer = Peer(self._open_game(header.rules), header, self.me.slot, now, signer, record)
        self.latchkey = latchkey
        self._agreement = self._rejoin = self.they_want_rematch = None
        self.i_want_rematch = self._told_of_abort = self._rematch_begun = False
        if latchkey:
            self.rendezvous.listen(latchkey.secret)
        if self._leaving:
            self.peer.quit()

    def _converse(self, connection: Connection, now: float) -> list[Action]:
        if self._ticket and not self.peer and connection.answered:
            self._begin(self._ticket[0], now, None)
        packet = None
        if self._agreement:
            silence = now - connection.heard_at
            if self._refusal and (connection.mail.delivered or silence > LINGER_SECONDS):
                self.failure = self._refusal
            elif silence > self._patience or now - connection.began_at > PAUSE_LIMIT:
                self._start_over()
                return []
        elif self.peer:
            self.peer.linger = LINGER_SECONDS + min(connection.rtt, 2 * LINGER_SECONDS)
            packet = self.peer.update(now)
            self._follow_outcome(self.peer, connection)
        if connection.answered and (news := self._introductions.news(self.endpoints)):
            connection.post(news)
        dials = self._introductions.dials(connection.failover.heard(now, TRUST_SECONDS), now)
        return [*dials, *connection.send(packet, now)]

    def _follow_outcome(self, peer: Peer[Any], connection: Connection) -> None:
        if peer.outcome is None or self._rematch_begun:
            return
        if Result.ABORTED in peer.outcome.results and not self._told_of_abort:
            self._told_of_abort = True
            connection.post(Abort(peer.outcome.reason))
        self.rendezvous.stop()
        if self.latchkey and peer.settled and self.i_want_rematch and self.they_want_rematch:
            # A rematch has new keys, from a handshake that only these two can make.
            self._rematch_begun = True
            if self.me.slot == 0:
                self.rendezvous.listen(self.latchkey.secret)
            else:
                self.rendezvous.call(self.latchkey.secret, self.latchkey.connection_id)

    def _start_over(self) -> None:
        """The handshake led to no match. Look again, unless this was to be a rematch."""
        self.connection = self._agreement = None
        if not self.peer:
            self._seek_at = None
            self.rendezvous.release()
