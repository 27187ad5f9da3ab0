"""A bot file in a match that a person watches or plays."""

import pytest
from typer.testing import CliRunner

from swars.cli.app import app
from swars.client.drivers.local import LocalDriver
from swars.client.match.request import Request, Venue
from swars.client.screens.local_play import ComputerScreen
from swars.modes import Skill
from tests.support.bot_files import BROKEN, acting, is_gone, write_bot
from tests.support.needs import until
from tests.support.screens import Player


@pytest.fixture
def local():
    """Call it with a request's fields. That gives a function, which plays until a condition."""
    drivers = []

    def start(**choices):
        driver, now = LocalDriver(Request(Venue.BOT, **choices)), 0.0
        drivers.append(driver)

        def advance(condition):
            nonlocal now
            for _ in range(30):
                if condition(snapshot := driver.update(now := now + 1 / 60)):
                    return snapshot
            return None

        return driver, lambda condition: until(lambda: advance(condition))

    yield start
    for driver in drivers:
        driver.close()


def test_the_starter_runs_draws_and_prints_and_is_never_written_over(tmp_path, local, capsys):
    made, again = (CliRunner().invoke(app, ["bot", "new", str(tmp_path / "my bot")]) for _ in "12")
    assert made.exit_code == 0 and "exists already" in str(again.exception)
    _, play_until = local(autopilot=tmp_path / "my bot.py", opponent=Skill.IDLE)
    match = play_until(lambda snapshot: snapshot.match.tick > 5).match
    assert match.header.names == ("my bot", "Computer (idle)")
    assert [line.points[0] for line in match.scene((0, 0)).lines] == [(1080, 360)]
    assert capsys.readouterr().out.startswith("Flying to ")


def test_a_fault_forfeits_and_a_rematch_reads_the_file_again(tmp_path, local):
    driver, play_until = local(opponent=write_bot(tmp_path, BROKEN["exception"].source))
    process = driver._pilots[1]._process._popen
    ended = play_until(lambda snapshot: snapshot.report)
    assert (ended.report.outcome, ended.report.reason) == ("win", "quit")
    assert ended.lines[1] == "bot.py, line 5: ZeroDivisionError: division by zero"
    assert is_gone(process.pid)
    write_bot(tmp_path, acting("pass"))
    driver.rematch()
    assert play_until(lambda snapshot: snapshot.match.tick > 40).outcome is None


def test_a_local_match_waits_for_a_bot_and_can_still_be_left(tmp_path, local):
    driver, play_until = local(opponent=write_bot(tmp_path, BROKEN["endless wait"].source))
    held = play_until(lambda snapshot: snapshot.notice)
    assert held.notice.startswith("Waiting for the bot") and held.match.tick == 1
    driver.quit()
    assert play_until(lambda snapshot: snapshot.report).report.outcome == "loss"


def test_the_menu_offers_the_bots_here_and_takes_any_other_by_its_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot(tmp_path, BROKEN["syntax"].source, "typo.py")
    write_bot(tmp_path, "print()", "homework.py")
    (tmp_path / "far").mkdir()
    write_bot(tmp_path / "far", acting("pass"), "away.py")
    player = Player(ComputerScreen)
    player.click(*["skill"] * 5, "start")
    player.reads("typo.py, line 4: SyntaxError")
    player.click("skill", "start")
    assert "Type where the bot's file is." in player.text
    player.stack.edit("file", '"far/away.py"')
    player.click("start")
    assert until(lambda: player.page.arena).names[1] == "away"
    player.stack.pop()


def test_a_breakpoint_is_skipped_while_the_game_has_the_terminal(tmp_path, local, capsys):
    _, play_until = local(opponent=write_bot(tmp_path, acting("breakpoint()")))
    assert play_until(lambda snapshot: snapshot.match.tick > 9).outcome is None
