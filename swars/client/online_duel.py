"""A duel on a lobby's ticket: peer to peer, with the lobby as referee if it is rated."""

from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

import swars
from lobby.attendance import Attendance
from lobby.invitation import Invitation
from lobby.messages import Challenge, Heard, Message, Testimony, Ticket, Verdict
from lobby.replays import whole_replay
from netcode.game import Outcome, Result
from netcode.history import FIRST_TICK
from netcode.links.link import Kind, Link, LinkError
from netcode.links.relay import RelayLink
from netcode.packing import printable
from netcode.peer import Peer
from netcode.proof import Signer
from netcode.session import Session
from swars.client.duel import DuelDriver
from swars.client.online_account import Login
from swars.client.online_reports import Courier
from swars.client.ports import network_links, standing_endpoints
from swars.client.request import Request
from swars.client.snapshot import Phase, Snapshot
from swars.modes.registry import open_game

COMPLAIN_AFTER = 0.5
TESTIFY_EVERY = 0.15
UNANSWERED_AFTER = 5.0
NO_SHOW_SECONDS = 15.0


class TicketedDuel(DuelDriver):
    """May raise LinkError or RulesError."""

    def __init__(
        self, request: Request, login: Login, ticket: Ticket, signer: Signer, line: Attendance
    ) -> None:
        header = ticket.header
        open_game(header.rules)
        request = replace(request, slot=ticket.slot, wait=None)
        session = Session.ticketed(header, ticket.slot, ticket.secret, signer, open_game)
        links = _links(request, ticket, Invitation.parse(login.lobby).host)
        standing = standing_endpoints(request) if request.peer else ()
        super().__init__(request, session, links, standing=standing)
        self.ticket = ticket
        self._login = login
        self._line = line
        self._rated = bool(header.signing_keys)
        self._since: float | None = None
        self._challenged = False
        self._heard_to: tuple[int, ...] = (FIRST_TICK, FIRST_TICK)
        self._testify_at = 0.0
        self._seconds_left: float | None = None
        self._verdict: Verdict | None = None
        self._courier: Courier | None = None
        if ticket.note:
            self.notify(printable(ticket.note, 200))

    def never_began(self, now: float) -> bool:
        """Whether to give up on the opponent. Safe, because I have signed no tick of play."""
        peer = self.session.peer
        if peer and (peer.outcome or peer.histories[peer.slot].frontier > 0):
            return False
        overdue = self._since is not None and now - self._since > NO_SHOW_SECONDS
        return not self._quitting and (overdue or self._verdict is not None)

    def hear(self, message: Message, now: float) -> None:
        match message:
            case Ticket():  # The line is up again, perhaps to another node.
                self._heard_to, self._testify_at = (FIRST_TICK, FIRST_TICK), now
            case Challenge():
                self._challenged = True
            case Heard() if peer := self.session.peer:
                for span in message.spans:
                    peer.accept(span)
                self._heard_to, self._challenged = message.frontiers, message.again
                self._testify_at = now + TESTIFY_EVERY
                self._seconds_left = min(message.seconds_left) if message.again else None
            case Verdict() if message.match == self.ticket.header.match_id.hex():
                self._verdict = message

    def update(self, now: float) -> Snapshot:
        self._since = self._since or now
        peer = self.session.peer
        if peer and self._verdict:
            peer.conclude(_ruled(self._verdict))
        snapshot = super().update(now)
        if peer is None or not self._rated:
            return snapshot
        if self._courier is None:
            self._testify(peer, now)
        if snapshot.report and peer.outcome:
            return self._settling(snapshot, peer, peer.outcome, now)
        if snapshot.phase is Phase.PAUSED:
            return replace(snapshot, pause_left=self._seconds_left, lines=(self._stall_line(),))
        return snapshot

    def close(self) -> None:
        if self._courier:
            self._courier.close()
        super().close()

    def waiting_lines(self, waited: float, now: float) -> tuple[str, ...]:
        return (f"Connecting to {self.ticket.header.names[1 - self.ticket.slot]}.",)

    def _testify(self, peer: Peer[Any], now: float) -> None:
        stalled = peer.outcome is None and peer.pause.seconds >= COMPLAIN_AFTER
        if (stalled or self._challenged) and now >= self._testify_at and not self._verdict:
            self._testify_at = now + UNANSWERED_AFTER
            held = zip(peer.histories, self._heard_to, strict=True)
            spans = tuple(history.span(min(since, history.frontier)) for history, since in held)
            self._line.testify(Testimony(spans, stalled))

    def _stall_line(self) -> str:
        if self._line.trouble:
            return "The lobby cannot be reached either. Still trying."
        return "Whoever holds the match up forfeits it."

    def _settling(self, snapshot: Snapshot, peer: Peer[Any], end: Outcome, now: float) -> Snapshot:
        if self._courier is None:
            replay = whole_replay(peer.header, peer.slot, peer.histories, end, swars.__version__)
            self._courier = Courier(self._login, replay, now)
        self._courier.verdict = self._courier.verdict or self._verdict
        lines = self._courier.lines(now, self._quitting, peer.header.names)
        if lines is None:
            return replace(snapshot, report=None)
        verdict, report = self._courier.verdict, snapshot.report
        if verdict and report and verdict.after is not None and _ruled(verdict) != end:
            # The lobby knows more: who lied, where this side saw only a desync.
            ruled = _ruled(verdict)
            report = replace(report, outcome=ruled.results[peer.slot], reason=ruled.reason)
            return replace(snapshot, outcome=ruled, report=report, lines=lines)
        return replace(snapshot, lines=(*lines, *snapshot.lines))


def _ruled(verdict: Verdict) -> Outcome:
    return Outcome(tuple(map(Result, verdict.results)), printable(verdict.reason, 24) or "void")


def _links(request: Request, ticket: Ticket, lobby_host: str) -> list[Link]:
    host, _, port = ticket.relay.rpartition(":")
    if not request.peer and not (port.isdecimal() and Kind.RELAY in request.links):
        raise LinkError("Online players find each other through the relay. Add it to --link.")
    if Kind.RELAY not in request.links:
        return network_links(request, ticket.secret)
    with ExitStack() as on_failure:
        relay = RelayLink((host or lobby_host, int(port)), ticket.relay_pass, request.bind)
        on_failure.enter_context(closing(relay))
        links = [*network_links(request, ticket.secret, relay.address), relay]
        on_failure.pop_all()
    return links
