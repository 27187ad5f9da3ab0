"""A match of somebody's own game, as `netcode.connect` returns it."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from typing import Generic, Self

from netcode.discovery.neighbours import Obstacle
from netcode.game import TICK_RATE, Command, Outcome, Result, State
from netcode.lan import Lan
from netcode.library.errors import ConnectError, GameError
from netcode.library.guard import GuardedGame, Moment
from netcode.library.recordings import RecordingFile
from netcode.links.folder import MAX_ROUND_TRIP
from netcode.peer import LINGER_SECONDS, Peer
from netcode.replay import Recorder
from netcode.session.events import MatchBegan, MatchSettled
from netcode.session.machine import Session
from netcode.session.state import SessionState
from netcode.transport import Transport

_OBSTACLES = {
    Obstacle.SAME_SLOT: "Somebody in this room has the same slot. One of you needs the other.",
    Obstacle.BUSY: "A match is already on in this room. For a second, use another room.",
    Obstacle.OTHER_VERSION: "Somebody in this room has another version of netcode.",
}

log = logging.getLogger(__name__)


class Status(Enum):
    """Where a match stands."""

    WAITING = "waiting"
    """For the opponent. There is no state yet."""
    COUNTDOWN = "countdown"
    """Three seconds in which the two clocks are levelled. Orders are dropped."""
    PLAYING = "playing"
    PAUSED = "paused"
    """The opponent has not been heard for half a second. Orders are kept."""
    OVER = "over"
    """The match is settled, and `outcome` says how; or it was closed before it began."""


class Match(Generic[State]):
    """One side of a match. `connect` makes it; use it from one thread, in a `with` block.

    Nothing happens in the background. Either iterate over `frames`, or call `update` from a loop
    of your own.
    """

    def __init__(
        self,
        game: GuardedGame[State],
        session: Session,
        lan: Lan,
        wait: float | None = None,
        record: RecordingFile | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._game = game
        self._session = session
        self._lan = lan
        self._transport = Transport(session, lan.links, lan.discovery, lan.standing)
        self._wait = wait
        self._file = record
        self._clock = clock
        self._began_at = clock()
        self._peer: Peer[Moment] | None = None
        self._recorder: Recorder | None = None
        self._problem: str | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def slot(self) -> int:
        """My side: 0 or 1."""
        return self._session.me.slot

    @property
    def status(self) -> Status:
        """Where the match stands."""
        if (peer := self._peer) is None:
            return Status.OVER if self._closed else Status.WAITING
        if peer.settled:
            return Status.OVER
        if peer.pause.noticeable and not peer.outcome:
            return Status.PAUSED
        return Status.COUNTDOWN if peer.timeline.tick < 0 else Status.PLAYING

    @property
    def state(self) -> State | None:
        """What to draw: predicted while the match is on, and the confirmed end after it.

        None until there is an opponent.
        """
        if (peer := self._peer) is None:
            return None
        timeline = peer.timeline
        state: State = (timeline.confirmed.state if peer.outcome else timeline.state).state
        return state

    @property
    def tick(self) -> int:
        """The tick of `state`. There are 60 a second, and the countdown runs from -180 to 0."""
        if (peer := self._peer) is None:
            return 0
        return peer.timeline.confirmed.tick if peer.outcome else peer.timeline.tick

    @property
    def score(self) -> tuple[int, ...]:
        """By slot. It is confirmed, so unlike the state it is never taken back."""
        return self._peer.timeline.confirmed.score if self._peer else (0, 0)

    @property
    def outcome(self) -> Outcome | None:
        """How the match ended, for both slots. None until it is settled."""
        return self._peer.outcome if self._peer and self._peer.settled else None

    @property
    def round_trip(self) -> float | None:
        """The ping, in seconds. None until there is an opponent."""
        stats = self._session.stats()
        return stats.round_trip if stats and self._peer else None

    @property
    def problem(self) -> str | None:
        """While waiting: a sentence about who has been heard and cannot be played, if anybody."""
        return self._problem

    def order(self, command: Command) -> None:
        """Give a command, which acts on my next tick. Outside play it is dropped.

        Raises ValueError for a command that the game's `validate` refuses or that is too large.
        """
        self._game.check_order(command)
        if self._peer and not self._peer.outcome:
            self._peer.order(command)

    def update(self) -> None:
        """Send, receive and run the ticks that are due. Never blocks.

        Call it at least 20 times a second. May raise ConnectError or GameError.
        """
        if self._closed:
            return
        now = self._pump()
        if self._peer is None:
            self._watch_the_wait(now)
        elif (outcome := self.outcome) and outcome == Outcome.shared(Result.ABORTED, 2, "desync"):
            confirmed = self._peer.timeline.confirmed
            tick = confirmed.tick if confirmed.disputed_tick is None else confirmed.disputed_tick
            raise GameError(
                f"The two computers disagree about tick {tick}: the game is not deterministic, or "
                "is not the same on both. netcode.check can find the cause."
            )

    def frames(self) -> Iterator[State]:
        """Wait for the opponent and the countdown, then give one state a tick, in real time.

        While the match is paused or settling, the same state comes again. The last is the
        confirmed end. A slow caller misses states. May raise as `update` does.
        """
        shown_at = None
        while not self._closed:
            self.update()
            if (peer := self._peer) and (state := self.state) is not None:
                if peer.settled:
                    yield state
                    return
                if peer.timeline.tick >= 0 and peer.ticker.ticked_at != shown_at:
                    shown_at = peer.ticker.ticked_at
                    yield state
            self._sleep()

    def close(self) -> None:
        """Forfeit the match if it is still on, tell the opponent, and close the links.

        It may take a second or two. Leaving the `with` block does this.
        """
        if self._closed:
            return
        self._closed = True
        try:
            self._leave()
        finally:
            self._transport.close()
            if self._file:
                self._file.close()

    def _pump(self) -> float:
        now = self._clock()
        try:
            self._transport.pump(now)
        except BaseException:  # The game's fault, or Ctrl+C, perhaps in the middle of a tick.
            self._session.abandon()
            raise
        for event in self._session.events():
            match event:
                case MatchBegan(peer):
                    self._peer, self._problem = peer, None
                    if self._file:
                        self._recorder = Recorder(
                            peer.header, peer.slot, peer.histories, "netcode", self._file.write
                        )
                case MatchSettled(outcome) if self._recorder:
                    self._recorder.finish(outcome)
                    self._recorder = None
        if self._recorder:
            self._recorder.update()
        return now

    def _sleep(self) -> None:
        peer = self._peer
        self._transport.wait(peer.ticker.next_at - self._clock() if peer else 1 / TICK_RATE)

    def _watch_the_wait(self, now: float) -> None:
        session = self._session
        if self._lan.too_slow:
            session.fail(f"The shared folder takes more than {MAX_ROUND_TRIP} s there and back.")
        if session.failure:
            raise ConnectError(session.failure)
        problem = next((_OBSTACLES[obstacle] for obstacle, _ in session.obstacles(now)), None)
        if problem and problem != self._problem:
            log.warning("%s", problem)
        self._problem = problem
        overdue = self._wait is not None and now - self._began_at >= self._wait
        if overdue and session.state is SessionState.SEEKING:
            advice = problem or "Both need the same name and room, and different slots."
            raise ConnectError(f"No opponent came within {self._wait:g} s. {advice}")

    def _leave(self) -> None:
        session = self._session
        session.leave()
        # An agreement under way is seen through and forfeited, or the opponent would wait.
        give_up_at = self._clock() + LINGER_SECONDS
        while session.state is SessionState.AGREEING and self._pump() < give_up_at:
            self._sleep()
        while self._peer and not self._peer.settled:
            self._sleep()
            with suppress(GameError):  # The player is leaving, and the opponent must hear of it.
                self._pump()
