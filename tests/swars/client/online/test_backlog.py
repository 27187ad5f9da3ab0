"""The results that earlier runs left on disk."""

import pytest

from lobby.client.access import Unreachable
from lobby.messages import Refusal
from swars.client.online.account import send_saved_reports
from swars.client.online.backlog import ReportBacklog
from swars.client.online.logins import Login
from swars.client.online.saved_reports import SavedReports
from tests.support.online_players import online_context, verdict
from tests.support.scripted_lobby import DOWN, INVITATION


def left_on_disk(count):
    context = online_context()
    for number in range(count):
        context.saved.add(b"replay %d" % number)
    return context.access, context.saved, context.saved.names()


def answer_each(backlog, access, answers):
    for sent, answer in enumerate(answers, 1):
        backlog.update()
        assert len(access.reports) == sent
        access.reports[-1].answer(answer)
    backlog.update()


def test_they_go_one_at_a_time_and_a_bad_one_holds_up_no_other():
    access, saved, _ = left_on_disk(3)
    backlog = ReportBacklog(access, saved)
    answer_each(backlog, access, [None, Refusal("Damaged.", 422, "replay"), verdict()])
    assert sorted(call.asked for call in access.reports) == [b"replay 0", b"replay 1", b"replay 2"]
    assert (backlog.taken, saved.names()) == (2, [])


@pytest.mark.parametrize("refusal", [DOWN, Refusal("Log in again.", 401)])
def test_an_outage_or_a_lapsed_login_keeps_the_rest(refusal):
    access, saved, names = left_on_disk(3)
    backlog = ReportBacklog(access, saved)
    answer_each(backlog, access, [None, refusal])
    assert (backlog.taken, len(access.reports), saved.names()) == (1, 2, names[1:])


@pytest.mark.parametrize("status", [408, 413, 500, 503])
def test_one_that_is_refused_for_now_is_kept_and_holds_up_no_other(status):
    access, saved, names = left_on_disk(3)
    backlog = ReportBacklog(access, saved)
    answer_each(backlog, access, [Refusal("Not this one.", status), None, None])
    assert (backlog.taken, saved.names()) == (2, names[:1])


def test_one_too_large_for_a_proxy_holds_up_no_smaller_one():
    access, saved, _ = left_on_disk(8)
    large = saved.add(bytes(1000))
    backlog = ReportBacklog(access, saved)
    answer_each(backlog, access, [None] * 8 + [Unreachable(INVITATION, "HTTP status 413")])
    assert (backlog.taken, saved.names()) == (8, [large])


def test_one_that_another_copy_of_the_game_has_sent_is_passed_over():
    access, saved, names = left_on_disk(3)
    backlog = ReportBacklog(access, saved)
    saved.discard(names[1])
    answer_each(backlog, access, [None, None])
    assert (backlog.taken, saved.names()) == (2, [])


def test_each_account_at_each_lobby_has_its_own():
    left_on_disk(1)
    owners = [(str(INVITATION), "Ada"), (str(INVITATION), "Bob"), ("http://127.0.0.1:1", "Ada")]
    assert [len(SavedReports.of(*owner).names()) for owner in owners] == [1, 0, 0]


def test_a_real_lobby_takes_what_is_sound_and_nothing_is_left(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "data" / "lobby.sqlite")
    duel = lobby.duel().play(ticks=190).quit(1).play()
    player = duel.players[0]
    saved = SavedReports.of(lobby.url, player.name)
    saved.add(duel.replay(0))
    saved.add(b"not a replay")
    assert send_saved_reports(Login(lobby.url, player.name, "not a token")) == 0
    assert len(saved.names()) == 2
    assert send_saved_reports(Login(lobby.url, player.name, player.client.token)) == 1
    assert saved.names() == []
