import pytest

from netcode.game import Command
from swars.browser.touch import Sticks, TouchButton, touch_scheme
from tests.support.screens import Player, moment

RED_SHIP = 240, 360


def in_a_match(mode="classic"):
    player = Player()
    return player, player.joins(moment(f"{mode}-1.swars", 0)), Sticks(player.stack)


def test_a_held_stick_flies_on_ten_times_a_second_and_stops_when_let_go():
    player, runner, sticks = in_a_match()
    sticks.tilt("move", 0, 0.5)
    for now in (0, 0.05, 0.1):
        sticks.update(player.page, now)
    sticks.tilt("move", 0, 0)
    for now in (0.11, 0.5):
        sticks.update(player.page, now)
    assert runner.calls == [Command("position", (240, 440))] * 2 + [Command("position", RED_SHIP)]


@pytest.mark.parametrize(
    ("tilt", "target"), [((0.2, 0), (400, 360)), ((-0.6, 0.8), (144, 488)), ((0, -1), (240, 200))]
)
def test_the_other_fires_that_way_however_far_it_is_pushed(tilt, target):
    player, runner, sticks = in_a_match()
    sticks.tilt("fire", *tilt)
    for now in (0, 0.29, 0.3):
        sticks.update(player.page, now)
    assert runner.calls == [Command("torpedo", target)] * 2


def test_aim_keeps_its_direction_at_an_edge(monkeypatch):
    monkeypatch.setattr("swars.browser.touch.REACH", 1000)
    player, runner, sticks = in_a_match()
    sticks.tilt("fire", -0.8, 0.6)
    sticks.update(player.page, 0)
    assert runner.calls == [Command("torpedo", (0, 540))]


def test_sticks_follow_controls_that_the_player_has_rebound():
    player, runner, sticks = in_a_match()
    player.stack.profile.change(keys={"fire": ("x",)})
    sticks.tilt("fire", 1, 0)
    sticks.update(player.page, 0)
    assert runner.calls == [Command("torpedo", (400, 360))]


def test_every_control_of_a_mode_is_a_gesture_or_a_button():
    orbit, rodeo = (touch_scheme(in_a_match(mode)[0].page) for mode in ("orbit", "rodeo"))
    assert orbit.has_sticks and orbit.actions == (TouchButton("Show the shot's path", "shift"),)
    assert orbit.extras == (TouchButton("Leave", "escape"),)
    assert (rodeo.has_sticks, rodeo.lessons) == (False, (("Tap", "Launch, then lasso"),))
    assert [button.input for button in rodeo.actions] == ["right_click", "s", "w", "a", "d", "x"]
