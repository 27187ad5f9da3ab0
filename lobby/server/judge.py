"""The ruling on a match, from its signed commands alone. Runs in a worker process.

In order: who signed two histories loses; who signed a false score or hash loses; the simulation's
own result stands; who quit, or was charged the whole stall limit, loses.
"""

import time
from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Any

from lobby.replays import whole_replay
from netcode.game import TICK_RATE, OpenGame, Outcome, Result, Rules
from netcode.header import Header
from netcode.history import FIRST_TICK, QUIT, Span
from netcode.packing import unpack
from netcode.playback import Playback
from netcode.proof import new_history

MAX_CPU_SECONDS = 180

NEVER_BEGAN = "The match ended before it began, so it does not count."
UNFINISHED = "The replay stops before the end of the match, so it does not count."
DISAGREES = "The lobby's simulation agrees with nobody's, so the match does not count."
TOO_LONG = "The match took too long to referee, so it does not count."


@dataclass(frozen=True)
class Case:
    header: Header
    pieces: tuple[tuple[int, bool, bytes], ...]
    """Slot, whether it is a fork, and the packed span."""
    stalled: frozenset[int]
    release: str


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    score: tuple[int, ...]
    ticks: int
    replay: bytes
    note: str | None = None
    """Why it does not count."""


def joined(packed_spans: Iterable[bytes]) -> Span | None:
    """Consecutive spans as one, under the last signature."""
    spans = [Span.from_wire(unpack(packed)) for packed in packed_spans]
    if not spans:
        return None
    entries = tuple(entry for span in spans for entry in span.entries)
    return Span(spans[0].start, spans[-1].frontier, entries, spans[-1].signature)


def warm_up(open_game: OpenGame, rules: Rules) -> None:
    open_game(rules)


def judge(case: Case, open_game: OpenGame) -> Ruling:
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

    outcome, note = _decide(case, played)
    if not header.signing_keys:
        # Kept for ever, so without whatever follows the end and its closing claim.
        whole = histories[0]
        histories = [new_history(header, game, 0)]
        histories[0].extend(whole.span(frontier=min(played.tick + 1, whole.frontier)))
    # As the loser's record, because a replay takes its recorder's word only for a defeat.
    recorder = outcome.results.index(Result.LOSS) if Result.LOSS in outcome.results else 0
    replay = whole_replay(header, recorder, histories, outcome, case.release)
    return Ruling(outcome, played.score, max(played.tick, 0), replay, note)


def _decide(case: Case, played: Playback[Any]) -> tuple[Outcome, str | None]:
    histories = played.histories
    forked = {slot for slot, fork, _ in case.pieces if fork}
    left = {s for s, h in enumerate(histories) if any(e.command == QUIT for e in h.span().entries)}

    def aborted(reason: str, note: str) -> tuple[Outcome, str]:
        return Outcome.shared(Result.ABORTED, len(histories), reason), note

    def against(guilty: Set[int], reason: str) -> Outcome:
        return Outcome.highest_wins([slot not in guilty for slot in (0, 1)], reason)

    if forked:
        return against(forked, "forgery"), None
    if len(played.false_claimants) == len(histories):
        return aborted("desync", DISAGREES)
    if played.false_claimants:
        return against(played.false_claimants, "desync"), None
    if played.outcome is None and played.tick < played.horizon:
        return aborted("timeout", TOO_LONG)
    if not (played.outcome or left or case.stalled):
        return aborted("unfinished", UNFINISHED)
    if played.tick <= 0:
        return aborted("no-show", NEVER_BEGAN)
    if played.outcome:
        return played.outcome, None
    return (against(left, "quit") if left else against(case.stalled, "timeout")), None
