"""The ruling on a match, from its signed commands alone. Runs in a worker process.

In order: who signed two histories loses; who signed a false score or hash loses; the simulation's
own result stands; who quit, or was charged the whole stall limit, loses, unless the lobby cannot
rule out that the opponent had vanished first.
"""

import time
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from lobby.replays import whole_replay
from lobby.server.match_state import UncountedReason
from lobby.server.referee.stall_ruling import StallClock
from netcode.crypto.proof import new_history
from netcode.game import TICK_RATE, OpenGame, Outcome, Result, Rules
from netcode.header import Header
from netcode.history import FIRST_TICK, QUIT, History, Span
from netcode.peer import MAX_AHEAD
from netcode.playback import Playback
from netcode.wire.packing import unpack

MAX_CPU_SECONDS = 180
_FOR_WANT_OF_AN_END = (
    UncountedReason.NEVER_BEGAN,
    UncountedReason.UNFINISHED,
    UncountedReason.ABANDONED,
)
PAST_THE_END = 3 * MAX_AHEAD
"""More ticks than a record that one honest player had a hand in can go on after its end."""
ABSENT_FROM_COUNTDOWN = 5.0
"""Seconds of stall in a countdown that count as leaving it."""


class RuledEnding(StrEnum):
    """How a match ended, where the mode's own simulation does not say."""

    FORGERY = "forgery"
    DESYNC = "desync"
    TIMEOUT = "timeout"
    QUIT = "quit"
    NO_SHOW = "no-show"
    UNFINISHED = "unfinished"
    ABANDONED = "abandoned"


@dataclass(frozen=True)
class Case:
    header: Header
    pieces: tuple[tuple[int, bool, bytes], ...]
    """Slot, whether it is a fork, and the packed span."""
    clock: StallClock
    stalled: frozenset[int]
    release: str
    gave_up: frozenset[int] = frozenset()
    """The slots that went back to the queue, saying that the match never began."""
    unasked: frozenset[int] = frozenset()
    """The slots that have had no chance to answer a late report."""
    reported: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    score: tuple[int, ...]
    ticks: int
    replay: bytes
    uncounted_reason: UncountedReason | None
    open_ended: bool
    """It does not count, but would if the rest of its commands came."""
    has_a_quit: bool
    left_countdown: frozenset[int]


def joined(packed_spans: Iterable[bytes]) -> Span | None:
    """Consecutive spans as one, under the last signature."""
    spans = [Span.from_wire(unpack(packed)) for packed in packed_spans]
    if not spans:
        return None
    entries = tuple(entry for span in spans for entry in span.entries)
    return Span(spans[0].start, spans[-1].frontier, entries, spans[-1].signature)


def quit_tick(span: Span) -> int | None:
    return next((entry.tick for entry in span.entries if entry.command == QUIT), None)


def warm_up(open_game: OpenGame, rules: Rules) -> None:
    open_game(rules)


def rule_on(case: Case, open_game: OpenGame) -> Ruling:
    header = case.header
    game = open_game(header.rules)
    histories = [new_history(header, game, slot) for slot in range(game.players)]
    for slot, history in enumerate(histories):
        span = joined(packed for owner, fork, packed in case.pieces if owner == slot and not fork)
        history.extend(span or Span(FIRST_TICK, FIRST_TICK))
    played = Playback(game, header.seed, histories)
    deadline = time.thread_time() + MAX_CPU_SECONDS
    while not played.outcome and played.tick < played.horizon and time.thread_time() < deadline:
        played.run(until=played.tick + 10 * TICK_RATE)

    outcome, uncounted_reason = _decide(case, played)
    open_ended = played.outcome is None and uncounted_reason in _FOR_WANT_OF_AN_END
    open_ended |= uncounted_reason is UncountedReason.ABANDONED and _awaits_a_return(case, played)
    open_ended |= uncounted_reason is not None and bool(played.false_claimants & case.unasked)
    never_began = uncounted_reason is UncountedReason.NEVER_BEGAN
    return Ruling(
        outcome,
        played.score,
        max(played.tick, 0),
        _replay(case, played, outcome, open_ended),
        uncounted_reason,
        open_ended,
        bool(_quitters(played)),
        _left_countdown(case, played) if never_began else frozenset(),
    )


