"""A stub game, which tests netcode without SWARS."""

from typing import NamedTuple

from netcode.game import Command, Outcome, Rules, RulesError
from netcode.header import Header
from netcode.wire.packing import pack

POINT = Command("point")
BLOCK = Command("block")
BLOCK_TICKS = 10


def stir(number):
    return Command("stir", (number,))


class Count(NamedTuple):
    tick: int
    mixture: int
    points: tuple[int, int] = (0, 0)
    blocked_until: tuple[int, int] = (0, 0)


class Counting:
    """`point` scores unless the other side has lately blocked. Every command stirs the state,
    so one that is lost, doubled, late or out of order changes the hash."""

    players = 2

    def __init__(self, rules):
        if rules.mode != "counting":
            raise RulesError(f"The mode {rules.mode} is not installed.")
        self._goal, self._ticks = rules.options["goal"], rules.options["ticks"]

    def start(self, seed):
        return Count(0, seed % 1000)

    def validate(self, command):
        return command in (POINT, BLOCK) or (
            command.kind == "stir" and len(command.args) == 1 and 0 <= command.args[0] < 2**40
        )

    def step(self, state, commands):
        tick, mixture = state.tick + 1, state.mixture
        points, blocked_until = list(state.points), list(state.blocked_until)
        for slot in (0, 1):
            if BLOCK in commands[slot]:
                blocked_until[1 - slot] = tick + BLOCK_TICKS
        for slot in (0, 1):
            for command in commands[slot]:
                mixture = (mixture * 31 + tick * (slot + 2) + sum(command.args)) % (2**61 - 1)
                points[slot] += command == POINT and tick > blocked_until[slot]
        return Count(tick, mixture, tuple(points), tuple(blocked_until))

    def digest(self, state):
        return pack(state)

    def score(self, state):
        return state.points

    def outcome(self, state):
        if max(state.points) >= self._goal:
            return Outcome.highest_wins(state.points, "score")
        return Outcome.highest_wins(state.points, "time") if state.tick >= self._ticks else None


def counting_rules(goal=10**6, ticks=10**6, **more):
    return Rules("counting", 1, 2, {"goal": goal, "ticks": ticks, **more})


def counting_header(signers=(), **options):
    keys = tuple(signer.public_key for signer in signers)
    return Header(bytes(16), counting_rules(**options), 7, ("Red", "Yellow"), 0, keys)
