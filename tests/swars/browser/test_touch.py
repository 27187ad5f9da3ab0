from swars.browser.touch import TouchButton, touch_scheme
from tests.support.screens import Player, moment


def in_a_match(mode="classic"):
    player = Player()
    return player, player.joins(moment(f"{mode}-1.swars", 0))


def test_every_control_of_a_mode_is_a_gesture_or_a_button():
    orbit, rodeo = (touch_scheme(in_a_match(mode)[0].page) for mode in ("orbit", "rodeo"))
    assert orbit.has_sticks and orbit.actions == (TouchButton("Show the shot's path", "shift"),)
    assert orbit.extras == (TouchButton("Leave", "escape"),)
    assert (rodeo.has_sticks, rodeo.lessons) == (False, (("Tap", "Launch, then lasso"),))
    assert [button.input for button in rodeo.actions] == ["right_click", "s", "w", "a", "d", "x"]
