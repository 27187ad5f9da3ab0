"""Integer arrays, for crowds. Points are columns: row 0 holds x, and row 1 holds y."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from swars.modes.fixed import Vector

Integers = NDArray[np.int64]


def columns(points: Sequence[Vector]) -> Integers:
    return np.array(points, np.int64).reshape(-1, 2).T


def square_roots(values: Integers) -> Integers:
    """`math.isqrt` of each. IEEE 754 fixes every bit of a root, so below 2**52 this is exact."""
    return np.sqrt(values).astype(np.int64)


def divided(values: Integers, by: Integers | int) -> Integers:
    """Rounds toward zero, so that mirrored values give mirrored results, which `//` does not."""
    return (np.sign(values) * (np.abs(values) // by)).astype(np.int64, copy=False)


def as_bytes(arrays: Iterable[Integers]) -> bytes:
    """The same on every platform, whatever its byte order or the arrays' layout in memory."""
    return b"".join(array.astype("<i8").tobytes() for array in arrays)
