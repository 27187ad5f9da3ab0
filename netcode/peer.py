"""One side of a match. Packets and the time go in; packets come out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic

from netcode.game import TICK_RATE, Command, Game, Outcome, Result, State
from netcode.header import Header
from netcode.history import QUIT, RESERVED, Entry, Foul, History, Span
from netcode.outbox import Outbox
from netcode.pacing import Pacer, Ticker
from netcode.packing import pack
from netcode.pause import PAUSE_LIMIT, Pause
from netcode.playback import Playback
from netcode.proof import Signer, new_history
from netcode.timeline import Timeline
from netcode.wire import MAX_ENTRY_BYTES, Packet

PREDICTION_LIMIT = 30
SLOW_PREDICTION_LIMIT = 60
MAX_AHEAD = SLOW_PREDICTION_LIMIT + 2
"""Of an honest frontier over the other: the limit, a tick to quit in and one to close in."""
LINGER_SECONDS = 1.0
PARTING_SECONDS = 4 / TICK_RATE
"""For my last acknowledgement, which nothing acknowledges."""


class Peer(Generic[State]):
    """With a `signer` the match is rated: only a desync or the lobby's verdict can abort it.

    `record` holds each slot's commands so far, for a player who rejoins. It may raise Foul.
    """

    def __init__(
        self,
        game: Game[State],
        header: Header,
        slot: int,
        now: float,
        signer: Signer | None = None,
        record: Sequence[Span] = (),
    ) -> None:
        self.header = header
        self.slot = slot
        self.resumed = bool(record)
        self._signer = signer
        self._mine = History(game.validate)
        self._theirs = new_history(header, game, 1 - slot)
        self.histories = [self._theirs] * 2
        self.histories[slot] = self._mine
        self.timeline = Timeline(Playback(game, header.seed, self.histories))
        self.ticker = Ticker(now)
        self.pause = Pause()
        self.prediction_limit = PREDICTION_LIMIT
        self.linger = LINGER_SECONDS
        self.on_entry: Callable[[int, Entry], None] | None = None
        """Hears of every command, with its slot, as it enters a history."""
        self.outcome: Outcome | None = None
        self.settled = False
        """The outcome is final, and the opponent has had its chance to learn of it."""
        self.foul: str | None = None
        self._outbox = Outbox(self._mine, game.validate)
        self._pacer = Pacer()
        self._lead = 0.0
        self._claimed: Command | None = None
        self._quitting = self._has_quit = False
        self._closing_until = float("inf")
        if record:
            self._has_quit = any(e.command == QUIT for e in self._mine.extend(record[slot]))
            self._take(record[1 - slot])
        self._acknowledged = self._mine.frontier

    def order(self, command: Command) -> None:
        self._outbox.add(command)

    def quit(self) -> None:
        self._quitting = True

    def conclude(self, outcome: Outcome) -> None:
        """End the match for a reason outside the game, unless it is over."""
        self.outcome = self.outcome or outcome

    def abort(self, reason: str) -> None:
        """A desync casts doubt even on a result, until that is settled."""
        if self.outcome is None or (reason == "desync" and not self.settled):
            self.outcome = Outcome.shared(Result.ABORTED, 2, reason)

    def accept(self, span: Span) -> None:
        """Take the opponent's commands, however they came."""
        try:
            self._take(span)
        except Foul as foul:
            self.foul = str(foul)
            if not self._signer:
                self.abort("foul")

    def receive(self, packet: Packet, now: float) -> None:
        known = self._theirs.frontier
        self.accept(packet.span)
        self._acknowledged = max(self._acknowledged, min(packet.acknowledged, self._mine.frontier))
        if self._theirs.frontier > known and not self.pause.held:
            clock = self._mine.frontier + (now - self.ticker.ticked_at) * TICK_RATE
            self._lead = min(clock - self._theirs.frontier, MAX_AHEAD)
            self._pacer.observe(self._lead, min(max(packet.lead, -MAX_AHEAD), MAX_AHEAD))
            self.ticker.rate = self._pacer.rate(in_countdown=self._mine.frontier < 0)

    def update(self, now: float) -> Packet | None:
        """Run the ticks that are due. If there were any, there is a packet to send."""
        ticked = False
        while self.ticker.take(now):
            ticked = True
            if self.outcome is None and not self._has_quit:
                self._tick()
        if not self.settled:
            self.timeline.advance(self._mine.frontier)
            self._judge(now)
        return self._packet() if ticked else None

    def _tick(self) -> None:
        held = self._mine.frontier - self._theirs.frontier >= self.prediction_limit
        self.pause.note_tick(held, 1 / (TICK_RATE * self.ticker.rate), self._mine.frontier >= 0)
        if self._quitting or not held:
            self._has_quit = self._quitting
            self._close_tick(self._quitting)

    def _close_tick(self, quitting: bool = False) -> None:
        claim = self.timeline.confirmed.latest_claim
        self._outbox.close_tick(None if claim == self._claimed else claim, quitting)
        self._claimed = claim
        frontier = self._mine.frontier
        if self._signer:
            self._mine.signature = self._signer.sign(self.header, self.slot, self._mine, frontier)
        if self.on_entry:
            for command in self._mine.at(frontier):
                self.on_entry(self.slot, Entry(frontier, command))

    def _take(self, span: Span) -> None:
        if span.frontier > self._mine.frontier + MAX_AHEAD:
            raise Foul("ran far ahead of the match")
        for entry in self._theirs.extend(span):
            if self.on_entry:
                self.on_entry(1 - self.slot, entry)
            if entry.command.kind not in RESERVED:
                self.timeline.roll_back(entry.tick)

    def _judge(self, now: float) -> None:
        confirmed = self.timeline.confirmed
        if confirmed.false_claimants:
            self.abort("desync")
        elif confirmed.outcome:
            self.conclude(confirmed.outcome)
        elif self.pause.seconds >= PAUSE_LIMIT and not self._signer:
            self.abort("timeout")
        if self.outcome or self._has_quit:
            self._close(now)

    def _close(self, now: float) -> None:
        confirmed = self.timeline.confirmed
        if self.outcome and confirmed.latest_claim != self._claimed:
            self._close_tick()
        if self._acknowledged == self._mine.frontier and self._end_is_claimed():
            patience = PARTING_SECONDS
        elif confirmed.outcome and self._acknowledged < confirmed.tick and not self._quitting:
            patience = PAUSE_LIMIT  # The opponent cannot know the result without my last ticks.
        else:
            patience = self.linger
        self._closing_until = min(self._closing_until, now + patience)
        if now < self._closing_until:
            return
        if self.outcome is None and confirmed.game.outcome(self.timeline.state):
            self.abort("quit")  # Unanswered, and the opponent may have confirmed that end.
        self.conclude(Outcome.highest_wins([slot != self.slot for slot in (0, 1)], "quit"))
        self.settled = True

    def _end_is_claimed(self) -> bool:
        """Whether the opponent has confirmed the same last tick, score and hash."""
        confirmed = self.timeline.confirmed
        after_end = self._theirs.span(confirmed.tick).entries if confirmed.outcome else ()
        return any(entry.command == confirmed.latest_claim for entry in after_end)

    def _packet(self) -> Packet:
        span = self._mine.span(self._acknowledged)
        size = 0
        for entry in span.entries:
            size += len(pack(entry.to_wire()))
            if size > MAX_ENTRY_BYTES:
                span = self._shortened(entry.tick - 1)
                break
        return Packet(span, self._theirs.frontier, self._lead)

    def _shortened(self, frontier: int) -> Span:
        """A long backlog goes oldest first, in whole ticks."""
        span = self._mine.span(self._acknowledged, frontier)
        if not self._signer:
            return span
        signature = self._signer.sign(self.header, self.slot, self._mine, frontier)
        return replace(span, signature=signature)
