"""Two people at two real windows."""

import secrets
from math import dist

import pytest

pytestmark = pytest.mark.e2e

LEFT, RIGHT = 1, 3


@pytest.fixture
def pair(swars, display):
    def start(*options):
        shared = "--bind", "127.0.0.1", "--room", secrets.token_hex(6), "--report", "report.json"
        second = display.open(swars, "--player", 2, "--name", "Grace", *shared)
        second.place(960, 0, 960, 540)
        second.shows("Waiting for player 1")
        second.keep("waiting")
        first = display.open(swars, "--player", 1, "--name", "Ada", *shared, *options)
        first.place(0, 0, 960, 540)
        first.playing()
        second.playing()
        return first, second

    return start


def colour_at(window, point):
    """Of what is brightly lit round a point: red, yellow or None."""
    x, y = window.pixel_of(point)
    pixels = list(window.display.grab((x - 16, y - 16, x + 16, y + 16)).getdata())
    red = sum(r > 180 and g < 110 for r, g, _ in pixels)
    yellow = sum(r > 180 and g > 150 and b < 110 for r, g, b in pixels)
    return None if max(red, yellow) < 40 else "red" if red > yellow else "yellow"


def kill(shooter, target_side, score):
    """Fire at a ship that stands still, and wait for the point."""
    shown = shooter.until(lambda shown: target_side in shown["ships"], "a target")
    shooter.click(shown["ships"][target_side], LEFT)
    shooter.until(lambda shown: shown["score"] == score, f"the score {score}")


@pytest.mark.long
def test_a_whole_duel_to_ten_kills(pair):
    first, second = pair()
    assert first.display.xdotool("getwindowname", first.id).startswith("SWARS")
    start = first.shown["ships"]["0"]

    first.click((640, 400), RIGHT)
    first.until(lambda shown: dist(shown["ships"]["0"], start) > 20, "the ship to set off")
    for window in (first, second):
        window.until(lambda shown: dist(shown["ships"]["0"], (640, 400)) < 2, "its arrival")
    tick = first.shown["tick"]
    ships = first.until(lambda shown: shown["tick"] > tick + 30)["ships"]
    assert dist(ships["0"], (640, 400)) < 2
    for window in (first, second):
        assert [colour_at(window, ships[side]) for side in "01"] == ["red", "yellow"]
        assert colour_at(window, start) is None
        assert window.shown["names"] == ["Ada", "Grace"]
        assert window.shown["link"]

    for kills in range(1, 10):
        kill(first, "1", [kills, 0])
        second.until(lambda shown, kills=kills: shown["score"] == [kills, 0], "the same score")
    first.keep("match-point")
    kill(first, "1", [10, 0])
    assert "Shots | 10 | 0\nAccuracy | 100% | -" in first.on("VICTORY")["text"]
    first.keep("victory")
    second.on("DEFEAT")
    second.keep("defeat")

    assert (first.program.status(), second.program.status()) == (0, 0)
    mine, theirs = first.program.report, second.program.report
    assert (mine["outcome"], theirs["outcome"], mine["score"]) == ("win", "loss", [10, 0])
    assert (mine["ticks"], mine["state_hash"]) == (theirs["ticks"], theirs["state_hash"])


def test_both_press_r_for_a_rematch_and_q_ends_both_programs(pair):
    first, second = pair("--score-to", 1)
    kill(second, "0", [0, 1])
    first.shows("DEFEAT")
    second.shows("VICTORY")
    first.keys("r")
    second.keys("r")
    for window in (first, second):
        window.until(lambda shown: shown["score"] == [0, 0] and shown["tick"] > 0, "a new match")

    second.keys("q")
    first.shows("Grace left the match.")
    assert (first.program.status(), second.program.status()) == (0, 0)
    assert (first.program.report["outcome"], first.program.report["reason"]) == ("win", "quit")
    assert second.program.report["outcome"] == "loss"
