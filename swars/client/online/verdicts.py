"""What the lobby's verdict means for the match, and for the player."""

from typing import Any

from lobby.messages import Verdict
from netcode.game import Outcome, Result
from netcode.history import QUIT
from netcode.peer import Peer
from netcode.wire.packing import printable

NO_SHOW = Outcome.shared(Result.ABORTED, 2, "no-show")
ABANDONED = Outcome.shared(Result.ABORTED, 2, "abandoned")
UNSETTLED = Outcome.shared(Result.ABORTED, 2, "unsettled")
"""Only the lobby can say how it ended, and it has not yet."""

EXPECTED = {
    NO_SHOW: "The match ended before it began, so it does not count.",
    ABANDONED: (
        "The match ended in a pause for which the lobby can blame nobody, so it does not count."
    ),
    UNSETTLED: "The lobby has yet to rule on this match. Your page there will show the result.",
}
_OFFENCES = {
    "timeout": "The lobby ruled that {} stalled the match.",
    "forgery": "The lobby found that {} signed two different records of the match.",
    "desync": "The lobby found that {} claimed a score which the commands do not give.",
}


def ruled_outcome(verdict: Verdict) -> Outcome:
    return Outcome(tuple(map(Result, verdict.results)), printable(verdict.reason, 24) or "void")


def expected_outcome(peer: Peer[Any], end: Outcome, taken: bool) -> Outcome:
    """What the lobby is bound to rule, before it has. `taken` says that it has my report."""
    played = peer.timeline.confirmed
    if played.false_claimants:
        return end
    if min(played.tick if played.outcome else 1, peer.histories[peer.slot].frontier) <= 0:
        return NO_SHOW
    if played.outcome is None:
        return ABANDONED if end == ABANDONED else UNSETTLED
    quits = sum(QUIT in history.at(played.tick) for history in peer.histories)
    if played.end_is_claimed_by(1 - peer.slot) or (taken and not quits):
        return ABANDONED if quits == 2 and played.outcome.reason == QUIT.kind else played.outcome
    return UNSETTLED


def explain(verdict: Verdict, names: tuple[str, ...]) -> tuple[str, ...]:
    before, after = verdict.before, verdict.after
    results = zip(names, verdict.results, strict=False)
    losers = [name for name, result in results if result == Result.LOSS]
    why = [_OFFENCES[verdict.reason].format(n) for n in losers if verdict.reason in _OFFENCES]
    if before is None or after is None:
        return (printable(verdict.note, 200), *why)
    if len(names) == 1:
        best = "a new best" if after > before else f"your best is {after}"
        return (f"The lobby counted {verdict.score} points: {best}.",)
    return (f"Your rating went from {before} to {after} ({after - before:+}).", *why)
