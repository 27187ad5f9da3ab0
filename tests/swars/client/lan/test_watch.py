"""Watching a match, through feeds in memory and on a simulated clock."""

from dataclasses import replace

import pytest

from netcode.game import Outcome, Result
from netcode.header import Header
from netcode.history import History
from netcode.playback import Playback
from netcode.replay import Recorder
from netcode.spectate.feed import MAX_SPECTATORS, ReplayFeed
from swars.client.lan.watch import FULL, FeedSource, WatchDriver
from swars.client.match.report import Report
from swars.client.match.request import Request, Venue
from swars.client.match.snapshot import Phase
from swars.modes import Setup, Skill
from swars.modes.classic import CLASSIC
from tests.support.stepper import Stepper

KEY = bytes(range(32))
RED, YELLOW, STRANGER = (("127.0.0.1", port) for port in (1, 2, 3))
HEADER = Header(bytes(16), CLASSIC.rules(Setup(score_to=1)), 7, ("Ada", "Bob"), 0)


class Feeds(FeedSource):
    def __init__(self):
        super().__init__(KEY)
        self.feeds = {RED: ReplayFeed(KEY), YELLOW: ReplayFeed(KEY)}
        self.heard, self.dialled, self.closed = [], [], False
        self._topic = None

    def publishers(self, now):
        return self.heard

    def subscribe(self, publisher, topic):
        self.dialled.append(publisher)
        self._topic = topic
        if publisher in self.feeds:
            self.feeds[publisher].subscribe(topic)

    def receive(self):
        messages = [message for feed in self.feeds.values() for message in feed.next_round()]
        return [message for message in messages if message.startswith(self._topic)]

    def close(self):
        self.closed = True


class Watching(Stepper):
    def __init__(self, **asked):
        super().__init__(self._take_snapshot)
        self.source = Feeds()
        self.driver = WatchDriver(Request(Venue.WATCH, **asked), self.source)
        self.snapshot = self.driver.update(0.0)

    def begin(self, header=HEADER):
        game = CLASSIC.open(HEADER.rules)
        histories = [History(game.validate), History(game.validate)]
        self.played, self.recorders = Playback(game, header.seed, histories), []
        for slot, feed in enumerate(self.source.feeds.values()):
            feed.begin_match()
            self.recorders.append(Recorder(header, slot, histories, "1.0", feed.write))
        self.source.heard = [(b"this", RED), (b"this", YELLOW)]
        return self

    def play(self, ticks, skill=Skill.IDLE):
        played = self.played
        bot = CLASSIC.new_bot(played.game, 0, skill, 1)
        while ticks and not played.outcome:
            played.histories[0].append(bot.act(played.state) if played.tick >= 0 else [])
            played.histories[1].append([])
            played.run()
            ticks -= 1
        for recorder in self.recorders:
            recorder.update(interval=1)
        return self

    def _take_snapshot(self, now):
        self.snapshot = self.driver.update(now)


def test_with_no_match_the_wait_ends_at_its_limit():
    watch = Watching(wait=3)
    assert watch.snapshot.lines == ("Looking for a match to watch.",)
    assert watch.until(lambda: watch.snapshot.phase is Phase.FAILED) == 3
    assert watch.snapshot.lines[0].startswith("No match began within 3 s.")
    assert watch.snapshot.report == Report(0, None, None, Result.ABORTED, "timeout")


def test_a_match_is_shown_at_its_own_speed_and_no_further_than_it_has_come():
    watch = Watching(wait=1).begin().play(90)
    watch.step()
    assert (watch.snapshot.phase, watch.snapshot.match.slot) == (Phase.COUNTDOWN, None)
    watch.run(1 + 1 / 32)
    assert watch.snapshot.match.tick == -180 + 61
    watch.run(1)
    assert watch.snapshot.match.tick == -90


