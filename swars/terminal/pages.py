"""Lays a page out on a grid of any size."""

from collections.abc import Sequence
from itertools import pairwise

from swars.client.ui.hud import hud_of
from swars.client.ui.page import Arena, Banner, Field, Page, PageLayout, Selector, Text, Tone
from swars.terminal import palette
from swars.terminal.dots import Dots, Viewport
from swars.terminal.field import TerminalFieldView
from swars.terminal.grid import BOLD, CellBox, Grid, Strip, StyledText, cut, width_of
from swars.terminal.hud import TALL_SCREEN, draw_hud, hint_strips, score_rows
from swars.terminal.logo import logo
from swars.terminal.stars import draw_stars
from swars.terminal.text import large, wrapped
from swars.terminal.widgets import Form

LEAST_WIDTH, LEAST_HEIGHT = 40, 12
WIDEST_FORM = 72
NARROWEST_PANEL = 44
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class TerminalPageView:
    def __init__(self) -> None:
        self.viewport = Viewport(CellBox(0, 0, 1, 1))
        """Where the field was last drawn."""
        self._field = TerminalFieldView()
        self._scroll = 0
        self._panel = "", CellBox(0, 0, 0), 0
        self._hint_rows = 1
        self._match: tuple[bytes, int] | None = None

    def paint(
        self, page: Page, width: int, height: int, now: float, reduced_motion: bool = False
    ) -> Grid:
        grid = Grid(width, height)
        if width < LEAST_WIDTH or height < LEAST_HEIGHT:
            plea = f"Make the terminal at least {LEAST_WIDTH} x {LEAST_HEIGHT}."
            for y, line in enumerate(wrapped(plea, width)):
                grid.write(0, y, [StyledText(line)])
            return grid
        hints = hint_strips(page.hints, width - 1)
        floor = height - len(hints)
        foot = _strips(page, min(width - 4, 100), 0) if page.layout is PageLayout.PLAY else []
        top = 0
        if page.arena and (hud := hud_of(page)) and page.layout is not PageLayout.TITLE:
            top = score_rows(grid)
            self._draw_arena(grid, page.arena, len(hints), now, reduced_motion)
            draw_hud(grid, hud)
        else:
            space = Dots(Viewport(CellBox(0, 0, width, height)))
            draw_stars(
                space, 0 if reduced_motion else now, 0 if page.layout is PageLayout.BOOT else 3
            )
            space.print_on(grid)

        notice = [
            [StyledText(f" {line} ", palette.WHITE, palette.WELL)] for line in _notice(page, width)
        ]
        room = CellBox(0, top, width, floor - top - len(notice))
        match page.layout:
            case PageLayout.BOOT:
                _draw_boot(grid, page)
            case PageLayout.TITLE:
                self._draw_title(grid, page, room)
            case PageLayout.PANEL:
                self._draw_panel(
                    grid, page, room, SPINNER[0 if reduced_motion else int(now * 10) % 10]
                )
        if page.banner:
            _draw_banner(grid, page.banner, room)
        grid.fill(CellBox(0, floor - len(foot), width, len(foot) + len(hints)), palette.FRAME)
        below = [*notice, *foot, *hints]
        for y, strip in enumerate(below, height - len(below)):
            grid.centre(y, strip)
        return grid

    def _draw_arena(
        self, grid: Grid, arena: Arena, hints: int, now: float, reduced_motion: bool
    ) -> None:
        # Room for hints is not given back within a match, or the field would jump.
        if self._match != (arena.match_id, grid.width):
            self._match, self._hint_rows = (arena.match_id, grid.width), 1
        self._hint_rows = max(self._hint_rows, hints)
        top = score_rows(grid)
        room = CellBox(0, top, grid.width, max(grid.height - top - self._hint_rows, 1))
        self.viewport = Viewport.within(room)
        grid.fill(CellBox(0, 0, grid.width, grid.height), palette.FRAME)
        self._field.draw(grid, self.viewport, arena, now, reduced_motion)
        _draw_walls(grid, self.viewport.box)

    def _draw_title(self, grid: Grid, page: Page, room: CellBox) -> None:
        width = min(room.width - 4, WIDEST_FORM)
        body = _strips(page, width, room.height - 14)
        name = logo(room.width, room.height - len(body) - 4)
        name = name or [[StyledText("S W A R S", palette.YELLOW | BOLD)]]
        name += [[]] * (len(name) > 1) + [[StyledText(cut(page.title, width), palette.DIM)]]
        strips = [*name, [], *self._scrolled(page, body, room.height - len(name) - 1)]
        for y, strip in enumerate(strips, room.y + (room.height - len(strips)) // 2):
            grid.centre(y, strip)

    def _draw_panel(self, grid: Grid, page: Page, room: CellBox, spinner: str) -> None:
        width = min(room.width - 6, WIDEST_FORM)
        ink = palette.ACCENT if page.tone is Tone.PLAIN else palette.TONES[page.tone]
        heading: list[Strip] = [[StyledText(line, ink)] for line in large(page.title, width)]
        if len(_strips(page, width, 0)) + len(heading) + 4 > room.height:
            heading = []
        heading += [[]] * bool(heading)
        space = room.height - 2 - len(heading)
        strips = [*heading, *self._scrolled(page, _strips(page, width, space - 2), space)]
        for place in (0, len(strips) + 1):
            if len(strips) + 2 < room.height:
                strips.insert(place, [])
        inner = min(max(NARROWEST_PANEL, *map(width_of, strips), width_of(page.title) + 4), width)
        x, y = (grid.width - inner - 6) // 2, room.y + (room.height - len(strips) - 2) // 2
        # A panel that changes its height keeps its top, so a control stays under the mouse.
        if self._panel[:2] == (page.key, room):
            y = min(self._panel[2], room.y + room.height - len(strips) - 2)
        self._panel = page.key, room, y
        grid.fill(CellBox(x, y, inner + 6, len(strips) + 2), palette.PANEL)
        rule = "─" * (inner + 4)
        sides = [f"╭{rule}╮", *[f"│{' ' * len(rule)}│"] * len(strips), f"╰{rule}╯"]
        for row, side in enumerate(sides, y):
            grid.write(x, row, [StyledText(side, palette.EDGE)])
        if page.title and not heading:
            grid.centre(y, [StyledText(f" {cut(page.title, inner)} ", ink | BOLD)])
        if page.busy:
            grid.centre(y + len(strips) + 1, [StyledText(f" {spinner} ", palette.ACCENT)])
        for row, strip in enumerate(strips, y + 1):
            grid.centre(row, strip)

    def _scrolled(self, page: Page, strips: list[Strip], height: int) -> list[Strip]:
        """The part that fits, kept round the focus."""
        if len(strips) <= height:
            return strips
        height = max(height, 3)
        focused = [y for y, strip in enumerate(strips) if any(s.key == page.focus for s in strip)]
        line = focused[0] if focused and page.focus else 0
        first = min(max(self._scroll, line + 2 - height), line - 1, len(strips) - height)
        self._scroll = first = max(first, 0)
        shown = strips[first : first + height]
        if first:
            shown[0] = [StyledText("▴", palette.DIM)]
        if first + height < len(strips):
            shown[-1] = [StyledText("▾", palette.DIM)]
        return shown


def _strips(page: Page, width: int, height: int) -> list[Strip]:
    """The widgets, with as many blank lines between them as `height` allows."""
    form = Form(page, width)
    blocks = [form.strips(widget) for widget in page.widgets]
    kinds = [Selector if isinstance(widget, Field) else type(widget) for widget in page.widgets]
    spare = height - sum(map(len, blocks))
    between_kinds = [before is not after for before, after in pairwise(kinds)]
    gaps = between_kinds if sum(between_kinds) <= spare else [False] * len(between_kinds)
    if len(gaps) <= spare and height >= TALL_SCREEN // 2:
        gaps = [gap or kind is not Text for gap, kind in zip(gaps, kinds, strict=False)]
    strips: list[Strip] = []
    for block, gap in zip(blocks, (False, *gaps), strict=False):
        strips += [[]] * gap + block
    return strips


def _notice(page: Page, width: int) -> Sequence[str]:
    return wrapped(page.notice, width - 4)[:4] if page.notice else []


def _draw_walls(grid: Grid, field: CellBox) -> None:
    grid.repeat(field._replace(x=field.x - 1, width=1), "▕", palette.EDGE)
    grid.repeat(field._replace(x=field.x + field.width, width=1), "▏", palette.EDGE)


def _draw_boot(grid: Grid, page: Page) -> None:
    lines = [
        StyledText(f"{line.name}: {line.state}", palette.TONES[line.tone])
        for line in page.boot_lines
    ]
    heading = StyledText(page.title, palette.ACCENT | BOLD), StyledText("")
    for y, line in enumerate((*heading, *lines, StyledText("█", palette.GOOD)), 2):
        grid.write(4, y, [line])


def _draw_banner(grid: Grid, banner: Banner, room: CellBox) -> None:
    ink = palette.of_side(banner.side, palette.WHITE)
    scale = 2 if grid.height >= TALL_SCREEN else 1
    rows = large(banner.text, room.width - 4, scale) or [cut(banner.text, room.width)]
    strips: list[Strip] = [[StyledText(row, ink | BOLD)] for row in rows]
    if banner.detail:
        strips += [[StyledText(line)] for line in wrapped(banner.detail, room.width - 10)]
    for y, strip in enumerate(strips, room.y + room.height // 6):
        grid.centre(y, strip)
