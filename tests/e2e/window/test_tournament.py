"""A window makes a tournament and plays in it, against a terminal that was given its code."""

import re

import pytest

from tests.e2e.window.test_meeting_at_a_lobby import enter, open_window, sees, win
from tests.support.hosting import Hosted, Member

pytestmark = pytest.mark.e2e


@pytest.mark.long
def test_a_game_takes_over_from_practice_and_leads_to_the_podium(
    swars, display, terminal, tmp_path
):
    lobby = Hosted(swars, tmp_path / "data", "--guests")
    member, ada = Member(swars, lobby, "Bob", tmp_path, guest=True), open_window(swars, display, 0)
    enter(ada, lobby.invitation, "Ada")
    ada.press("tournaments")
    ada.press("create")
    sees(ada, "Minutes: 20", "tournament-create")
    ada.press("format", across=0.01)
    ada.shows("Format: Knockout")
    ada.press("submit")
    code = re.search(r"Code (\d+)", ada.shows("Nobody has joined")["text"])[1]
    ada.press("join")
    assert member.signing_up.status() == 0
    home = {"SWARS_HOME": str(member.home)}
    bob = terminal("--tournament", code, "--bind", "127.0.0.1", env=home)
    bob.shows("Waiting for Ada to start it.")
    bob.click_on("Practise")
    bob.shows("Practice.")
    sees(ada, "Bob", "tournament-open")
    ada.press("start")
    assert ada.playing()["names"] == ["Ada", "Bob"]
    ada.keys("q")
    ada.shows("Leaving loses this game.")
    win(ada, "Bob")
    sees(ada, "Standings", "tournament-result")
    bob.shows("Winner: Ada")
    sees(ada, "You are in place 1 of 2", "tournament-podium")
    assert bob.status() == 0
