"""Focus, typing and the keys that work on every screen."""

import pytest

from swars.client.screens.settings import SettingsScreen
from swars.client.screens.title import BootScreen, TitleScreen
from swars.client.storage.settings import SettingsFile
from tests.support.screens import Player


def test_the_boot_sequence_ends_by_itself_or_at_any_key():
    player = Player(BootScreen, name="Ada")
    player.wait(1.5)
    assert "Pilot: Ada" in player.text
    assert player.wait(1).focus == "play"
    hasty = Player(BootScreen)
    hasty.press("left_click")
    assert hasty.page.focus == "play"


def test_arrows_and_tab_go_round_the_controls():
    player = Player(TitleScreen)
    visited = []
    for name in ("up", "down", "tab", "tab", "shift+tab"):
        player.press(name)
        visited.append(player.page.focus)
    assert visited == ["quit", "play", "leaderboard", "replays", "leaderboard"]


@pytest.mark.parametrize("key", ["q", "escape"])
def test_q_and_esc_go_back_and_then_quit(key):
    player = Player(TitleScreen)
    player.click("credits")
    player.press(key)
    assert player.page.focus == "credits"
    player.press(key)
    assert player.page is None
    assert not player.stack.showing


def test_letters_typed_in_a_name_neither_quit_nor_mute():
    player = Player(SettingsScreen)
    player.click("name")
    player.type("Q mq Zoëx")
    player.press("backspace", "escape")
    assert player.page.focus == "back", "Esc left the field, and not the program"
    player.press("escape")
    saved = SettingsFile().current
    assert (saved.name, saved.mute) == ("Q mq Zoë", False)


def test_pasted_text_loses_control_characters_and_stops_at_the_limit():
    player = Player(SettingsScreen)
    player.click("name")
    player.stack.type("A\x1b\nda" + "!" * 10_000)
    assert player.page.control("name").text == "Ada" + "!" * 21


def test_a_drifting_mouse_does_not_take_the_focus_from_a_field():
    player = Player(SettingsScreen)
    player.stack.hover("mute")
    assert player.page.focus == "mute"
    player.click("name")
    player.stack.hover("mute")
    assert player.page.focus == "name"


def test_settings_apply_and_are_saved():
    player = Player(SettingsScreen)
    player.press(*["right"] * 5, "left", "m", "f11")
    player.click("reduced_motion")
    saved = SettingsFile().current
    assert (saved.volume, saved.mute, saved.full_screen, saved.reduced_motion) == (90, *[True] * 3)


def test_a_bad_settings_file_is_named_for_a_while_and_left_alone(home):
    home.mkdir()
    (home / "settings.toml").write_text("volume = 'loud'\n")
    player = Player(TitleScreen)
    assert "line 1" in player.page.notice
    assert player.wait(7).notice == ""
    player.press("m")
    assert (home / "settings.toml").read_text() == "volume = 'loud'\n"
