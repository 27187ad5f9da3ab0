"""The computer's duellist."""

from collections.abc import Sequence
from random import Random

from netcode.game import Command
from swars.modes.classic.controls import click
from swars.modes.classic.rules import Duel, DuelState
from swars.modes.classic.ship import POSITION, TORPEDO
from swars.modes.fixed import UNIT
from swars.modes.mode import Skill


class DuelBot:
    def __init__(self, duel: Duel, slot: int, skill: Skill, seed: int) -> None:
        self._slot = slot
        self._random = Random(seed * 2 + slot)

    def act(self, state: DuelState) -> Sequence[Command]:
        x, y = state.ships[1 - self._slot].place
        if self._random.random() < 0.05:
            return [click(TORPEDO, x // UNIT, y // UNIT)]
        if self._random.random() < 0.01:
            return [click(POSITION, self._random.randrange(1280), self._random.randrange(720))]
        return []
