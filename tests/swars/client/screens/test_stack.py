"""Focus, typing and the keys that work on every screen."""

import signal

import pytest

from netcode.replay import load_replay
from swars.client import frontend
from swars.client.frontend import Frontend, NoFrontend
from swars.client.request import CannotPlay, Request, Venue
from swars.client.screens.settings import SettingsScreen
from swars.client.screens.title import BootScreen, TitleScreen
from swars.client.settings import SettingsFile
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


@pytest.fixture
def frontends(monkeypatch):
    installed = {}
    monkeypatch.setattr(frontend, "_load", installed.__getitem__)
    return installed


def test_one_key_moves_the_same_screen_to_the_other_front_end_and_back(frontends):
    seen = []

    def showing(name):
        def show(stack):
            seen.append((name, stack.top))
            stack.press("f2" if len(seen) < 3 else "q")

        return Frontend(lambda: None, show)

    frontends.update(window=showing("window"), terminal=showing("terminal"))
    frontend.run(None, None, Request(Venue.BOT))
    assert seen == [(name, seen[0][1]) for name in ("window", "terminal", "window")]


def test_the_first_front_end_that_works_is_used_and_says_why_it_cannot_switch(frontends):
    notices = []

    def show(stack):
        stack.press("f2")
        notices.append(stack.frame().notice)
        signal.raise_signal(signal.SIGTERM)
        assert stack.frame() is None

    frontends.update(
        window=Frontend(lambda: "No OpenGL.", None), terminal=Frontend(lambda: None, show)
    )
    last = frontend.run(None, Request(Venue.BOT), Request(Venue.BOT))
    assert notices == ["No OpenGL."]
    assert last.report.reason == "quit"


def test_a_fault_while_drawing_is_a_sentence_and_the_match_is_closed(frontends, home):
    frontends.update(window=Frontend(lambda: None, lambda stack: 1 / 0))
    with pytest.raises(CannotPlay, match="The window stopped on an internal error: ZeroDivision"):
        frontend.run("window", Request(Venue.BOT), Request(Venue.BOT))
    assert load_replay(next(home.glob("replays/*"))).ending.reason == "quit"


def test_with_no_front_end_nothing_is_started(frontends, home):
    frontends.update(
        window=Frontend(lambda: "No A.", None), terminal=Frontend(lambda: "No B.", None)
    )
    with pytest.raises(NoFrontend, match=r"^No A\. No B\.$"):
        frontend.run(None, Request(Venue.BOT), Request(Venue.BOT))
    assert not home.exists()
