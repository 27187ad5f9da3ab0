"""A bot's clock counts its CPU. Each row is one look, of a twentieth of a second."""

from itertools import count, islice

import pytest

from swars.bots.budget import Budget


def verdict(cpu_a_look, answers_a_look, is_awaited=True, memory=0):
    """The look at which a bot that has loaded is stopped, and the reason."""
    budget = Budget()
    assert budget.check(3.0, 0, 1, False) is None
    for look in islice(count(1), 5000):
        cpu = 3 + int(look * cpu_a_look * 100) / 100  # As coarse as the system's count.
        if problem := budget.check(cpu, memory, 1 + int(look * answers_a_look), is_awaited):
            return look, problem
    return None


@pytest.mark.parametrize(
    ("cpu", "answers", "is_awaited"),
    [(0.05, 11, True), (0.002, 0.5, True), (0, 0, False)],
    ids=["thinks 4.5 ms a call", "gets a twenty-fifth of a core", "is paused"],
)
def test_a_bot_goes_on_that(cpu, answers, is_awaited):
    assert verdict(cpu, answers, is_awaited) is None


@pytest.mark.parametrize(
    ("cpu", "answers", "look", "words"),
    [
        (0.05, 0, 21, "endless"),
        (0.005, 0, 202, "endless"),
        (0.05, 5, 41, "endless"),
        (0, 0, 40, "waiting"),
    ],
)
def test_a_bot_is_stopped_by_its_cpu_however_long_that_takes(cpu, answers, look, words):
    when, why = verdict(cpu, answers)
    assert when == pytest.approx(look, abs=2) and words in why


def test_memory_has_a_limit():
    assert verdict(0.001, 1, memory=2**30) is None
    assert verdict(0.001, 1, memory=2**30 + 1) == (1, "It uses more than 1024 MiB of memory.")
