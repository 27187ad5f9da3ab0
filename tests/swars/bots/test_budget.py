"""A bot's clock counts its CPU. A look is a twentieth of a second."""

import pytest

from swars.bots.budget import Budget, Usage


def verdict(cpu_a_look, answers_a_look, is_awaited=True, is_asleep=False):
    """The look at which a bot that has loaded is stopped, and the reason."""
    budget = Budget()
    assert budget.check(Usage(3.0, 1, False, False)) is None
    for look in range(1, 5000):
        cpu, answers = 3 + look * cpu_a_look, 1 + int(look * answers_a_look)
        if problem := budget.check(Usage(cpu, answers, is_awaited, is_asleep)):
            return look, problem
    return None


@pytest.mark.parametrize(
    "usage",
    [(0.05, 11), (0.002, 0.5), (0, 0, False, True), (0.001, 20, True, True)],
    ids=["thinks 4.5 ms a call", "gets a 25th of a core", "is paused", "is quicker than the game"],
)
def test_a_bot_goes_on_that(usage):
    assert verdict(*usage) is None


@pytest.mark.parametrize(
    ("usage", "look", "words"),
    [
        ((0.05, 0), 21, "endless"),
        ((0.005, 0), 201, "endless"),
        ((0.05, 5), 41, "more than 5 ms a call"),
        ((0, 0), 50, "waiting"),
        ((0.00001, 0), 50, "waiting"),
        ((0.002, 0, True, True), 41, "waiting"),
        ((0.0015, 0.5, True, True), 99, "waiting"),
    ],
    ids=["loops", "loops on a busy computer", "is slow", "blocks", "stirs", "polls", "naps"],
)
def test_a_bot_is_stopped_that(usage, look, words):
    when, why = verdict(*usage)
    assert when == pytest.approx(look, abs=2) and words in why
