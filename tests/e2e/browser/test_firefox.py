"""Debian's Firefox, worked through the X server. The page's title says where it has got to."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support.hosting import Member
from tests.support.needs import need_programs, until

pytestmark = [pytest.mark.e2e, pytest.mark.long, pytest.mark.timeout(400)]

NO_WELCOME = """
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
"""


def test_firefox_plays_a_desktop_and_rejoins_after_a_reload(
    swars, rooms, network, display, tmp_path
):
    need_programs("firefox-esr")
    room = rooms("--score-to", 2)
    (profile := tmp_path / "firefox").mkdir()
    (profile / "user.js").write_text(NO_WELCOME)
    arguments = "--profile", profile, "--width", 1280, "--height", 805, f"{room.url}/play"
    env = display.env | {"HOME": str(tmp_path)}
    swars(*arguments, host=network.host(), env=env, command=["firefox-esr"])

    def titled(words):
        search = ["xdotool", "search", "--onlyvisible", "--name", words]
        return subprocess.run(search, env=os.environ | env, capture_output=True).stdout.split()

    def sees(words, name):
        try:
            display.xdotool("windowfocus", until(lambda: titled(words), words)[0].decode())
        finally:
            if folder := display.screenshots:
                display.grab((0, 0, 1280, 805)).save(Path(folder) / f"firefox-{name}.png")

    sees("^Play", "front")
    until(lambda: len(display.grab((0, 100, 1280, 805)).getcolors(2**20)) > 5000, "the logo")
    display.xdotool("type", "Ada")
    display.xdotool("key", "Return")
    sees("^ONLINE", "online")
    bob = Member(swars, room, "Bob", tmp_path, network.host(), guest=True)
    assert bob.signing_up.status() == 0
    game = bob.play("idle")
    display.xdotool("key", "Return")
    sees("Ada v Bob|Bob v Ada", "countdown")
    display.xdotool("key", "F5")
    until(lambda: titled("^Play") or display.xdotool("key", "Return"), "leave to be confirmed")
    sees("^Play", "reloading")
    sees("Ada v Bob|Bob v Ada", "rejoined")

    def sweep():
        """An idle ship respawns anywhere, so this fires all round."""
        edges = [(x, y) for x in range(40, 1280, 60) for y in (100, 445, 790)]
        for x, y in edges + [(x, y) for x in (10, 1270) for y in range(100, 800, 40)]:
            if titled("^VICTORY"):
                return True
            display.xdotool("mousemove", x, y, "click", 1, "sleep", 0.1)
        display.xdotool("mousemove", 640, 445, "click", 3)
        sees("SWARS", "playing")
        return False

    until(sweep, "two kills", 240)
    sees("^VICTORY", "result")
    assert game.status() == 0, game.output
    assert (game.report["outcome"], game.report["reason"]) == ("loss", "score")
