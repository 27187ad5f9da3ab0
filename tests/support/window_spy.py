"""Runs the real program, and writes what its window shows to shown.json after each frame.

It only looks. Tests use it to find where to click, and give all input through the X server.
Called as a prefix: python window_spy.py python -m swars ARGUMENT...
"""

import json
import runpy
import sys
from dataclasses import asdict
from pathlib import Path

from swars.client.screens.page import Button, Choice, Field, Row, Table, Text, Timeline
from swars.window.shell import GameWindow


def words(widget):
    match widget:
        case Text():
            return [widget.text]
        case Table():
            return [" | ".join(row) for row in (widget.columns, *widget.rows)]
        case Row():
            return [button.label for button in widget.buttons]
        case Button():
            return [f"{widget.label}: {widget.detail}"]
        case Choice():
            return [f"{widget.label}: {widget.value}"]
        case Field():
            return [f"{widget.label}: {widget.shown}", widget.error]
        case Timeline():
            return [widget.label]


def describe(page, targets):
    arena, banner = page.arena, page.banner
    bodies = arena.scene.bodies if arena else ()
    lines = [page.title, page.notice, *((banner.text, banner.detail) if banner else ())]
    lines += [line for widget in page.widgets for line in words(widget)]
    lines += [f"{hint.keys}: {hint.label}" for hint in page.hints]
    lines += [label.text for label in arena.scene.labels] if arena else []
    return {
        "layout": page.layout.name,
        "title": page.title,
        "text": "\n".join(lines),
        "focus": page.focus,
        "controls": {target.key: asdict(target.value) for target in targets},
        "tick": arena and arena.tick,
        "score": arena and arena.score,
        "names": arena and arena.names,
        "link": arena and arena.net and arena.net.link,
        "ships": {body.side: body.place for body in bodies if body.look == "ship"},
        "tallies": {t.name: t.values for t in arena.scene.tallies} if arena else {},
    }


def spying(present):
    def present_and_tell(window, page):
        present(window, page)
        shown = describe(page, window.targets)
        shown |= {"window": window._window, "size": window.get_framebuffer_size()}
        Path("shown.new").write_text(json.dumps(shown), encoding="utf-8")
        Path("shown.new").replace("shown.json")

    return present_and_tell


if __name__ == "__main__":
    GameWindow.present = spying(GameWindow.present)
    sys.argv = sys.argv[3:]
    runpy.run_module("swars", run_name="__main__")
