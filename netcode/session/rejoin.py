"""What a restarted program needs to return to its match, and its check of the survivor's word."""

from dataclasses import dataclass

from netcode.game import TICK_RATE
from netcode.history import QUIT, Foul
from netcode.replay import Replay, ReplayError
from netcode.wire.control import Resume

MAX_UNRECORDED_TICKS = 90
"""My replay trails what I have sent by less than this, unless its disk has failed it."""


@dataclass(frozen=True)
class ResumeKey:
    """Opens a new connection to the same opponent, for a rejoin or a rematch."""

    connection_id: bytes
    secret: bytes


@dataclass(frozen=True)
class Rejoin:
    resume_key: ResumeKey
    replay: Replay
    """What I recorded before the crash."""

    def check(self, resume: Resume) -> None:
        """Raises Foul if the survivor's record contradicts my own.

        Raises ReplayError if my own is damaged, or too short to check the other by.
        """
        if resume.header.fingerprint != self.replay.header.fingerprint:
            raise Foul("sent the record of another match")
        for slot, told in enumerate(resume.spans):
            known = self.replay.history(slot)
            shared = min(known.frontier, told.frontier)
            mine, theirs = ([e for e in s.entries if e.tick <= shared] for s in (known, told))
            if slot == self.replay.slot:
                if mine == theirs and (missing := told.frontier - shared) > MAX_UNRECORDED_TICKS:
                    raise ReplayError(
                        f"This computer's replay lacks the last {missing / TICK_RATE:.0f} s of it, "
                        "as happens when a disk fills or the power fails."
                    )
                credible = QUIT not in [e.command for e in told.entries if e.tick > shared]
            else:
                credible = told.frontier >= known.frontier
            if mine != theirs or not credible:
                raise Foul("rewrote the match while this program was away")
