"""A duel on a lobby's ticket: peer to peer, with the lobby as referee if it is signed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import swars
from lobby.client.connection import LobbyConnection, LobbyState
from lobby.messages import EvidenceRequest, Heard, Message, Ticket, Verdict
from lobby.messages.challenging import Greet, Greeting
from lobby.messages.live import StreamFrom, StreamPace
from lobby.replays import whole_replay
from netcode.crypto.proof import Signer
from netcode.game import Command, Outcome
from netcode.history import Span
from netcode.peer import Peer
from netcode.session.machine import Session
from netcode.wire.packing import printable
from swars.client.drivers.driver import Driver
from swars.client.drivers.duel import DuelDriver
from swars.client.match.request import Request
from swars.client.match.snapshot import Phase, Snapshot
from swars.client.online.context import OnlineContext
from swars.client.online.rated_pause import RatedPause
from swars.client.online.streaming import MatchStream
from swars.client.online.testimony import Testifier
from swars.client.online.uploader import ReportUploader, UploadState
from swars.client.online.verdicts import (
    ABANDONED,
    EXPECTED,
    NO_SHOW,
    UNSETTLED,
    expected_outcome,
    ruled_outcome,
)
from swars.modes.registry import open_game

NO_SHOW_SECONDS = 15.0
RELAY_SECONDS = 8.0
"""Enough to have tried every route."""


class TicketedDuel(Driver):
    """`record` is the journal's, for a restarted program. May raise LinkError or RulesError."""

    def __init__(
        self,
        request: Request,
        context: OnlineContext,
        lobby: LobbyConnection,
        ticket: Ticket,
        signer: Signer,
        now: float,
        record: Sequence[Span] = (),
    ) -> None:
        self._header = header = ticket.header
        open_game(header.rules)
        self.opponent = header.names[1 - ticket.slot]
        self.key = ticket.key
        self._ticket = ticket
        self._context = context
        self._lobby = lobby
        self._session = Session.ticketed(
            header,
            ticket.slot,
            ticket.secret,
            signer,
            open_game,
            trace=request.trace,
            record=record,
            journal=context.journal.write,
        )
        request = replace(request, slot=ticket.slot, wait=None)
        opened = context.open_links(ticket)
        self._duel = DuelDriver(request, self._session, opened.links, standing=opened.standing)
        self._relay_trouble = opened.relay_trouble
        self.relay_was_down = ticket.relay_down
        self._ticketed_at = now
        self._quitting = False
        self._testifier = Testifier()
        self._stream = MatchStream(header.match_id)
        self._pause = RatedPause()
        self._told_of_refusal = False
        self._verdict: Verdict | None = None
        self._uploader: ReportUploader | None = None
        self._journal_problem: str | None = None
        self._greeting: str | None = None
        self._parting_words = ""
        if record:
            self._duel.notify("Rejoined the match.")
        if ticket.note:
            self._duel.notify(printable(ticket.note, 200))

    @property
    def has_met(self) -> bool:
        """Whether the opponent was ever reached."""
        return self._session.peer is not None

    def never_began(self, now: float) -> bool:
        """Whether to give up on the opponent. Safe, because I have signed no tick of play."""
        peer = self._session.peer
        if peer and (peer.outcome or peer.histories[peer.slot].frontier > 0):
            return False
        overdue = now - self._ticketed_at > NO_SHOW_SECONDS
        return not self._quitting and (overdue or self._verdict is not None)

    def relay_trouble(self, now: float) -> tuple[str, ...]:
        """Why a match never began, if that was for want of the relay and not of the opponent."""
        return self._relay_trouble(now) if now - self._ticketed_at > RELAY_SECONDS else ()

    def opponent_stays(self, now: float) -> bool:
        return self._session.opponent_stays(now)

    def greet(self, greeting: str) -> None:
        self._lobby.say(Greet(self._header.match_id, greeting))

    def notify(self, notice: str) -> None:
        self._duel.notify(notice)

    def hear(self, message: Message, now: float) -> None:
        match message:
            case Ticket():
                self._testifier.start_over(now)
                self._stream.start_over(now)
            case StreamFrom() | StreamPace():
                self._stream.hear(message, now)
            case EvidenceRequest():
                self._testifier.note_request()
            case Heard() if peer := self._session.peer:
                for span in message.spans:
                    peer.accept(span)
                self._testifier.note_reply(message, now)
                self._pause.note_reply(message, peer.slot)
            case Verdict() if message.match == self._header.match_id.hex():
                self._verdict = message

    def update(self, now: float) -> Snapshot:
        peer = self._session.peer
        if peer and self._verdict:
            peer.conclude(ruled_outcome(self._verdict))
        snapshot = self._update(now)
        ticketed = self._lobby.state is LobbyState.TICKETED
        if peer and ticketed and (records := self._stream.due(peer, now)):
            self._lobby.say(records)
        if self._uploader or snapshot.report:
            self._context.journal.discard()
        elif (problem := self._context.journal.problem) and problem != self._journal_problem:
            self._journal_problem = problem
            self._duel.notify(problem)
        return self._with_people(snapshot)

    def due_at(self, now: float) -> float:
        return self._duel.due_at(now)

    def wait(self, now: float) -> None:
        self._duel.wait(now)

    def order(self, command: Command) -> None:
        self._duel.order(command)

    def quit(self) -> None:
        self._quitting = True
        if self._pause.is_long and (peer := self._session.peer):
            peer.conclude(ABANDONED if self._pause.is_free_to_leave else UNSETTLED)
        self._duel.quit()

    def close(self) -> None:
        if self._uploader:
            self._uploader.close()
        self._duel.close()

    def _with_people(self, snapshot: Snapshot) -> Snapshot:
        """The ratings, and what the opponent has said: in passing, or to stay beside the result."""
        greeted = self._lobby.inbox.greeted
        if greeted and greeted.match == self._header.match_id and greeted.greeting in [*Greeting]:
            said = f"{self.opponent}: {Greeting(greeted.greeting).words}."
            if said != self._greeting:
                self._greeting, self._parting_words = said, said if snapshot.outcome else ""
                self._duel.notify(said)
        return replace(
            snapshot,
            ratings=self._ticket.ratings,
            is_rated=bool(self._header.signing_keys) and not self._ticket.note,
            may_greet=self._ticket.may_greet,
            parting_words=self._parting_words,
        )

    def _update(self, now: float) -> Snapshot:
        peer = self._session.peer
        snapshot = self._duel.update(now)
        if snapshot.phase is Phase.WAITING:
            return replace(snapshot, lines=(f"Connecting to {self.opponent}.",))
        if peer is None or not self._header.signing_keys:
            return snapshot
        # Testimony from one who has given a pause up would show a player who was there, and went.
        silent = self._uploader or self._verdict or peer.outcome in (ABANDONED, UNSETTLED)
        if not silent and (testimony := self._testifier.due(peer, now)):
            self._lobby.testify(testimony)
        if snapshot.report and peer.outcome:
            return self._settling(snapshot, peer, peer.outcome, now)
        if peer.outcome:
            unplayed = expected_outcome(peer, peer.outcome, taken=False) == NO_SHOW
            return replace(snapshot, outcome=NO_SHOW) if unplayed else snapshot
        self._pause.update(peer)
        if self._pause.is_over:
            peer.conclude(UNSETTLED)
        if self._lobby.state is LobbyState.FAILED and not self._told_of_refusal:
            self._told_of_refusal = True
            self._duel.notify(self._lobby_line())
        if snapshot.phase is Phase.PAUSED:
            heard = self._lobby.state is LobbyState.TICKETED
            lines = self._lobby_line(), self._pause.cost_line(heard, self.opponent)
            return replace(snapshot, pause_left=self._pause.seconds_left(heard), lines=lines)
        return snapshot

    def _lobby_line(self) -> str:
        if self._lobby.state is LobbyState.FAILED:
            return f"The lobby has stopped listening to this game. {self._lobby.trouble}"
        if self._lobby.trouble:
            return "The lobby cannot be reached either."
        if not self._pause.can_be_won:
            return "The lobby did not see who went first, so waiting cannot win the match."
        return "Whoever holds the match up forfeits it."

    def _settling(self, snapshot: Snapshot, peer: Peer[Any], end: Outcome, now: float) -> Snapshot:
        if self._uploader is None:
            replay = whole_replay(peer.header, peer.slot, peer.histories, end, swars.__version__)
            self._uploader = ReportUploader(self._context.access, self._context.saved, replay, now)
        if self._verdict:
            self._uploader.hear(self._verdict)
        self._uploader.update(now)
        lines = self._uploader.lines(now, self._quitting, peer.header.names)
        if verdict := self._uploader.verdict:
            outcome = ruled_outcome(verdict)
        else:
            outcome = expected_outcome(peer, end, self._uploader.state is UploadState.TAKEN)
        if lines is None or snapshot.report is None:
            return replace(snapshot, outcome=outcome, report=None)
        if not verdict and outcome in EXPECTED:
            lines = (EXPECTED[outcome], *lines)
        # The lobby may know more: who lied, say, where this side saw only a desync.
        lines += snapshot.lines if outcome == end else ()
        results = snapshot.match.mode.results(outcome) if snapshot.match else outcome.results
        report = replace(snapshot.report, outcome=results[peer.slot], reason=outcome.reason)
        return replace(snapshot, outcome=outcome, report=report, lines=lines)