def _replay(case: Case, played: Playback[Any], outcome: Outcome, open_ended: bool) -> bytes:
    """Kept for ever and public, so it holds neither padding nor ticks that one could still answer.

    A signature covers a whole history, so a replay that is cut goes without.
    """
    header, histories = case.header, played.histories
    padded = max(history.frontier for history in histories) > played.tick + PAST_THE_END
    if padded or open_ended or not header.signing_keys:
        header = replace(header, signing_keys=())
        last = played.tick + bool(played.outcome)  # The tick after the end has the closing claim.
        histories = [History(played.game.validate) for _ in histories]
        for cut, whole in zip(histories, played.histories, strict=True):
            cut.extend(whole.span(frontier=min(last, whole.frontier)))
    # As the loser's record, because a replay takes its recorder's word only for a defeat.
    recorder = outcome.results.index(Result.LOSS) if Result.LOSS in outcome.results else 0
    return whole_replay(header, recorder, histories, outcome, case.release)


def _decide(case: Case, played: Playback[Any]) -> tuple[Outcome, UncountedReason | None]:
    histories, end = played.histories, played.outcome
    forked = {slot for slot, fork, _ in case.pieces if fork}
    left = _quitters(played)

    def aborted(ending: RuledEnding, why: UncountedReason) -> tuple[Outcome, UncountedReason]:
        return Outcome.shared(Result.ABORTED, len(histories), ending.value), why

    def against(guilty: Set[int], ending: RuledEnding) -> tuple[Outcome, None]:
        return Outcome.highest_wins([slot not in guilty for slot in (0, 1)], ending.value), None

    if forked:
        return against(forked, RuledEnding.FORGERY)
    if len(played.false_claimants) == len(histories) or played.false_claimants & case.unasked:
        return aborted(RuledEnding.DESYNC, UncountedReason.SIMULATION_DISAGREES)
    if played.false_claimants:
        return against(played.false_claimants, RuledEnding.DESYNC)
    if end is None and played.tick < played.horizon:
        return aborted(RuledEnding.TIMEOUT, UncountedReason.TOO_LONG_TO_REFEREE)
    if played.tick <= 0 and (end or len(histories) == 2):
        return aborted(RuledEnding.NO_SHOW, UncountedReason.NEVER_BEGAN)
    if len(case.gave_up) == 1:
        return against(case.gave_up, RuledEnding.QUIT)
    if end and (end.reason != RuledEnding.QUIT or not left or len(histories) == 1):
        return end, None
    if not (left or case.stalled or _excused(case, played)):
        return aborted(RuledEnding.UNFINISHED, UncountedReason.UNFINISHED)
    if len(guilty := _to_blame_for_quitting(case, played)) == 1:
        return against(guilty, RuledEnding.QUIT)
    if not left and len(stallers := case.stalled - _excused(case, played)) == 1:
        return against(stallers, RuledEnding.TIMEOUT)
    return aborted(RuledEnding.ABANDONED, UncountedReason.ABANDONED)


def _quitters(played: Playback[Any]) -> set[int]:
    return {s for s, mine in enumerate(played.histories) if quit_tick(mine.span()) is not None}


def _excused(case: Case, played: Playback[Any]) -> set[int]:
    sides = zip(case.clock.sides, played.histories, strict=False)
    return {slot for slot, (side, mine) in enumerate(sides) if side.is_excused(mine.frontier)}


def _to_blame_for_quitting(case: Case, played: Playback[Any]) -> set[int]:
    """Those who quit on an opponent who was there."""
    left = _quitters(played)
    answered = {s for s in left if played.outcome and QUIT in played.histories[s].at(played.tick)}
    if acknowledged := {slot for slot in answered if played.end_is_claimed_by(slot)}:
        return acknowledged
    if conceded := {slot for slot in left if case.clock.sides[slot].conceded}:
        return conceded
    if len(left) != 1 or _awaits_a_return(case, played):
        return set()
    return answered - _excused(case, played)


def _awaits_a_return(case: Case, played: Playback[Any]) -> bool:
    """Only the one who quit has reported. Commands that answer the quit may be older than it."""
    return len(case.reported) == 1 and _quitters(played) == case.reported


def _left_countdown(case: Case, played: Playback[Any]) -> frozenset[int]:
    """By quitting, or by falling silent once the two had met, while the opponent waited."""
    if len(played.histories) == 1:
        return frozenset()
    if _quitters(played):
        return frozenset(_to_blame_for_quitting(case, played))
    absent = {
        slot
        for slot, charge in enumerate(case.clock.charges())
        if charge >= ABSENT_FROM_COUNTDOWN and played.histories[slot].frontier > FIRST_TICK
    }
    return frozenset(absent - case.gave_up - _excused(case, played))
