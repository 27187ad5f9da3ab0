"""Chance that is the same on both computers, and the same again after a rollback."""

import hashlib


def draw(below: int, seed: int, *purpose: int | str) -> int:
    """A random number from 0 to `below` - 1, which depends only on the seed and what it is for.

    `draw(6, seed, "die", turn)` gives each turn a roll of its own.
    """
    if below == 0:
        raise ValueError("draw has no number below 0 to choose.")
    text = " ".join(map(str, (seed, *purpose)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) % below
