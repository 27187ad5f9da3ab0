"""The parts of a page that any view of a match has: live, watched or replayed."""

from math import ceil

from netcode.game import TICK_RATE
from swars.client.controls import Bindings
from swars.client.screens.page import Arena, Banner, Hint
from swars.client.screens.parts import spaced
from swars.client.snapshot import NetStatus, Stage
from swars.scene import NEUTRAL, Point

GO_TICKS = TICK_RATE * 2 // 3
MATCH_POINT_TICKS = TICK_RATE * 3 // 2


def arena_of(
    stage: Stage,
    pointer: Point,
    held: frozenset[str] = frozenset(),
    net: NetStatus | None = None,
    running: bool = True,
) -> Arena:
    scene = stage.scene(pointer, held)
    return Arena(
        stage.header.match_id,
        scene,
        stage.tick,
        stage.ticked_at if running and stage.tick > 0 else None,
        stage.slot,
        stage.header.names,
        stage.score,
        net,
        match_point=len(stage.score) > 1 and 0 < max(stage.score) == (scene.goal or 0) - 1,
    )


def banner_of(stage: Stage, arena: Arena) -> Banner | None:
    if stage.tick < 0:
        return Banner(str(ceil(stage.countdown)), _terms(stage, arena))
    if stage.tick < GO_TICKS:
        return Banner("GO")
    if arena.match_point and stage.score_log:
        best = max(stage.score)
        since = next(tick for tick, score in stage.score_log if max(score) == best)
        if stage.tick - since < MATCH_POINT_TICKS:
            leader = stage.score.index(best) if min(stage.score) < best else NEUTRAL
            return Banner("MATCH POINT", side=leader)
    return None


def _terms(stage: Stage, arena: Arena) -> str:
    """What was agreed, which the player who did not choose it has yet to see."""
    goal, seconds = arena.scene.goal, arena.scene.seconds_left
    terms = [spaced(stage.mode.name)]
    terms += [f"play to {goal}"] if goal else []
    terms += [f"time limit {clock_time(seconds * TICK_RATE)}"] if seconds else []
    return "  ·  ".join(terms)


def control_hints(bindings: Bindings) -> tuple[Hint, ...]:
    return tuple(Hint(bindings.spoken(control), control.label) for control in bindings.controls)


def scoring_moments(stage: Stage) -> list[tuple[int, int]]:
    """The tick and the side of every rise in the score."""
    moments = []
    before = (0,) * len(stage.score)
    for tick, score in stage.score_log:
        moments += [(tick, side) for side in range(len(score)) if score[side] > before[side]]
        before = score
    return moments


def timeline_marks(stage: Stage) -> tuple[tuple[float, int], ...]:
    length = max(stage.tick, 1)
    return tuple((min(tick / length, 1), side) for tick, side in scoring_moments(stage))


def clock_time(ticks: int) -> str:
    minutes, seconds = divmod(max(ticks, 0) // TICK_RATE, 60)
    return f"{minutes}:{seconds:02}"
