"""Draws what lies over the field: the head-up display, banners, notices and controls."""

from collections.abc import Sequence
from math import ceil, pi

from swars.client.match.snapshot import Quality
from swars.client.ui.hud import Hud, HudConnection, HudGauge, HudPlayer
from swars.client.ui.page import Banner, Hint
from swars.picture.brush import solid
from swars.picture.field import sprite_of
from swars.picture.palette import (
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
from swars.picture.text_styles import BODY, CAPTION, LABEL, SMALL, TextStyle
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, NEUTRAL, Look
from swars.window.lettering import shortened, width_of, wrapped
from swars.window.painter import CENTRE, LEFT, RIGHT, Painter
from swars.window.shapes import Box, key_cap, plate

MIDDLE = FIELD_WIDTH / 2
_SCORE_LINE = FIELD_HEIGHT - 36
_SCORE = TextStyle(34, display=True, glow=True)
_GAUGE_ROOM = 200
_QUALITIES = {Quality.GOOD: GREEN, Quality.FAIR: YELLOW, Quality.POOR: ALARM}


def draw_hud(painter: Painter, hud: Hud) -> None:
    alone = len(hud.players) == 1
    for player in hud.players:
        _player(painter, player, alone, gap=48 if hud.clock else 30)
    if hud.clock:
        place = (MIDDLE + 150 if alone else MIDDLE), _SCORE_LINE
        painter.text(hud.clock.text, place, LABEL, solid(ALARM if hud.clock.urgent else TEXT))
    elif not alone:
        painter.line(
            [(MIDDLE - 6, _SCORE_LINE - 17), (MIDDLE + 6, _SCORE_LINE + 17)], 2, solid(STEEL)
        )
    painter.text(hud.match_point, (MIDDLE, _SCORE_LINE - 36), CAPTION, solid(WHITE))
    # Each player's at their own corner; what is shared, under the first player's.
    corners = (LEFT, hud.shared_gauges), (RIGHT, ())
    for player, (align, shared) in zip(hud.players, corners, strict=False):
        for line, gauge in enumerate((*player.gauges, *shared)):
            _gauge(painter, gauge, FIELD_HEIGHT - 24 - 21 * line, align)
    if hud.connection:
        _connection(painter, hud.connection)


def draw_banner(painter: Painter, banner: Banner, age: float) -> None:
    """`age` is the seconds since it appeared."""
    style = TextStyle(84 if banner.large else 42, display=True, glow=True)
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


def _player(painter: Painter, player: HudPlayer, alone: bool, gap: float) -> None:
    """From `gap` off the middle outwards: the score, the ship, and the name above its progress."""
    way, align = (1, LEFT) if player.side else (-1, RIGHT)
    colour, progress = of_side(player.side), player.progress
    digits = width_of("0" * max(len(player.score), 2), _SCORE)
    x = MIDDLE + (digits / 2 if alone else way * gap)
    painter.text(player.score, (x, _SCORE_LINE), _SCORE, solid(mix(colour, WHITE, 0.12)), align)
    x += way * (digits + 34)
    # Small and framed, so that nobody takes it for a ship in play.
    plate(painter, Box(x - 17, _SCORE_LINE - 17, 34, 34), solid(colour, 0.1), solid(colour, 0.6))
    painter.sprite(sprite_of(Look.SHIP, player.side), (x, _SCORE_LINE), (34, 34), pi / 2)
    x += way * 30
    rating = width_of(player.rating, SMALL) + 10 if player.rating else 0
    name = shortened(player.name, LABEL, MIDDLE - abs(x - MIDDLE) - _GAUGE_ROOM - rating)
    tint, y = solid(WHITE if player.mine else DIM), _SCORE_LINE + (9 if progress else 0)
    painter.text(name, (x, y), LABEL, tint, align)
    painter.text(player.rating, (x + way * (width_of(name, LABEL) + 10), y), SMALL, tint, align)
    if progress:
        for pip in range(progress.total):
            left, y = x + way * (pip * 15 + 5.5) - 5.5, _SCORE_LINE - 15
            tint = solid(colour) if pip < progress.lit else solid(STEEL, 0.55)
            painter.line([(left, y + 2), (left + 11, y + 2)], 5, tint)


def _gauge(painter: Painter, gauge: HudGauge, y: float, align: float) -> None:
    way, x = (1, 22.0) if align == LEFT else (-1, FIELD_WIDTH - 22.0)
    painter.text(gauge.name, (x, y), CAPTION, solid(DIM), align)
    x += way * (max(width_of(gauge.name, CAPTION), 58) + 14)
    colour = of_side(gauge.side)
    if gauge.pips is None:
        painter.text(gauge.figures, (x, y), CAPTION, solid(colour), align)
        return
    for pip in range(gauge.pips.total):
        tint = solid(colour) if pip < gauge.pips.lit else solid(STEEL, 0.55)
        painter.line([(x + way * pip * 10, y - 7), (x + way * pip * 10, y + 7)], 5.5, tint)


def _connection(painter: Painter, connection: HudConnection) -> None:
    bars, colour = connection.bars, _QUALITIES[connection.quality]
    right, y = FIELD_WIDTH - 22, 50
    for bar in range(bars.total):
        x, tint = right - 14 + bar * 7, solid(colour if bar < bars.lit else STEEL)
        painter.line([(x, y - 6), (x, y - 1 + bar * 4)], 4, tint)
    painter.text(connection.text, (right - 26, y), SMALL, solid(DIM), RIGHT)
