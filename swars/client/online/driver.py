"""Playing through a lobby: asking for a match, the duel that it leads to, and any rematch."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from lobby.client.connection import LobbyConnection, LobbyState
from lobby.messages import MatchRequest, Message, Ticket, Verdict
from netcode.crypto.proof import Signer
from netcode.game import Command, RulesError
from netcode.history import FIRST_TICK, Span
from netcode.links.link import LinkError
from swars.client.drivers.driver import Driver
from swars.client.drivers.waiting import Wait
from swars.client.match.report import AbortReason
from swars.client.match.request import Request
from swars.client.match.snapshot import Snapshot
from swars.client.online import rejoining
from swars.client.online.backlog import ReportBacklog
from swars.client.online.context import OnlineContext
from swars.client.online.duel import TicketedDuel
from swars.client.online.journal import InterruptedMatch
from swars.client.online.rematch import Sequel
from swars.client.online.seekers import Seeker, seeker_for
from swars.client.storage.recording import replay_path

MAX_NO_SHOWS = 4

log = logging.getLogger(__name__)


class OnlineDriver(Driver):
    """May raise RulesError."""

    def __init__(
        self, request: Request, context: OnlineContext, seeker: Seeker | None = None
    ) -> None:
        self._request = request
        self._context = context
        self._seeker = seeker or seeker_for(request, context.username)
        self._wait = Wait(1, request.rules().mode, request.wait)
        self._lobby = context.connection or LobbyConnection(context.access, None, context.chance)
        self._signer, self._earlier_key = Signer(), b""
        self._asked: MatchRequest | None = None
        self._interrupted = context.journal.find()
        if self._interrupted:
            self._lobby.ask(self._interrupted.asked)
        self._backlog = ReportBacklog(context.access, context.saved)
        self._duel: TicketedDuel | None = None
        self._sequel: Sequel | None = None
        self._no_shows = 0
        self._missed: str | None = None
        """What became of the interrupted match, until a countdown has shown it."""
        self._notice: str | None = None
        self._ended: Snapshot | None = None
        """How things stand for good, once no match can follow."""

    def update(self, now: float) -> Snapshot:
        self._backlog.update()
        if self._interrupted:
            self._lobby.insist(rejoining.worth_trying_until(self._interrupted))
        try:
            self._ask_if_due()
            self._hear_lobby(now)
            if self._duel and self._duel.never_began(now):
                self._pass_over(self._duel, now)
        except (LinkError, RulesError) as error:
            return self._wait.failed(AbortReason.REFUSED, str(error))
        if self._ended or not (self._duel and self._sequel):
            return self._ended or self._waiting(now)
        snapshot, stays = self._duel.update(now), self._duel.opponent_stays(now)
        return self._sequel.update(snapshot, stays, self._wait.quitting, now)

    def due_at(self, now: float) -> float:
        return self._duel.due_at(now) if self._duel else super().due_at(now)

    def wait(self, now: float) -> None:
        if self._duel:
            self._duel.wait(now)
        else:
            super().wait(now)

    def order(self, command: Command) -> None:
        if self._duel:
            self._duel.order(command)

    def rematch(self) -> None:
        if self._sequel:
            self._sequel.ask()

    def greet(self, greeting: str) -> None:
        if self._duel:
            self._duel.greet(greeting)

    def quit(self) -> None:
        self._wait.quit()
        if self._duel:
            self._duel.quit()

    def close(self) -> None:
        if self._context.connection:
            self._lobby.ask(None)
        else:
            self._lobby.close()
        self._context.journal.close()
        if self._duel:
            self._duel.close()

    def _ask_if_due(self) -> None:
        if not (self._asked or self._duel or self._interrupted or self._ended):
            key = self._signer.public_key
            if asked := self._seeker.request(key, self._earlier_key, self._lobby):
                self._asked = asked
                self._lobby.ask(asked)

    def _hear_lobby(self, now: float) -> None:
        for message in self._lobby.update(now):
            sequel = self._sequel
            if isinstance(message, Ticket) and self._duel and sequel and sequel.asked:
                self._duel.close()
                self._begin(message, sequel.asked, sequel.signer, now)
            elif self._duel:
                self._duel.hear(message, now)
            elif self._interrupted:
                self._hear_of_interrupted(self._interrupted, message, now)
            elif isinstance(message, Ticket) and self._asked and not self._wait.quitting:
                self._begin(message, self._asked, self._signer, now)
            elif isinstance(message, Verdict) and self._asked:
                self._ask_afresh()  # The match came and went while I could not hear.
        if self._interrupted and (self._lobby.state is LobbyState.QUEUED or self._lobby.dismissal):
            self._give_up_interrupted(None)  # The lobby has forgotten it.
        elif (no := self._lobby.dismissal) and self._seeker.asks_after(no) and not self._duel:
            self._ask_afresh()

    def _hear_of_interrupted(self, match: InterruptedMatch, message: Message, now: float) -> None:
        if isinstance(message, Verdict):
            self._give_up_interrupted(rejoining.missed_verdict(message, match.slot))
        elif isinstance(message, Ticket) and not rejoining.can_rejoin(match, message, now):
            self._give_up_interrupted(rejoining.why_not(match, message))
        elif isinstance(message, Ticket) and not self._wait.quitting:
            if not self._context.journal.resume():  # Or a second crash would find it out of date.
                self._give_up_interrupted(rejoining.NOT_WRITABLE)
                return
            log.info("rejoining match %s", match.match_id.hex())
            self._interrupted = None
            begun = match.record and any(span.frontier > FIRST_TICK for span in match.record)
            self._start_duel(message, match.signer, now, match.record if begun else None)

    def _give_up_interrupted(self, notice: str | None) -> None:
        log.info("the interrupted match is not rejoined: %s", notice or "it is over")
        self._interrupted, self._missed = None, notice
        self._context.journal.discard()
        if self._request.rejoin_only:
            self._end(AbortReason.REFUSED, notice or "Your last match is over.")
        self._ask_afresh()

    def _begin(self, ticket: Ticket, asked: MatchRequest, signer: Signer, now: float) -> None:
        log.info("ticket for match %s", ticket.header.match_id.hex())
        self._context.journal.begin(ticket, asked, signer, now)
        self._start_duel(ticket, signer, now)

    def _start_duel(
        self, ticket: Ticket, signer: Signer, now: float, record: Sequence[Span] | None = None
    ) -> None:
        request, context, earlier = self._request, self._context, self._sequel
        if earlier and request.record:
            request = replace(
                request, record=replay_path(request, ticket.header, ticket.slot, True)
            )
        self._duel = TicketedDuel(request, context, self._lobby, ticket, signer, now, record or ())
        self._sequel = Sequel(self._lobby, ticket, request.autopilot is not None, earlier)
        if self._missed:
            self._duel.notify(self._missed)
            self._missed = None

    def _pass_over(self, duel: TicketedDuel, now: float) -> None:
        """The match never began."""
        trouble, was_rematch = duel.relay_trouble(now), self._sequel and self._sequel.number > 1
        duel.close()
        self._context.journal.discard()
        self._duel = self._sequel = None
        self._earlier_key = duel.key
        self._wait.restart(now)
        self._no_shows += 1
        log.info("no-show %d of %d", self._no_shows, MAX_NO_SHOWS)
        cause = "did not turn up" if duel.has_met else "has left or cannot reach the relay"
        personal = self._request.challenge or self._request.accept or self._request.room
        now_what = "waiting again" if personal else "back in the queue"
        self._notice = f"{duel.opponent} {cause}, so you are {now_what}."
        if duel.relay_was_down:
            self._notice = "The lobby's relay is not working for everybody. You are queued again."
        if self._seeker.is_patient:
            self._no_shows, self._notice = 0, " ".join(trouble) or f"{duel.opponent} {cause}."
        elif trouble or was_rematch or self._request.rejoin_only or self._request.offer:
            self._end(AbortReason.TIMEOUT, *(trouble or (f"{duel.opponent} {cause}.",)))
        self._ask_afresh()

    def _ask_afresh(self) -> None:
        self._asked, self._signer = None, Signer()
        self._ask_if_due()
        if not self._asked:
            self._lobby.ask(None)

    def _end(self, reason: AbortReason, *lines: str) -> None:
        self._ended = self._wait.failed(reason, *lines)

    def _waiting(self, now: float) -> Snapshot:
        lobby = self._lobby
        if lobby.state is LobbyState.FAILED:
            trouble = lobby.trouble
            if self._interrupted and trouble and not trouble.passing and trouble.status != 401:
                self._context.journal.discard()  # Or the old request would be refused for ever.
            return self._wait.failed(AbortReason.REFUSED, str(trouble))
        if self._asked and lobby.dismissal:
            return self._wait.failed(AbortReason.REFUSED, str(lobby.dismissal))
        if self._no_shows >= MAX_NO_SHOWS:
            advice = "They may be unable to reach the lobby's relay. Tell its host."
            return self._wait.failed(AbortReason.TIMEOUT, f"No opponent could be reached. {advice}")
        if self._wait.is_overdue(now) and not self._is_in_place():
            cause = str(lobby.hold or lobby.trouble or "It did not answer in time.")
            return self._wait.failed(AbortReason.TIMEOUT, "The lobby could not queue you.", cause)
        notice = self._missed or self._notice or self._seeker.notice
        return self._wait.snapshot(now, self._lines(), notice)

    def _is_in_place(self) -> bool:
        """Whether only an opponent is lacking."""
        asking = self._asked or self._interrupted
        return self._lobby.state is LobbyState.QUEUED if asking else self._lobby.is_up

    def _lines(self) -> tuple[str, ...]:
        if hold := self._lobby.hold:
            return (hold,)
        if trouble := self._lobby.trouble:
            waiting = "Your last match may still be on. " * bool(self._interrupted)
            return f"{waiting}Reconnecting to the lobby.", str(trouble)
        if self._interrupted:
            return ("Returning to your last match.",)
        if not self._is_in_place():
            return ("Connecting to the lobby.",)
        return self._seeker.lines(self._lobby)
