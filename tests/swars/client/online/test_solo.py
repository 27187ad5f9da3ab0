"""A game alone on a lobby's seed, on a simulated clock."""

from dataclasses import replace

import pytest

from lobby.messages import Refusal
from netcode.header import Header
from netcode.replay import parse_replay
from swars.client.match.request import Request, Venue
from swars.client.match.snapshot import Phase
from swars.client.online.solo import OnlineSolo
from swars.modes import Setup
from swars.modes.swarm import SWARM
from tests.support.online_players import MATCH_ID, online_context, verdict
from tests.support.stepper import Stepper

HEADER = Header(MATCH_ID, SWARM.rules(Setup(1, time_limit=1)), 7, ("Ada",), 0)


class Solo(Stepper):
    def __init__(self):
        super().__init__(self._take_snapshot)
        context = online_context()
        self.access, self.saved = context.access, context.saved
        self.driver = OnlineSolo(Request(Venue.ONLINE, mode="swarm"), context, SWARM)
        self.step()

    def issue(self, answer):
        self.access.seeds[0].answer(answer)
        self.step()
        return self.snapshot

    def _take_snapshot(self, now):
        self.snapshot = self.driver.update(now)


@pytest.mark.parametrize(("best", "words"), [(40, "a new best"), (90, "your best is 90")])
def test_the_game_is_played_on_the_lobbys_seed_and_its_score_is_counted(best, words):
    solo = Solo()
    assert solo.snapshot.lines == ("Asking the lobby for a game.",)
    assert [call.asked for call in solo.access.seeds] == [("swarm", SWARM.version, False)]
    assert solo.issue(HEADER).phase is Phase.COUNTDOWN
    solo.until(lambda: solo.access.reports)
    replay = parse_replay(solo.access.reports[0].asked)
    assert (replay.header, replay.ending) == (HEADER, solo.snapshot.outcome)
    assert (solo.snapshot.report, solo.snapshot.rematch) == (None, None)
    solo.access.reports[0].answer(verdict(("win",), "time", best, max(best, 50), score=50))
    solo.step()
    assert solo.snapshot.lines == (f"The lobby counted 50 points: {words}.",)
    assert (solo.snapshot.report.ticks, solo.saved.names()) == (60, [])


def test_a_refused_seed_is_explained():
    last = Solo().issue(Refusal("This lobby has no board for swarm."))
    assert (last.phase, last.report.reason) == (Phase.FAILED, "refused")
    assert last.lines == ("This lobby has no board for swarm.",)


def test_rules_that_this_program_cannot_play_are_refused():
    last = Solo().issue(replace(HEADER, rules=replace(HEADER.rules, version=99)))
    assert (last.phase, last.report.reason) == (Phase.FAILED, "refused")
    assert "99" in last.lines[0]


def test_a_seed_that_crosses_a_quit_starts_no_game():
    solo = Solo()
    solo.driver.quit()
    last = solo.issue(HEADER)
    assert (last.match, last.report.outcome, last.report.reason) == (None, "aborted", "quit")


def test_a_quitter_waits_three_seconds_and_the_score_is_kept():
    solo = Solo()
    solo.issue(HEADER)
    solo.until(lambda: solo.snapshot.phase is Phase.PLAYING)
    solo.driver.quit()
    solo.until(lambda: solo.access.reports)
    assert solo.until(lambda: solo.snapshot.report) == 3
    assert (solo.snapshot.report.reason, len(solo.saved.names())) == ("quit", 1)


def test_scores_left_by_an_earlier_run_are_sent():
    online_context().saved.add(b"a replay")
    solo = Solo()
    solo.access.reports[0].answer(None)
    solo.step()
    assert solo.saved.names() == []
