"""Lays a page out, and draws it."""

from collections.abc import Sequence
from dataclasses import replace
from math import sin

from swars.client.ui.hud import Hud, hud_of
from swars.client.ui.page import Banner, Page, PageLayout, Tone
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Event, Look, Point
from swars.window.backdrop import Backdrop
from swars.window.field import WindowFieldView
from swars.window.hud import MIDDLE, draw_banner, draw_controls, draw_hud, draw_notice
from swars.window.lettering import HEADING, LABEL, shortened
from swars.window.menu_scenery import menu_scenery
from swars.window.painter import LEFT, Painter, light, solid
from swars.window.palette import CYAN, DIM, GREEN, INK, STEEL, WHITE, mix
from swars.window.shapes import Box, hint_lines, plate
from swars.window.widgets import TONES, Target, Widgets, total_height

_PANEL_WIDTH = 700
_PANEL_MARGIN = 34
_PANEL_HEAD = 92


class WindowPageView:
    def __init__(self, painter: Painter) -> None:
        self.targets: list[Target] = []
        """The controls of the page last drawn."""
        self._painter = painter
        self._backdrop = Backdrop()
        self._field = WindowFieldView(painter)
        self._time = 0.0
        self._camera: Point = (MIDDLE, FIELD_HEIGHT / 2)
        self._banner: tuple[Banner | None, float] = None, 0.0
        self._panel_top: tuple[str | None, float] = None, 0.0

    def draw(
        self, page: Page, events: Sequence[Event], now: float, seconds: float, reduced_motion: bool
    ) -> None:
        """`events` are the new ones; `seconds` have passed since the last frame."""
        painter, hud = self._painter, hud_of(page)
        self._time += 0 if reduced_motion else seconds
        self._scenery(page, hud, events, now, seconds, reduced_motion)
        painter.flush()
        widgets = Widgets(painter, page.focus, caret=self._time % 1 < 0.65 or reduced_motion)
        match page.layout:
            case PageLayout.BOOT:
                self._boot(page)
            case PageLayout.TITLE:
                self._title(page, widgets)
            case PageLayout.PANEL:
                self._panel(page, widgets)
            case PageLayout.PLAY:
                self._play(page, hud, widgets, now)
        self.targets = widgets.targets
        if page.layout is not PageLayout.PLAY:
            hint_lines(painter, page.hints, (MIDDLE, 20), FIELD_WIDTH - 40)
        if page.notice:
            painter.flush()
            draw_notice(painter, page.notice, FIELD_HEIGHT - (84 if page.arena else 8))
        painter.flush()

    def _scenery(
        self,
        page: Page,
        hud: Hud | None,
        events: Sequence[Event],
        now: float,
        seconds: float,
        reduced_motion: bool,
    ) -> None:
        arena = page.arena
        for body in arena.scene.bodies if arena and not reduced_motion else ():
            if arena and body.look is Look.SHIP and body.side == (arena.slot or 0):
                (x, y), share = self._camera, min(seconds * 3, 1)
                self._camera = x + (body.place[0] - x) * share, y + (body.place[1] - y) * share
        self._backdrop.draw(self._painter, self._time, self._camera)
        if arena and hud:
            self._field.draw(arena, events, now, seconds, reduced_motion, hud.own_ship_label)
            if page.layout is PageLayout.PLAY and arena.tick >= 0:
                self._field.draw_labels(arena.scene.labels)
            draw_hud(self._painter, hud)
        elif page.layout is not PageLayout.BOOT:
            self._field.draw(
                replace(menu_scenery(self._time), ticked_at=now), (), now, seconds, reduced_motion
            )

    def _boot(self, page: Page) -> None:
        self._painter.text(page.title, (340, 540), HEADING, solid(GREEN), LEFT)
        for number, line in enumerate(page.boot_lines):
            y = 470 - 38 * number
            self._painter.text(line.name, (340, y), LABEL, solid(mix(GREEN, DIM, 0.5)), LEFT)
            self._painter.text(line.state, (640, y), LABEL, solid(TONES[line.tone]), LEFT)

    def _title(self, page: Page, widgets: Widgets) -> None:
        self._painter.sprite("logo", (MIDDLE, 572), (720, 198))
        self._painter.text(page.title, (MIDDLE, 466), LABEL, solid(CYAN))
        height = total_height(page.widgets, 380)
        widgets.column(page.widgets, MIDDLE - 190, 245 + height / 2, 380)

    def _panel(self, page: Page, widgets: Widgets) -> None:
        painter, width = self._painter, _PANEL_WIDTH
        # A page with much to say gets wider, not taller than the screen.
        while total_height(page.widgets, width) > 530 and width < FIELD_WIDTH - 160:
            width += 100
        height = total_height(page.widgets, width) + _PANEL_HEAD + _PANEL_MARGIN - 6
        # The top stays put as rows come and go, or a control would slide from under the mouse.
        if page.key != self._panel_top[0]:
            self._panel_top = page.key, (FIELD_HEIGHT + height) / 2 + (-10 if page.arena else 30)
        bottom = max(min(self._panel_top[1], FIELD_HEIGHT - 8) - height, 42)
        box = Box(MIDDLE - width / 2 - _PANEL_MARGIN, bottom, width + 2 * _PANEL_MARGIN, height)
        colour = CYAN if page.tone is Tone.PLAIN else TONES[page.tone]
        plate(painter, box, solid(INK, 0.9), solid(STEEL), cut=22)
        for x, y, way in ((box.left, box.top, 1), (box.right, box.bottom, -1)):
            corner = [(0, -64), (0, -22), (22, 0), (120, 0)]
            painter.line([(x + a * way, y + b * way) for a, b in corner], 3, solid(colour))
        title = shortened(page.title, HEADING, width)
        painter.text(title, (MIDDLE, box.top - 42), HEADING, solid(mix(colour, WHITE, 0.35)))
        rule = box.top - 74
        painter.sprite("glow", (MIDDLE, rule), (width, 4), 0, light(colour, 0.8))
        if page.busy:
            scanner = MIDDLE + sin(self._time * 2.2) * width * 0.3
            painter.sprite("glow", (scanner, rule), (150, 14), 0, light(colour, 1.8))
        widgets.column(page.widgets, MIDDLE - width / 2, box.top - _PANEL_HEAD, width)

    def _play(self, page: Page, hud: Hud | None, widgets: Widgets, now: float) -> None:
        if page.banner != self._banner[0]:
            self._banner = page.banner, now
        if page.banner:
            draw_banner(self._painter, page.banner, now - self._banner[1])
        if page.widgets:
            widgets.column(page.widgets, 140, 42 + total_height(page.widgets, 1000), 1000)
        if hud and hud.hints_as_card:
            draw_controls(self._painter, page.hints)
        elif opacity := hud.hint_opacity if hud else 1:
            hint_lines(self._painter, page.hints, (MIDDLE, 18), FIELD_WIDTH - 40, opacity)
