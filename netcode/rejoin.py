"""What a restarted program needs to return to its match, and its check of the survivor's word."""

from dataclasses import dataclass

from netcode.history import Foul
from netcode.letters import Resume
from netcode.replay import Replay


@dataclass(frozen=True)
class Rejoin:
    connection_id: bytes
    secret: bytes
    replay: Replay | None = None
    """What I recorded before the crash."""

    def check(self, resume: Resume) -> None:
        """Raises Foul if the survivor's record contradicts my own."""
        if self.replay is None:
            return
        if resume.header.fingerprint != self.replay.header.fingerprint:
            raise Foul("sent the record of another match")
        for slot, told in enumerate(resume.spans):
            known = self.replay.history(slot)
            shared = min(known.frontier, told.frontier)
            mine, theirs = ([e for e in s.entries if e.tick <= shared] for s in (known, told))
            # It may have missed my last commands, but it cannot take back its own.
            if mine != theirs or (slot != self.replay.slot and told.frontier < known.frontier):
                raise Foul("rewrote the match while this program was away")
