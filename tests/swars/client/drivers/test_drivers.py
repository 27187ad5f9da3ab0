"""Local and networked matches as a front end meets them, on a simulated clock."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from netcode.game import Result
from netcode.session.rejoin import ResumeKey
from netcode.wire.endpoints import LinkKind
from swars.client.drivers.duel import DuelDriver
from swars.client.drivers.local import LocalDriver
from swars.client.drivers.runner import Runner
from swars.client.lan.rejoin_file import RejoinFile
from swars.client.match.report import Report
from swars.client.match.request import Request, Venue
from swars.client.match.snapshot import Phase, Quality, Rematch
from swars.modes import Setup, Skill
from swars.modes.classic.controls import click
from tests.support.disks import fill
from tests.support.faulty_matches import duel_simulation
from tests.support.needs import until

EASY_WIN = Request(Venue.BOT, opponent=Skill.IDLE, autopilot=Skill.HARD, score_to=2)


def play_out(driver, now=0.0):
    while not (snapshot := driver.update(now)).report:
        now += 1 / 60
    return snapshot


def test_a_local_match_and_its_rematch_each_leave_a_replay_that_verifies(tmp_path):
    driver = LocalDriver(replace(EASY_WIN, record=tmp_path / "Zoë's games" / "duel.swars"))
    first = play_out(driver)
    driver.rematch()
    second = play_out(driver, now=1000)
    assert [score for _, score in first.match.score_log] == [(1, 0), (2, 0)]
    assert [Path(s.report.replay).name for s in (first, second)] == ["duel.swars", "duel-2.swars"]
    for report in (first.report, second.report):
        assert Report.of_replay(Path(report.replay)) == report


def test_a_home_that_cannot_be_written_costs_only_the_replay(home):
    home.write_text("a file where the folder should be")
    last = play_out(LocalDriver(EASY_WIN))
    assert (last.report.outcome, last.report.replay) == (Result.WIN, None)
    assert "The replay is not being saved" in last.lines[0]


def test_a_paused_local_match_stands_still():
    driver = LocalDriver(EASY_WIN)
    driver.update(0)
    driver.pause(True)
    assert (driver.update(0.4).phase, driver.update(0.8).match.tick) == (Phase.PAUSED, -180)


def test_a_match_runs_while_nobody_looks_at_it():
    runner = Runner(LocalDriver(EASY_WIN))
    until(lambda: runner.snapshot.match.tick > -170)
    report = runner.finish().report
    assert (report.outcome, report.reason, runner.running) == (Result.LOSS, "quit", False)


def test_a_fault_in_a_mode_reaches_the_player_as_a_sentence():
    driver = LocalDriver(EASY_WIN)
    driver.wait = lambda now: 1 / 0
    last = Runner(driver).finish()
    assert last.phase is Phase.FAILED
    assert "ZeroDivisionError" in last.lines[0]


class Duel:
    """A simulation whose sessions are pumped by the game's own drivers."""

    def __init__(self, faults, setup):
        self.simulation = duel_simulation({LinkKind.UDP: faults}, 0, setup, step=0.01)
        self.drivers, self.snapshots = [], [None, None]
        for slot, side in enumerate(self.simulation.sides):
            links = list(side.transport.links.values())
            self.drivers.append(DuelDriver(Request(Venue.LAN, slot=slot), side.session, links))
            side.pump = lambda now, slot=slot: self._update(slot, now)
        self.simulation.until_playing()

    def _update(self, slot, now):
        self.snapshots[slot] = self.drivers[slot].update(now)

    def until(self, condition):
        self.simulation.until(lambda: all(map(condition, self.snapshots)))
        return self.snapshots


@pytest.mark.parametrize(
    ("faults", "quality"),
    [
        ({"delay": 0.02}, Quality.GOOD),
        ({"delay": 0.1}, Quality.FAIR),
        ({"loss": 0.4}, Quality.POOR),
    ],
)
def test_the_screen_is_told_the_ping_the_quality_and_the_link(faults, quality):
    net = Duel(faults, Setup()).snapshots[0].net
    assert (net.quality, net.link) == (quality, "udp")
    assert net.ping_ms == pytest.approx(2000 * faults.get("delay", 0), abs=21)


def test_a_pause_counts_down():
    duel = Duel({}, Setup())
    duel.simulation.cut(LinkKind.UDP)
    duel.simulation.run(5.5)
    assert duel.snapshots[0].phase is Phase.PAUSED
    assert duel.snapshots[0].pause_left == pytest.approx(25, abs=0.1)


def test_a_desync_saves_both_the_replay_and_the_state():
    duel = Duel({}, Setup())
    duel.simulation.sides[1].confirmed.game.torpedo_speed += 1
    duel.drivers[0].order(click("torpedo", 1280, 0))
    for snapshot in duel.until(lambda snapshot: snapshot.report):
        replay = Path(snapshot.report.replay)
        assert snapshot.report.reason == Report.of_replay(replay).reason == "desync"
        assert "DuelState(" in replay.with_suffix(".state.txt").read_text()
        assert "disagree" in snapshot.lines[0]


def test_a_rematch_begins_when_both_have_asked():
    duel = Duel({"delay": 0.02}, Setup(time_limit=1))
    first = duel.until(lambda snapshot: snapshot.report)[0].report
    duel.drivers[1].rematch()
    duel.simulation.run(0.2)
    assert [s.rematch for s in duel.snapshots] == [Rematch(theirs=True), Rematch(mine=True)]
    duel.drivers[0].rematch()
    duel.until(lambda snapshot: snapshot.phase is Phase.COUNTDOWN)
    second = duel.until(lambda snapshot: snapshot.report)[0].report
    assert Report.of_replay(Path(first.replay)).state_hash == first.state_hash != second.state_hash


def test_a_bookmark_is_found_only_by_its_own_place_while_unheld_and_is_deleted_when_abandoned(
    tmp_path,
):
    replay, resume_key = tmp_path / "duel.swars", ResumeKey(b"abcd", bytes(32))
    request = Request(Venue.LAN, record=replay)
    play_out(LocalDriver(replace(EASY_WIN, record=replay)))
    living = RejoinFile(replay)
    living.save(request, b"room", resume_key)
    assert RejoinFile.find(request, b"room") is None
    living.release()
    assert RejoinFile.find(request, b"another room") is None
    assert RejoinFile.find(replace(request, slot=1), b"room") is None
    found, rejoin = RejoinFile.find(request, b"room")
    assert rejoin.resume_key == resume_key
    found.release()
    os.utime(tmp_path / "duel.swars.rejoin", (0, 0))
    assert RejoinFile.find(request, b"another room") is None
    assert [path.name for path in tmp_path.glob("duel*")] == ["duel.swars"]


def test_a_disk_that_fills_in_a_match_against_a_bot_is_told_at_once(small_disk):
    disk = small_disk(16)
    driver, now = LocalDriver(replace(EASY_WIN, score_to=999, record=disk / "duel.swars")), 0.0
    fill(disk)
    while not (snapshot := driver.update(now)).notice:
        now += 0.25
        assert now < 60
    assert (snapshot.phase, snapshot.notice[-24:]) == (Phase.PLAYING, "No space left on device.")
    assert Report.of_replay(disk / "duel.swars").ticks >= snapshot.match.tick - 60
