"""The parts of a page that any view of a match has: live, watched or replayed."""

from math import ceil

from netcode.game import TICK_RATE
from swars.client.match.controls import Bindings
from swars.client.match.series import Series
from swars.client.match.snapshot import MatchView, NetStatus
from swars.client.ui.page import Arena, Banner, Hint
from swars.client.ui.wording import MATCH_POINT, clock_time, spaced
from swars.scene import NEUTRAL, Body, Look, Point, Scene

GO_TICKS = TICK_RATE * 2 // 3
MATCH_POINT_TICKS = TICK_RATE * 3 // 2


def arena_of(
    match: MatchView,
    pointer: Point,
    held: frozenset[str] = frozenset(),
    net: NetStatus | None = None,
    running: bool = True,
) -> Arena:
    scene = match.scene(pointer, held)
    return Arena(
        match.header.match_id,
        scene,
        match.tick,
        match.ticked_at if running and match.tick > 0 else None,
        match.slot,
        match.header.names,
        match.score,
        net,
        match_point=len(match.score) > 1 and 0 < max(match.score) == (scene.goal or 0) - 1,
    )


def banner_of(match: MatchView, arena: Arena, series: Series | None = None) -> Banner | None:
    if match.tick < 0:
        tally = f"  ·  {series.in_words(arena.names).removesuffix('.')}" if series else ""
        return Banner(str(ceil(match.countdown)), _terms(match, arena) + tally, large=True)
    if match.tick < GO_TICKS:
        return Banner("GO", large=True)
    if arena.match_point and match.score_log:
        best = max(match.score)
        since = next(tick for tick, score in match.score_log if max(score) == best)
        if match.tick - since < MATCH_POINT_TICKS:
            leader = match.score.index(best) if min(match.score) < best else NEUTRAL
            return Banner(MATCH_POINT, side=leader)
    return None


def _terms(match: MatchView, arena: Arena) -> str:
    """What was agreed, which the player who did not choose it has yet to see."""
    goal, seconds = arena.scene.goal, arena.scene.seconds_left
    terms = [spaced(match.mode.name)]
    terms += [f"play to {goal}"] if goal else []
    terms += [f"time limit {clock_time(seconds * TICK_RATE)}"] if seconds else []
    return "  ·  ".join(terms)


def own_ship(scene: Scene, slot: int | None) -> Body | None:
    return next((b for b in scene.bodies if b.look is Look.SHIP and b.side == slot), None)


def control_hints(bindings: Bindings) -> tuple[Hint, ...]:
    return tuple(Hint(bindings.inputs(c), c.label, action=c.action) for c in bindings.controls)


def scoring_moments(match: MatchView) -> list[tuple[int, int]]:
    """The tick and the side of every rise in the score."""
    moments = []
    before = (0,) * len(match.score)
    for tick, score in match.score_log:
        moments += [(tick, side) for side in range(len(score)) if score[side] > before[side]]
        before = score
    return moments


def timeline_marks(match: MatchView) -> tuple[tuple[float, int], ...]:
    length = max(match.tick, 1)
    return tuple((min(tick / length, 1), side) for tick, side in scoring_moments(match))
