"""Bot files in real programs: on the LAN, at a lobby, and under a debugger."""

import psutil
import pytest

from tests.support.bot_files import SAMPLES, acting, is_gone, write_bot
from tests.support.duels import HEADLESS, agreed, player
from tests.support.hosting import Hosted, Member
from tests.support.needs import until

pytestmark = pytest.mark.e2e


def test_on_the_lan_a_bot_that_loops_forfeits_and_holds_nobody_up(swars, network, tmp_path):
    looping = write_bot(tmp_path, acting("while view.score.theirs: pass"))
    red = swars(*player(1, pilot=SAMPLES[0]), host=network.host())
    yellow = swars(*player(2, pilot=looping), host=network.host())
    report = agreed(red, yellow)
    assert (report["outcome"], report["reason"], report["score"][1]) == ("win", "quit", 0)
    assert "bot.py, line 4: It has used up its thinking time" in yellow.output
    assert "paused" not in red.output


def test_a_debugger_stops_a_local_match_and_it_goes_on(swars, tmp_path):
    file = write_bot(
        tmp_path, acting("if view.tick == 6:", "    breakpoint()", "return fire(1040, 360)")
    )
    terms = "--autopilot", file, "--vs-bot", "idle", "--score-to", 1, *HEADLESS
    typing = "sh", "-c", '(echo p view.me.place; sleep 9; echo continue) | "$@"', "sh"
    game = swars(*terms, prefix=typing)  # It rests at the prompt for longer than a bot may wait.
    assert game.status() == 0, game.output
    assert "(Pdb) (240, 360)" in game.output and "Waiting for the bot" in game.output
    assert (game.report["score"], game.report["ticks"]) == ([1, 0], 88)


@pytest.mark.long
@pytest.mark.parametrize(("loop", "seconds"), [("while True: pass", 10), ("10 ** 10 ** 10", 150)])
def test_a_game_that_is_killed_leaves_no_bot_behind(loop, seconds, swars, tmp_path):
    file = write_bot(tmp_path, acting("print('looping')", loop))
    game = swars("--vs-bot", file, *HEADLESS)
    game.says("looping")
    (bot,) = psutil.Process(game.process.pid).children()
    game.kill()
    until(lambda: is_gone(bot.pid), "the bot to end", seconds)


@pytest.mark.long
def test_two_files_play_a_rated_match_at_a_lobby_that_allows_bots(swars, tmp_path):
    lobby = Hosted(swars, tmp_path / "data", "--allow-bots", "--score-to", 2)
    ada, bob = (Member(swars, lobby, name, tmp_path) for name in ("Ada", "Bob"))
    assert ada.signing_up.status() == bob.signing_up.status() == 0
    games = [
        member.play(file, "--bind", "127.0.0.1")
        for member, file in ((ada, SAMPLES[4]), (bob, SAMPLES[0]))
    ]
    agreed(*games)
    assert games[0].report["outcome"] == "win"
    assert [line["username"] for line in ada.leaderboard()] == ["Ada", "Bob"]
