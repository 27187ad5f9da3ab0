"""What surrounds the field: the score above it, and the keys below."""

from collections.abc import Sequence

from netcode.game import TICK_RATE
from swars.client.screens.arena import clock_time
from swars.client.screens.page import Arena, Hint
from swars.scene import Gauge
from swars.terminal import palette
from swars.terminal.grid import BOLD, Box, Grid, Span, Strip, cut, width_of
from swars.terminal.keys import SHIFT_STAND_IN
from swars.terminal.text import flowed, large

MOST_PIPS = 8
WINDOW_ONLY = "Mute", "Full screen"
TALL_SCREEN = 40


def score_rows(grid: Grid) -> int:
    return 3 if grid.height >= TALL_SCREEN else 1


def draw_score(grid: Grid, arena: Arena) -> None:
    rows = score_rows(grid)
    grid.fill(Box(0, 0, grid.width, rows), palette.FRAME)
    parts = []
    for side, score in enumerate(arena.score):
        parts += [(" - ", palette.DIM)] * side + [(str(score), palette.of_side(side) | BOLD)]
    lines = [
        [Span(large(text, grid.width)[row] if rows > 1 else text, ink) for text, ink in parts]
        for row in range(rows)
    ]
    for y, line in enumerate(lines):
        grid.centre(y, line)
    y, width = rows // 2, width_of(lines[0])
    left = (grid.width - width) // 2 - 2
    corners = _status(arena), _connection(arena)
    room = left - max(map(width_of, corners)) - 2
    grid.write(1, y, corners[0])
    grid.write(grid.width - 1 - width_of(corners[1]), y, corners[1])
    first = _player(arena, 0, room)
    grid.write(left - width_of(first), y, first[::-1])
    if len(arena.score) > 1:
        grid.write(left + width + 4, y, _player(arena, 1, room))
    else:
        grid.write(left + width + 4, y, _gauges(arena.scene.gauges, room))


def hint_strips(hints: Sequence[Hint], width: int) -> list[list[Span]]:
    """A terminal reports no lone Shift, so the hint names the key that stands in for it."""
    stand_in = SHIFT_STAND_IN.title()
    items = [
        (
            Span(hint.keys.replace("Shift", stand_in).replace(" / ", "/"), palette.ACCENT),
            Span(f" {hint.label}", palette.DIM),
        )
        for hint in hints
        if hint.label not in WINDOW_ONLY
    ]
    return flowed(items, width, 2)


def _player(arena: Arena, side: int, room: int) -> Strip:
    """From the score outward."""
    own = [gauge for gauge in arena.scene.gauges if gauge.side == side]
    spare = room - max(map(width_of, arena.names)) - 2
    gauges = _gauges(own, spare) if len(arena.score) > 1 else []
    name = cut(arena.names[side], max(room - width_of(gauges) - 2, 4))
    ink = palette.of_side(side) | BOLD * (side == arena.slot)
    gauges = gauges if side else gauges[::-1]  # The left side's strip is written backwards.
    return [Span(palette.emblem(side), ink), Span(" "), Span(name, ink), *gauges]


def _gauges(gauges: Sequence[Gauge], room: int) -> list[Span]:
    """With their names if there is room."""

    def spans(named: bool) -> list[Span]:
        strip = []
        for gauge in gauges:
            ink = palette.of_side(gauge.side, palette.ACCENT)
            strip += [Span(f" {gauge.name} " if named else " ", palette.DIM)]
            if gauge.most > MOST_PIPS:
                strip += [Span(f"{gauge.value}/{gauge.most}", ink)]
            else:
                strip += [Span("▮" * gauge.value, ink)]
                strip += [Span("▯" * (gauge.most - gauge.value), palette.EDGE)]
        return [*strip, Span(" ")] if strip else []

    return spans(width_of(spans(True)) <= room)


def _status(arena: Arena) -> Strip:
    scene = arena.scene
    shared = [gauge for gauge in scene.gauges if gauge.side < 0 and len(arena.score) > 1]
    strip = _gauges(shared, 16)[:-1]
    if scene.seconds_left is not None:
        strip.insert(0, Span(clock_time(scene.seconds_left * TICK_RATE), palette.TEXT))
    if arena.match_point:
        return [Span("MATCH POINT", palette.FLAME | BOLD)]
    if scene.goal and not strip:
        return [Span(f"{'First to' if len(arena.score) > 1 else 'Goal'} {scene.goal}", palette.DIM)]
    return strip


def _connection(arena: Arena) -> Strip:
    if not arena.net:
        return []
    return [Span(f"{arena.net.ping_ms} ms {arena.net.link}", palette.QUALITIES[arena.net.quality])]
