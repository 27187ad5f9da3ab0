"""Whatever is held gives the commands that clicks give, and nothing sticks."""

from dataclasses import replace

import pytest

from swars.terminal.keys import TerminalKeyboard
from tests.support.screens import Player, moment
from tests.support.table import fire, fly

RED_SHIP = 240, 360


def in_a_match(mode="classic"):
    player = Player()
    return player, player.joins(moment(f"{mode}-1.swars", 0)).calls


def frames(player, seconds):
    for _ in range(round(seconds * 64)):
        player.wait(1 / 64)


def test_a_held_stick_flies_on_ten_times_a_second_and_stops_when_let_go():
    player, calls = in_a_match()
    player.stack.tilt("move", 0, 0.5)
    frames(player, 0.15)
    player.stack.tilt("move", 0, 0)
    frames(player, 0.5)
    assert calls == [fly(240, 440)] * 2 + [fly(*RED_SHIP)]


@pytest.mark.parametrize(
    ("tilt", "target"), [((0.2, 0), (400, 360)), ((-0.6, 0.8), (144, 488)), ((0, -1), (240, 200))]
)
def test_the_other_fires_that_way_however_far_it_is_pushed(tilt, target):
    player, calls = in_a_match()
    player.stack.profile.change(keys={"fire": ()})
    player.stack.tilt("fire", *tilt)
    frames(player, 0.5)
    assert calls == [fire(*target)] * 2


def test_aim_keeps_its_direction_at_an_edge(monkeypatch):
    monkeypatch.setattr("swars.client.ui.steering.REACH", 1000)
    player, calls = in_a_match()
    player.stack.tilt("fire", -0.8, 0.6)
    player.wait(0)
    assert calls == [fire(0, 540)]


def test_keys_turn_the_ship_at_once_and_halt_it_when_the_focus_is_lost():
    player, calls = in_a_match()
    for key in ("w", "right"):
        player.stack.press(key)
        player.wait(0.01)
    player.stack.release_all()
    frames(player, 0.5)
    assert calls[0] == fly(240, 520) and calls[-2:] == [fly(400, 520), fly(*RED_SHIP)]


def test_a_key_that_is_bound_does_not_fly():
    player, calls = in_a_match()
    player.stack.profile.change(keys={"fire": ("w",)})
    player.stack.press("w")
    frames(player, 0.5)
    assert calls == [fire(640, 360)]


@pytest.mark.parametrize(
    ("mode", "setting", "shots"),
    [("ranked", False, 4), ("classic", False, 1), ("classic", True, 4)],
)
def test_a_held_button_keeps_firing_outside_classic_or_by_a_setting(mode, setting, shots):
    player, calls = in_a_match(mode)
    player.stack.profile.change(hold_to_repeat=setting)
    player.stack.press("left_click")
    frames(player, 1)
    player.stack.release("left_click")
    frames(player, 1)
    assert calls == [fire(640, 360)] * shots


def test_a_held_right_button_follows_the_pointer_but_a_click_does_not():
    player, calls = in_a_match("ranked")
    player.stack.press("right_click")
    player.stack.point_at((9, 9))
    frames(player, 0.15)
    assert calls == [fly(640, 360)]
    frames(player, 1)
    assert calls == [fly(640, 360), fly(9, 9)]


def test_one_tap_in_a_terminal_is_one_shot():
    player, calls = in_a_match("ranked")
    TerminalKeyboard(player.stack).key("space", " ", player.page, 0)
    frames(player, 1)
    assert calls == [fire(640, 360)]


def test_a_spectator_and_a_mode_with_other_controls_do_not_steer():
    duel = moment("classic-1.swars", 0)
    for snapshot in (
        replace(duel, match=replace(duel.match, slot=None)),
        moment("rodeo-1.swars", 0),
    ):
        player = Player()
        runner = player.joins(snapshot)
        player.stack.tilt("move", 1, 0)
        frames(player, 0.2)
        assert runner.calls == []
