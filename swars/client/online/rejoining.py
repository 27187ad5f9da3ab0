"""What becomes of an interrupted match, once the lobby has said how it stands."""

from lobby.messages import Ticket, Verdict
from netcode.game import Result
from netcode.pause import PAUSE_LIMIT
from swars.client.online.journal import InterruptedMatch
from swars.client.online.rated_pause import UNRULED_LIMIT
from swars.client.online.verdicts import ruled_outcome

UNRATED_STALE_SECONDS = 3 * PAUSE_LIMIT
"""No referee ends an unrated match, but by then the opponent has given it up."""
LONGEST_WAIT = UNRULED_LIMIT + 2 * PAUSE_LIMIT
NOT_WHOLE = "Your last match cannot be rejoined, because this computer's record of it has a gap."
NOT_WRITABLE = "Your last match cannot be rejoined, because the data folder cannot be written."


def can_rejoin(interrupted: InterruptedMatch, ticket: Ticket, now: float) -> bool:
    if ticket.header.match_id != interrupted.match_id or interrupted.record is None:
        return False
    return bool(ticket.header.signing_keys) or now - interrupted.written_at <= UNRATED_STALE_SECONDS


def worth_trying_until(interrupted: InterruptedMatch) -> float:
    """For as long as the opponent may be waiting, a lobby that does not answer is tried again."""
    return interrupted.written_at + LONGEST_WAIT if interrupted.record else float("-inf")


def why_not(interrupted: InterruptedMatch, ticket: Ticket) -> str | None:
    """Nothing is said of a match that has long been given up."""
    same = ticket.header.match_id == interrupted.match_id
    return NOT_WHOLE if same and interrupted.record is None and ticket.header.signing_keys else None


def missed_verdict(verdict: Verdict, slot: int) -> str:
    before, after = verdict.before, verdict.after
    result = ruled_outcome(verdict).results[slot]
    if before is None or after is None:
        how = "and does not count" if result is Result.ABORTED else f"as an unrated {result}"
        return f"Your last match ended while you were away, {how}."
    return (
        f"Your last match ended while you were away, as a {result}. "
        f"Your rating went from {before} to {after} ({after - before:+})."
    )
