"""Who plays whom: the nearest in rating, within a gap that widens with the wait."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

FIRST_GAP = 200
GAP_PER_SECOND = 100


class Waiter(NamedTuple):
    """A row of the queue, with the fields in the order that sorts it for pairing."""

    pool: str
    points: int
    since: float
    account_id: int
    key: bytes
    name: str
    mode: str | None
    rules: bytes | None


def pair(waiters: Iterable[Waiter], now: float) -> list[tuple[Waiter, Waiter]]:
    """Each pair has the one who has waited longer first."""
    left = sorted(waiters)
    pairs: list[tuple[Waiter, Waiter]] = []
    while True:
        near = sorted(
            (gap, min(a.since, b.since), index)
            for index, (a, b) in enumerate(pairwise(left))
            if a.pool == b.pool
            and (gap := b.points - a.points)
            <= FIRST_GAP + GAP_PER_SECOND * max(now - min(a.since, b.since), 0)
        )
        if not near:
            return pairs
        taken: set[int] = set()
        for *_, index in near:
            if index not in taken and index + 1 not in taken:
                taken |= {index, index + 1}
                a, b = left[index : index + 2]
                pairs.append((a, b) if a.since <= b.since else (b, a))
        left = [waiter for index, waiter in enumerate(left) if index not in taken]
