"""Choosing, running and switching front ends."""

import signal

import pytest

from netcode.replay import load_replay
from swars.client import frontend
from swars.client.frontend import Frontend, NoFrontend
from swars.client.match.request import CannotPlay, Request, Venue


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
    with pytest.raises(CannotPlay, match=r"The window stopped on .* \(ZeroDivision.*swars.log"):
        frontend.run("window", Request(Venue.BOT), Request(Venue.BOT))
    assert load_replay(next(home.glob("replays/*"))).ending.reason == "quit"


def test_with_no_front_end_nothing_is_started(frontends, home):
    frontends.update(
        window=Frontend(lambda: "No A.", None), terminal=Frontend(lambda: "No B.", None)
    )
    with pytest.raises(NoFrontend, match=r"^No A\. No B\.$"):
        frontend.run(None, Request(Venue.BOT), Request(Venue.BOT))
    assert not home.exists()
