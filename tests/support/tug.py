"""A game as a stranger to SWARS would write it, with the library's public names alone."""

from typing import NamedTuple

import netcode

PULL = netcode.Command("pull")


class Rope(NamedTuple):
    tick: int = 0
    pulls: tuple[int, int] = (0, 0)


class Tug:
    players = 2

    def __init__(self, goal=20):
        self.goal = goal

    def start(self, seed):
        return Rope()

    def validate(self, command):
        return command == PULL

    def step(self, state, commands):
        pulls = tuple(had + len(given) for had, given in zip(state.pulls, commands, strict=True))
        return Rope(state.tick + 1, pulls)

    def digest(self, state):
        return repr(tuple(state)).encode()

    def score(self, state):
        return state.pulls

    def outcome(self, state):
        if max(state.pulls) >= self.goal:
            return netcode.Outcome.highest_wins(state.pulls, "score")
        return None
