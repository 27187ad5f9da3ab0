"""A result's way to the lobby, on a simulated clock."""

import logging

import pytest

from lobby.messages import Refusal
from swars.client.online.uploader import ReportUploader, UploadState
from tests.support.online_players import NAMES, online_context, verdict
from tests.support.scripted_lobby import DOWN
from tests.support.stepper import Stepper

REPLAY = b"a replay"


class Upload(Stepper):
    def __init__(self):
        context = online_context()
        self.saved, self.calls = context.saved, context.access.reports
        self.uploader = ReportUploader(context.access, self.saved, REPLAY, 0.0)
        super().__init__(self.uploader.update)

    @property
    def kept(self):
        return [self.saved.read(name) for name in self.saved.names()]

    def answer(self, answer):
        self.calls[-1].answer(answer)
        self.step()

    def until_sent_again(self):
        sent = len(self.calls)
        return self.until(lambda: len(self.calls) > sent)

    def lines(self, leaving=False):
        return self.uploader.lines(self.now, leaving, NAMES)


def test_the_replay_is_on_disk_until_the_lobby_has_it():
    upload = Upload()
    upload.run(5)
    assert (upload.kept, [call.asked for call in upload.calls]) == ([REPLAY], [REPLAY])
    upload.answer(verdict())
    assert (upload.kept, upload.lines()) == ([], ("Your rating went from 1500 to 1658 (+158).",))
    upload.run(20)
    assert len(upload.calls) == 1


def test_an_outage_is_retried_steadily_and_a_verdict_is_asked_for_ever_less_often(caplog):
    caplog.set_level(logging.INFO, "swars")
    upload, pauses = Upload(), []
    for answer in (DOWN, Refusal("Slow down.", 429), None, None):
        upload.answer(answer)
        pauses.append((upload.until_sent_again(), upload.kept))
    assert pauses == [(2, [REPLAY]), (2, [REPLAY]), (4, []), (8, [])]
    assert upload.lines() == ("The lobby has the result, and will settle it within a minute.",)
    upload.answer(verdict())
    assert caplog.messages == [
        "SENDING, saved",
        "not taken: status 503",
        "not taken: status 429",
        "SENDING -> TAKEN",
        "TAKEN -> SETTLED",
    ]


@pytest.mark.parametrize(("leaving", "patience"), [(False, 10), (True, 3)])
def test_the_player_waits_only_so_long_for_a_silent_lobby(leaving, patience):
    upload = Upload()
    assert upload.until(lambda: upload.lines(leaving)) == patience
    assert upload.lines(leaving) == (
        "The lobby cannot be reached. The result is saved, and will be sent again.",
    )


@pytest.mark.parametrize(
    ("refusal", "kept"), [(Refusal("No.", 422, "replay"), []), (Refusal("No.", 401), [REPLAY])]
)
def test_only_a_refusal_of_the_replay_itself_discards_it(refusal, kept):
    upload = Upload()
    upload.answer(refusal)
    assert upload.lines() == ("The lobby did not take the result. No.",)
    upload.run(20)
    assert (upload.kept, len(upload.calls)) == (kept, 1)


def test_a_lobby_that_cannot_take_it_yet_is_quoted():
    upload = Upload()
    upload.answer(Refusal("The lobby's disk is full.", 503))
    upload.run(10)
    assert upload.lines() == (
        "The lobby's disk is full. The result is saved, and will be sent again.",
    )


def test_a_result_that_cannot_be_saved_is_still_sent(home):
    home.write_text("a file where the folder should be")
    upload = Upload()
    upload.run(10)
    assert upload.lines() == ("The lobby cannot be reached. The result could not be saved.",)
    upload.answer(verdict())
    assert upload.uploader.verdict == verdict()


@pytest.mark.parametrize("late_reply", [None, verdict(after=1)])
def test_a_verdict_from_the_socket_stands_and_ends_the_asking(late_reply):
    upload = Upload()
    upload.uploader.hear(verdict())
    assert upload.kept == [REPLAY]
    upload.answer(late_reply)
    upload.run(20)
    assert (upload.uploader.state, upload.uploader.verdict) == (UploadState.SETTLED, verdict())
    assert (upload.kept, len(upload.calls)) == ([], 1)


@pytest.mark.parametrize(("reply", "kept"), [(None, []), (DOWN, [REPLAY])])
def test_a_reply_that_comes_after_the_player_has_left_still_counts(reply, kept):
    upload = Upload()
    upload.uploader.close()
    upload.calls[0].answer(reply)
    assert upload.kept == kept
