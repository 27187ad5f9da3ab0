"""Whole matches between bots, on no clock."""

from dataclasses import dataclass, replace

from netcode.game import TICK_RATE, Result
from swars.modes.mode import Setup, Skill
from swars.modes.registry import find_mode
from swars.scene import View

STALEMATE_TICKS = 10 * 60 * TICK_RATE


@dataclass(frozen=True)
class Played:
    """Seen from the first skill's side."""

    won: bool
    finished: bool
    seconds: float
    kills: tuple[int, int]
    shots: tuple[int, int]


def bot_match(first, second, seed, mode="classic", **options):
    """The first skill takes slot 0 on an even seed, and slot 1 on an odd one."""
    mode = find_mode(mode)
    rules = mode.rules(Setup())
    game = mode.open(replace(rules, options={**rules.options, **options}))
    side = seed % 2
    skills = (second, first) if side else (first, second)
    bots = [mode.new_bot(game, slot, Skill(skill), seed) for slot, skill in enumerate(skills)]
    state, ticks = game.start(seed), 0
    while not (outcome := game.outcome(state)) and ticks < STALEMATE_TICKS:
        state = game.step(state, [bot.act(state) for bot in bots])
        ticks += 1
    score, shots = game.score(state), _shots(mode.scene(game, state, View()))
    return Played(
        won=bool(outcome) and outcome.results[side] is Result.WIN,
        finished=bool(outcome) and outcome.reason == "score",
        seconds=ticks / TICK_RATE,
        kills=(score[side], score[1 - side]),
        shots=(shots[side], shots[1 - side]),
    )


def _shots(scene):
    return next([*map(int, tally.values)] for tally in scene.tallies if tally.name == "Shots")
