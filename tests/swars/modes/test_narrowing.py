from array import array

import numpy as np
import pytest

from swars.modes.check.narrowing import Narrowing
from swars.modes.check.rewriting import NARROWING, rewritten

# The bits of each result, or its error, as Pyodide gave them with numpy 2.6.0rc1.
IN_PYODIDE = {
    "np.array([1, 2])": 32,
    "np.array([[1, 2], [3, 4]]).T": 32,
    "np.array([1, 2], np.int64)": 64,
    'np.array([1, 2], "<i8")': 64,
    'np.array([1, 2], dtype="int")': 32,
    "np.array([2**40, 1])": 64,
    "np.array([2**31])": 64,
    "np.array([2**40], int)": "OverflowError",
    "np.array([wide[0], 1])": 64,
    "np.array(range(3))": 32,
    "np.asarray(wide)": 64,
    'np.asarray(array("q", [1]))': 64,
    "np.arange(3)": 32,
    "np.arange(3, dtype=np.int64)": 64,
    "np.arange(wide[0])": 64,
    "np.arange(2**40, 2**40 + 2)": 64,
    "np.zeros(3, int)": 32,
    "np.zeros(wide[0], dtype=int)": 32,
    "np.zeros(3, np.intp)": 32,
    "np.zeros(3, np.int_)": 32,
    "np.zeros(3, np.uint)": 32,
    'np.zeros(3, "l")': 32,
    "np.zeros(3, np.longlong)": 64,
    "np.zeros(3, np.dtype(int))": 32,
    "np.zeros(3, wide.dtype)": 64,
    'np.zeros(3, [("x", int)])["x"]': 32,
    'np.zeros(3, [("l", np.int64)])["l"].copy()': 64,
    "np.zeros_like(wide)": 64,
    "np.full(3, 7)": 32,
    "np.full(wide[0], 7)": 32,
    "np.full(3, 2**40)": 64,
    "np.full(3, wide[0])": 64,
    "np.fromiter((n for n in (1, 2)), int)": 32,
    "np.frombuffer(bytes(8), np.int64)": 64,
    "np.indices((2, 2))": 32,
    "np.int64(3)": 64,
    "np.intp(3)": 32,
    "wide.astype(int)": 32,
    "mask.astype(np.int64)": 64,
    "mask.sum()": 32,
    "mask.sum(dtype=np.int64)": 64,
    "mask.cumsum()": 32,
    "small.sum()": 32,
    "small.prod()": 32,
    "small.astype(np.uint8).sum()": 32,
    "small.astype(np.uint32).sum()": 32,
    "small.astype(np.uint32) + small": 64,
    "wide.sum()": 64,
    "np.sum([1, 2])": 32,
    "np.add.reduce(mask)": 32,
    "sum(mask)": 32,
    "sum(n for n in wide)": 64,
    "np.where(mask, 1, 0)": 32,
    "np.where(wide, 1, 0)": 32,
    "np.where(mask, wide, 0)": 64,
    "np.where(mask, 2**40, 0)": "OverflowError",
    "np.where(wide)[0]": 32,
    "wide.nonzero()[0]": 32,
    "np.flatnonzero(wide)": 32,
    "np.argwhere(wide)": 32,
    "wide.argmax()": 32,
    'wide.argsort(kind="stable")': 32,
    "np.lexsort((wide, wide))": 32,
    "np.searchsorted(wide, wide)": 32,
    "np.count_nonzero(wide[None], axis=0)": 32,
    "np.unique(wide, return_counts=True)[0]": 64,
    "np.unique(wide, return_counts=True)[1]": 32,
    "np.histogram(wide)[0]": 32,
    "np.bincount(small)": 32,
    "np.bincount(wide)": 32,
    "np.repeat(wide, wide)": 64,
    "np.repeat(wide, 2)": 64,
    "np.repeat(1, 3)": 32,
    "wide.take(wide - 1)": 64,
    "np.unravel_index(wide, (2, 2))[0]": 32,
    "np.ravel_multi_index((wide, wide), (4, 4))": 32,
    "np.concatenate(([1], small))": 32,
    "np.concatenate(([1], wide))": 64,
    "np.append(small, 1)": 32,
    "np.meshgrid([1, 2], [3, 4])[0]": 32,
    "np.maximum(1, 2)": 32,
    "np.maximum(wide, 2**40)": 64,
    "np.add(2**40, 1)": "OverflowError",
    "np.abs(-(2**40))": 64,
    "np.dot([1, 2], [3, 4])": 32,
    "mask * 3": 32,
    "1 - mask": 32,
    "mask * 2**40": "OverflowError",
    "mask * wide": 64,
    "small + [1, 2, 3]": 32,
    "np.arange(3) * 2**40": "OverflowError",
    "np.arange(3) * wide[0]": 64,
    "np.arange(3) + wide": 64,
    "wide[np.arange(2)]": 64,
    "np.random.default_rng(1).integers(3, size=2)": 64,
}


@pytest.fixture(autouse=True)
def promotion_of_numpy_2():
    if not hasattr(np, "_set_promotion_state"):
        yield
        return
    before = np._get_promotion_state()
    np._set_promotion_state("weak")
    yield
    np._set_promotion_state(before)


def run(source):
    wide = np.array([3, 1, 2], np.int64)
    names = {"np": np, "array": array, NARROWING: Narrowing()}
    names |= {"wide": wide, "small": wide.astype(np.int16), "mask": wide > 1}
    exec(rewritten(source, "example.py", "example.py"), names)
    return names["result"]


@pytest.mark.parametrize("expression", IN_PYODIDE)
def test_an_expression_has_the_bits_that_it_has_in_pyodide(expression):
    try:
        bits = run(f"result = {expression}").dtype.itemsize * 8
    except OverflowError:
        bits = "OverflowError"
    assert bits == IN_PYODIDE[expression]


def test_a_sum_wraps_round():
    assert run("result = np.full(2, 2**30).sum()") == -(2**31)


def test_a_count_that_starts_as_a_python_int_is_narrowed():
    assert run("result = 0\nresult += mask").dtype == np.int32


def test_a_default_type_is_known_when_it_is_imported_by_name():
    assert run("from numpy import intp\nresult = np.zeros(1, intp)").dtype == np.int32


ORDINARY_PYTHON = """
from __future__ import annotations
from dataclasses import dataclass
from typing import ClassVar

class Base:
    long = 5
    def size(self):
        return 2**40 + self.long

@dataclass
class Child(Base):
    count: ClassVar[int | None] = 1
    def size(self):
        return super().size() + 1

cells = same = [1]
cells += [2]
view = wide[:]
wide += 1
match 5:
    case Base.long if sum(cells, start=1) == 4:
        result = Child().size(), same, view.tolist(), f"{3 % 2:>{1 + 1}}"
"""


def test_rewriting_leaves_ordinary_python_as_it_was():
    assert run(ORDINARY_PYTHON) == (2**40 + 6, [1, 2], [4, 2, 3], " 1")
