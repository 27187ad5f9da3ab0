import pytest

from swars.client.match.request import Request, Venue
from swars.client.ui.page import Field, Hint, Page, PageLayout
from swars.client.ui.profile import Profile
from swars.client.ui.screen import Screen
from swars.client.ui.stack import Stack
from swars.terminal.keys import TerminalKeyboard


class Listening(Screen):
    def __init__(self, layout):
        super().__init__(Stack(Profile(Request(Venue.BOT))))
        self.stack.push(self)
        self.layout, self.heard, self.text = layout, [], ""
        self.keys = TerminalKeyboard(self.stack)

    def page(self):
        field = Field("name", "Name", self.text, lambda text: setattr(self, "text", text))
        widgets = () if self.layout is PageLayout.PLAY else (field,)
        return Page(self.layout, widgets=widgets, hints=(Hint(("shift",), "Guideline"),))

    def press(self, name):
        self.heard.append(name)
        return False

    def hit(self, key, character=None, now=0.0):
        self.keys.key(key, character, self.stack.frame(), now)


@pytest.mark.parametrize(
    "key", [("q", "q"), ("Q", "Q"), ("й", "й"), ("escape", "\x1b"), ("ctrl+c", "\x03")]
)
def test_these_keys_leave(key):
    screen = Listening(PageLayout.PLAY)
    screen.hit(*key)
    assert screen.stack.frame() is None


def test_fast_typing_loses_nothing_and_a_q_in_a_name_does_not_quit():
    screen = Listening(PageLayout.PANEL)
    for letter in "Qqq zoë":
        screen.hit(letter, letter)
    screen.hit("backspace", "\x7f")
    assert screen.text == "Qqq zo"
    screen.hit("ctrl+u", "\x15")
    assert screen.text == ""


def test_a_held_key_is_one_press_and_is_released_when_its_repeats_stop():
    screen = Listening(PageLayout.PLAY)
    for now in (0, 0.03, 0.06, 0.09, 0.25):
        screen.hit("space", " ", now)
    assert screen.heard == ["space", "space"]
    screen.keys.release_due(0.8)
    assert screen.stack.down == {"space"}
    screen.keys.release_due(0.9)
    assert screen.stack.down == set()


def test_tab_holds_shift_down_until_it_is_pressed_again():
    screen = Listening(PageLayout.PLAY)
    screen.hit("tab", "\t")
    screen.keys.release_due(60)
    assert screen.stack.down == {"shift"}
    screen.hit("tab", "\t")
    assert screen.stack.down == set()
