"""Whole matches between bots, on no clock."""

from dataclasses import dataclass, replace

from netcode.game import TICK_RATE, Result
from swars.modes.mode import Setup, Skill
from swars.modes.registry import find_mode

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
    state = game.start(seed)
    while not (outcome := game.outcome(state)) and state.tick < STALEMATE_TICKS:
        state = game.step(state, [bot.act(state) for bot in bots])
    score, shots = game.score(state), [ship.gun.shots for ship in state.ships]
    return Played(
        won=bool(outcome) and outcome.results[side] is Result.WIN,
        finished=bool(outcome) and outcome.reason == "score",
        seconds=state.tick / TICK_RATE,
        kills=(score[side], score[1 - side]),
        shots=(shots[side], shots[1 - side]),
    )