def test_a_late_spectator_catches_up_in_strides_and_keeps_some_ticks_in_hand():
    watch, ticks = Watching().begin().play(180 + 700), []
    for _ in range(2):
        watch.step()
        ticks.append(watch.snapshot.match.tick)
    assert (ticks, watch.snapshot.phase) == ([420, 650], Phase.PLAYING)


def test_the_end_is_the_players_own_and_their_rematch_follows():
    watch = Watching().begin().play(10_000, Skill.HARD)
    watch.until(lambda: watch.snapshot.report)
    played, last = watch.played, watch.snapshot
    assert (last.phase, last.match.score_log) == (Phase.ENDED, ((played.tick, (1, 0)),))
    assert last.report == Report.of_match(HEADER, 0, played, played.outcome, None)
    watch.begin(replace(HEADER, seed=8)).step()
    assert (watch.snapshot.phase, watch.snapshot.report) == (Phase.COUNTDOWN, None)
    assert (watch.snapshot.match.header.seed, watch.snapshot.match.score) == (8, (0, 0))


def test_a_match_that_was_given_up_ends_as_its_recorder_says():
    watch, ending = Watching().begin().play(60), Outcome.shared(Result.ABORTED, 2, "desync")
    watch.recorders[0].finish(ending)
    watch.until(lambda: watch.snapshot.report)
    assert (watch.snapshot.outcome, watch.snapshot.match.tick) == (ending, -120)


def test_when_one_player_falls_silent_the_other_is_asked_and_never_another_match():
    watch = Watching().begin().play(200)
    watch.run(1)
    del watch.source.feeds[RED]
    watch.source.heard.insert(1, (b"that", STRANGER))
    watch.play(30)
    assert watch.until(lambda: len(watch.source.dialled) == 2) == 2 + 1 / 32
    watch.run(1)
    assert (watch.source.dialled, watch.snapshot.match.tick) == ([RED, YELLOW], 50)


def test_a_match_that_nobody_publishes_any_longer_is_given_up():
    watch = Watching().begin().play(200)
    watch.step()
    watch.source.feeds.clear()
    assert watch.until(lambda: watch.snapshot.report) == 35 + 1 / 32
    assert (watch.snapshot.report.outcome, watch.snapshot.report.reason) == ("aborted", "timeout")


def test_a_mode_that_is_not_here_is_named():
    watch = Watching().begin(replace(HEADER, rules=replace(HEADER.rules, mode="chess")))
    watch.step()
    assert (watch.snapshot.phase, watch.snapshot.report.reason) == (Phase.FAILED, "refused")
    assert "chess" in watch.snapshot.lines[0]


@pytest.mark.parametrize("begun", [False, True])
def test_a_spectator_leaves_at_once(begun):
    watch = Watching().begin() if begun else Watching()
    watch.step()
    watch.driver.quit()
    watch.step()
    watch.driver.close()
    assert watch.snapshot.report == Report(0, None, None, Result.ABORTED, "quit")
    assert watch.source.closed


def crowded(watch):
    for feed in watch.source.feeds.values():
        for number in range(MAX_SPECTATORS):
            feed.subscribe(b"watch" + number.to_bytes(8))
    return watch


def test_one_spectator_too_many_is_told_so_and_takes_the_next_free_place():
    watch = crowded(Watching().begin().play(60))
    watch.run(5)
    full = "The match already has 32 spectators, and takes no more until one leaves."
    assert watch.snapshot.lines == ("Looking for a match to watch.", full)
    watch.source.feeds[YELLOW].unsubscribe(b"watch" + bytes(8))
    watch.until(lambda: watch.snapshot.match)


def test_a_wait_that_runs_out_names_what_was_in_the_way():
    full, silent = crowded(Watching(wait=5).begin()), Watching(wait=5).begin()
    silent.source.feeds.clear()
    for watch in (full, silent):
        watch.run(6)
        assert watch.snapshot.report == Report(0, None, None, Result.ABORTED, "timeout")
    assert full.snapshot.lines == (FULL,)
    assert silent.snapshot.lines[0].startswith(
        "A match is on at 127.0.0.1, but it does not answer."
    )
