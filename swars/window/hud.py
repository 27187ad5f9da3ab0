"""What is written over the field: the score, the connection, banners, notices and controls."""

from collections.abc import Sequence
from math import ceil, pi

from netcode.game import TICK_RATE
from swars.client.screens.arena import clock_time
from swars.client.screens.page import Arena, Banner, Hint
from swars.client.snapshot import NetStatus, Quality
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, NEUTRAL, Gauge, Look
from swars.window.field import sprite_of
from swars.window.lettering import BODY, CAPTION, LABEL, SMALL, Type, shortened, width_of, wrapped
from swars.window.painter import CENTRE, LEFT, RIGHT, Painter, solid
from swars.window.palette import (
    ALARM,
    CYAN,
    DIM,
    GREEN,
    INK,
    STEEL,
    TEXT,
    WHITE,
    YELLOW,
    mix,
    of_side,
)
from swars.window.shapes import Box, key_cap, plate

MIDDLE = FIELD_WIDTH / 2
_SCORE_LINE = FIELD_HEIGHT - 36
_SCORE = Type(34, display=True, glow=True)
_MOST_PIPS = 15
_GAUGE_ROOM = 200
_BARS = {Quality.GOOD: (3, GREEN), Quality.FAIR: (2, YELLOW), Quality.POOR: (1, ALARM)}


def draw_score(painter: Painter, arena: Arena) -> None:
    scene, alone = arena.scene, len(arena.score) == 1
    for side in range(len(arena.score)):
        _player(painter, arena, side, alone)
    if scene.seconds_left is not None:
        tint = solid(ALARM if scene.seconds_left <= 10 else TEXT)
        place = (MIDDLE + 150 if alone else MIDDLE), _SCORE_LINE
        painter.text(clock_time(scene.seconds_left * TICK_RATE), place, LABEL, tint)
    elif not alone:
        painter.line(
            [(MIDDLE - 6, _SCORE_LINE - 17), (MIDDLE + 6, _SCORE_LINE + 17)], 2, solid(STEEL)
        )
    if arena.match_point:
        painter.text("MATCH POINT", (MIDDLE, _SCORE_LINE - 36), CAPTION, solid(WHITE))
    # Each player's at their own corner; what is shared, under the first player's.
    for align, sides in ((LEFT, (0, NEUTRAL)), (RIGHT, (1,))):
        for line, gauge in enumerate(g for side in sides for g in scene.gauges if g.side == side):
            _gauge(painter, gauge, FIELD_HEIGHT - 24 - 21 * line, align)
    if arena.net:
        _connection(painter, arena.net)


def draw_banner(painter: Painter, banner: Banner, age: float) -> None:
    """`age` is the seconds since its words changed."""
    style = Type(84 if len(banner.text) <= 2 else 42, display=True, glow=True)
    colour = WHITE if banner.side == NEUTRAL else of_side(banner.side)
    text = shortened(banner.text, style, FIELD_WIDTH - 80)
    lines = wrapped(banner.detail, BODY, 820)
    if banner.detail:
        # Play stands still under such a banner, so a shade hides nothing that matters.
        top, bottom = 492 + style.height / 2, 444 - style.height / 2 - 24 * len(lines)
        dark, clear = solid(INK, 0.85), solid(INK, 0)
        for edge in (MIDDLE - 520, MIDDLE + 520):
            corners = (MIDDLE, bottom), (edge, bottom), (edge, top), (MIDDLE, top)
            painter.fill(corners, [dark, clear, clear, dark])
    painter.text(text, (MIDDLE, 470), style, solid(colour, min(0.6 + age * 4, 1)))
    for number, line in enumerate(lines):
        painter.text(line, (MIDDLE, 440 - style.height / 2 - 24 * number), BODY, solid(TEXT))


def draw_notice(painter: Painter, notice: str, top: float) -> None:
    lines = wrapped(notice, SMALL, 1100)
    width, height = max(width_of(line, SMALL) for line in lines) + 32, 10 + 20 * len(lines)
    box = Box(MIDDLE - width / 2, top - height, width, height)
    plate(painter, box, solid(INK, 0.92), solid(CYAN, 0.7), cut=6)
    for number, line in enumerate(lines):
        painter.text(line, (MIDDLE, top - 15 - 20 * number), SMALL, solid(TEXT), CENTRE)


