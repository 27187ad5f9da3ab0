"""Checking a stream piece by piece, with only the end of each history kept."""

from collections.abc import Sequence
from typing import NamedTuple

from netcode.crypto.proof import is_signed
from netcode.header import Header
from netcode.history import FIRST_TICK, SCORE, Foul, Span, chained
from netcode.wire.packing import pack, unpack

CLAIMS_COMPARED = 3


class Tip(NamedTuple):
    frontier: int = FIRST_TICK
    chain: bytes = bytes(32)
    claims: tuple[tuple[int, ...], ...] = ()
    """The latest few, each a tick, a hash and the score."""

    def after(self, span: Span, header: Header, slot: int) -> "Tip":
        """The span starts at this frontier. May raise Foul."""
        ticks = [*(entry.tick for entry in span.entries), span.frontier]
        if ticks != sorted(ticks):
            raise Foul("sent commands out of order")
        if span.frontier == self.frontier:
            return self
        chain = chained(self.chain, span.entries)
        if header.signing_keys and not is_signed(
            header, slot, span.frontier, chain, span.signature
        ):
            raise Foul("sent commands without a valid signature")
        claims = [entry.command.args for entry in span.entries if entry.command.kind == SCORE]
        return Tip(span.frontier, chain, (*self.claims, *claims)[-CLAIMS_COMPARED:])


def packed_tips(tips: Sequence[Tip]) -> bytes:
    return pack([tuple(tip) for tip in tips])


def stored_tips(packed: bytes) -> list[Tip]:
    return [Tip(*each) for each in unpack(packed)]


def agreed_score(tips: Sequence[Tip]) -> tuple[int, tuple[int, ...]] | None:
    """The latest tick and score that both players have claimed."""
    shared = [claim for claim in tips[0].claims if claim in tips[1].claims and len(claim) == 4]
    if shared and FIRST_TICK <= shared[-1][0] <= tips[0].frontier:
        return shared[-1][0], shared[-1][2:]
    return None
