"""The head-up display: all that is said about a match round its field.

It is plain data, with every word and count worked out. A front end only lays it out and draws it.
"""

from dataclasses import dataclass

from netcode.game import TICK_RATE
from swars.client.match.snapshot import NetStatus, Quality
from swars.client.ui.page import Arena, Page
from swars.client.ui.wording import MATCH_POINT, clock_time
from swars.scene import NEUTRAL, Gauge

OWN_SHIP_LABEL = "YOU"
OWN_SHIP_LABEL_TICKS = TICK_RATE * 3 // 2
MOST_PIPS = 15
URGENT_SECONDS = 10
HINT_TICKS = 20 * TICK_RATE
SIGNAL_BARS = 3
_LIT_BARS = {Quality.GOOD: 3, Quality.FAIR: 2, Quality.POOR: 1}


@dataclass(frozen=True)
class Pips:
    """A row of small marks, of which the first are lit."""

    lit: int
    total: int


@dataclass(frozen=True)
class HudGauge:
    name: str
    side: int
    figures: str
    """Such as `40/100`: for when there are no pips, or no room for them."""
    pips: Pips | None


@dataclass(frozen=True)
class HudPlayer:
    side: int
    name: str
    score: str
    mine: bool
    progress: Pips | None
    """Toward the score that wins."""
    gauges: tuple[HudGauge, ...]
    rating: str = ""


@dataclass(frozen=True)
class HudClock:
    text: str
    urgent: bool


@dataclass(frozen=True)
class HudConnection:
    quality: Quality
    bars: Pips
    text: str
    short_text: str


@dataclass(frozen=True)
class Hud:
    """Empty text is not shown."""

    players: tuple[HudPlayer, ...]
    shared_gauges: tuple[HudGauge, ...]
    clock: HudClock | None
    goal: str
    """In words, for a front end that draws no `progress`."""
    match_point: str
    connection: HudConnection | None
    own_ship_label: str
    hints_as_card: bool
    """Whether the page's hints are shown large, as they are in the countdown."""
    hint_opacity: float
    """From 1 to 0. Hints that lie over the field fade once there has been time to learn them."""


def hud_of(page: Page) -> Hud | None:
    """None for a page with no match on it."""
    if (arena := page.arena) is None:
        return None
    goal, seconds = arena.scene.goal, arena.scene.seconds_left
    fading = min(max((HINT_TICKS - arena.tick) / TICK_RATE, 0.0), 1.0)
    return Hud(
        players=tuple(_player(arena, side) for side in range(len(arena.score))),
        shared_gauges=_gauges(arena, NEUTRAL),
        clock=None if seconds is None else _clock(seconds),
        goal=f"{'First to' if len(arena.score) > 1 else 'Goal'} {goal}" if goal else "",
        match_point=MATCH_POINT if arena.match_point else "",
        connection=_connection(arena.net) if arena.net else None,
        own_ship_label=OWN_SHIP_LABEL if arena.tick < OWN_SHIP_LABEL_TICKS else "",
        hints_as_card=arena.tick < 0 and bool(page.hints) and not page.widgets,
        hint_opacity=1.0 if page.widgets else fading,
    )


def _player(arena: Arena, side: int) -> HudPlayer:
    score, goal = arena.score[side], arena.scene.goal or 0
    progress = Pips(min(max(score, 0), goal), goal) if 1 < goal <= MOST_PIPS else None
    name, mine = arena.names[side], side == arena.slot
    rating = str(arena.ratings[side] or "") if side < len(arena.ratings) else ""
    return HudPlayer(side, name, str(score), mine, progress, _gauges(arena, side), rating)


def _gauges(arena: Arena, side: int) -> tuple[HudGauge, ...]:
    return tuple(_gauge(gauge) for gauge in arena.scene.gauges if gauge.side == side)


def _gauge(gauge: Gauge) -> HudGauge:
    countable = gauge.value <= gauge.most <= MOST_PIPS
    pips = Pips(max(gauge.value, 0), gauge.most) if countable else None
    return HudGauge(gauge.name, gauge.side, f"{gauge.value}/{gauge.most}", pips)


def _clock(seconds: int) -> HudClock:
    return HudClock(clock_time(seconds * TICK_RATE), urgent=seconds <= URGENT_SECONDS)


def _connection(net: NetStatus) -> HudConnection:
    return HudConnection(
        net.quality,
        Pips(_LIT_BARS[net.quality], SIGNAL_BARS),
        text=f"{net.link}  ·  {net.ping_ms} ms  ·  {net.quality.value}",
        short_text=f"{net.ping_ms} ms {net.link}",
    )