def draw_controls(painter: Painter, hints: Sequence[Hint]) -> None:
    """A card for the countdown, in one column or two."""
    rows = len(hints) if len(hints) <= 7 else ceil(len(hints) / 2)
    keys = max(width_of(hint.keys, SMALL) for hint in hints) + 16
    column = keys + max(width_of(hint.label, BODY) for hint in hints) + 50
    width, height = column * ceil(len(hints) / rows) + 24, rows * 30 + 24
    box = Box(MIDDLE - width / 2, 290 - height, width, height)
    plate(painter, box, solid(INK, 0.78), solid(STEEL), cut=14)
    for number, hint in enumerate(hints):
        x = box.left + 30 + keys + column * (number // rows)
        y = box.top - 27 - 30 * (number % rows)
        key_cap(painter, hint.keys, (x, y), RIGHT)
        painter.text(hint.label, (x + 14, y), BODY, solid(TEXT), LEFT)


def _player(painter: Painter, arena: Arena, side: int, alone: bool) -> None:
    """From the middle outwards: the score, the ship, and the name above its progress."""
    way, align = (1, LEFT) if side else (-1, RIGHT)
    colour, score, goal = of_side(side), str(arena.score[side]), arena.scene.goal or 0
    digits = width_of("0" * max(len(score), 2), _SCORE)
    inner = 30 if arena.scene.seconds_left is None else 48
    x = MIDDLE + (digits / 2 if alone else way * inner)
    painter.text(score, (x, _SCORE_LINE), _SCORE, solid(mix(colour, WHITE, 0.12)), align)
    x += way * (digits + 34)
    # Small and framed, so that nobody takes it for a ship in play.
    plate(painter, Box(x - 17, _SCORE_LINE - 17, 34, 34), solid(colour, 0.1), solid(colour, 0.6))
    painter.sprite(sprite_of(Look.SHIP, side), (x, _SCORE_LINE), (34, 34), pi / 2)
    x += way * 30
    pips = 1 < goal <= _MOST_PIPS
    name = shortened(arena.names[side], LABEL, MIDDLE - abs(x - MIDDLE) - _GAUGE_ROOM)
    tint = solid(WHITE if side == arena.slot else DIM)
    painter.text(name, (x, _SCORE_LINE + (9 if pips else 0)), LABEL, tint, align)
    for pip in range(goal if pips else 0):
        left, y = x + way * (pip * 15 + 5.5) - 5.5, _SCORE_LINE - 15
        tint = solid(colour) if pip < arena.score[side] else solid(STEEL, 0.55)
        painter.line([(left, y + 2), (left + 11, y + 2)], 5, tint)


def _gauge(painter: Painter, gauge: Gauge, y: float, align: float) -> None:
    way, x = (1, 22.0) if align == LEFT else (-1, FIELD_WIDTH - 22.0)
    painter.text(gauge.name, (x, y), CAPTION, solid(DIM), align)
    x += way * (max(width_of(gauge.name, CAPTION), 58) + 14)
    colour = of_side(gauge.side)
    if gauge.most > _MOST_PIPS or gauge.value > gauge.most:
        painter.text(f"{gauge.value}/{gauge.most}", (x, y), CAPTION, solid(colour), align)
        return
    for pip in range(gauge.most):
        tint = solid(colour) if pip < gauge.value else solid(STEEL, 0.55)
        painter.line([(x + way * pip * 10, y - 7), (x + way * pip * 10, y + 7)], 5.5, tint)


def _connection(painter: Painter, net: NetStatus) -> None:
    bars, colour = _BARS[net.quality]
    right, y = FIELD_WIDTH - 22, 50
    for bar in range(3):
        x, tint = right - 14 + bar * 7, solid(colour if bar < bars else STEEL)
        painter.line([(x, y - 6), (x, y - 1 + bar * 4)], 4, tint)
    words = f"{net.link}  ·  {net.ping_ms} ms  ·  {net.quality.value}"
    painter.text(words, (right - 26, y), SMALL, solid(DIM), RIGHT)
