"""What a restarted program needs to return to its match, and its check of the survivor's word."""

from dataclasses import dataclass

from netcode.history import QUIT, Foul
from netcode.letters import Resume
from netcode.replay import Replay

MAX_UNRECORDED_TICKS = 90
"""My replay trails what I have sent by less than this."""


@dataclass(frozen=True)
class Latchkey:
    """Opens a new connection to the same opponent, for a rejoin or a rematch."""

    connection_id: bytes
    secret: bytes


@dataclass(frozen=True)
class Rejoin:
    latchkey: Latchkey
    replay: Replay
    """What I recorded before the crash."""

    def check(self, resume: Resume) -> None:
        """Raises Foul if the survivor's record contradicts my own, or ReplayError."""
        if resume.header.fingerprint != self.replay.header.fingerprint:
            raise Foul("sent the record of another match")
        for slot, told in enumerate(resume.spans):
            known = self.replay.history(slot)
            shared = min(known.frontier, told.frontier)
            mine, theirs = ([e for e in s.entries if e.tick <= shared] for s in (known, told))
            if slot == self.replay.slot:
                added = [entry.command for entry in told.entries if entry.tick > shared]
                credible = told.frontier - shared <= MAX_UNRECORDED_TICKS and QUIT not in added
            else:
                credible = told.frontier >= known.frontier
            if mine != theirs or not credible:
                raise Foul("rewrote the match while this program was away")
