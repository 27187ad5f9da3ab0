"""Leaving, vanishing and coming back, as a released client or a liar says it. Ada is ahead."""

import pytest

from lobby.messages import EvidenceRequest, Ticket, Verdict
from netcode.game import Command
from netcode.history import QUIT
from netcode.replay import parse_replay

pytestmark = pytest.mark.e2e

ADA, BOB = 0, 1
ADA_WON = [("Ada", 1658, 1, 0), ("Bob", 1342, 0, 1)]
ABANDONED = ("aborted", "aborted"), "abandoned"


def ahead(lobby):
    """A match in which Ada has scored, at about the time that it would have taken."""
    duel = lobby.duel().play(until_score=1)
    lobby.clock.skipped += (duel.played.tick + 180) / 60
    return duel


def held(duel, slot):
    """This player's view, once it has run as far ahead as it may."""
    view = duel.fork()
    view.idle(slot, 30)
    return view


def leave(view, slot):
    view.histories[slot].append([QUIT])
    return view.report(slot)


def complain(lobby, view, slot, seconds):
    for _ in range(seconds + 1):
        heard = view.testify(slot)
        lobby.clock.skipped += 1
    return heard


def ruling(duel, slot):
    verdict = duel.players[slot].expect(Verdict)
    return verdict.results, verdict.reason


def test_leaving_one_who_died_unseen_does_not_count(lobby):
    duel = ahead(lobby)
    leave(held(duel, ADA), ADA)
    lobby.clock.skipped += 62
    assert (ruling(duel, ADA), lobby.board()) == (ABANDONED, [])
    kept = parse_replay(lobby.http.get(f"/replay/{duel.header.match_id.hex()}").content)
    assert QUIT not in [entry.command for entry in kept.history(ADA).entries]


def test_two_who_leave_the_same_pause_are_not_given_a_draw(lobby):
    duel = ahead(lobby)
    leave(held(duel, ADA), ADA)
    verdict = leave(held(duel, BOB), BOB)
    assert ((verdict.results, verdict.reason), lobby.board()) == (ABANDONED, [])


def test_a_quit_that_the_other_gave_up_without_seeing_does_not_count(lobby):
    duel = ahead(lobby)
    leave(held(duel, ADA), ADA)
    bobs = held(duel, BOB)
    bobs.idle(BOB, 5)
    verdict = bobs.report(BOB)
    assert ((verdict.results, verdict.reason), lobby.board()) == (ABANDONED, [])


def test_one_who_returns_after_the_other_has_left_free_of_charge_is_told_at_once(lobby):
    duel = ahead(lobby)
    adas = held(duel, ADA)
    complain(lobby, adas, ADA, 12)
    adas.report(ADA)
    duel.testify(BOB, stalled=False)
    assert ruling(duel, ADA) == ABANDONED


def test_a_liar_cannot_pull_the_cable_and_come_back_once_the_other_has_left(lobby):
    duel = ahead(lobby)
    adas = held(duel, ADA)
    assert not complain(lobby, adas, ADA, 8).may_leave
    assert complain(lobby, adas, ADA, 11).may_leave
    leave(adas, ADA)
    adas.idle(BOB, 32)
    verdict = adas.report(BOB)
    assert ((verdict.results, verdict.reason), lobby.board()) == (ABANDONED, [])


def test_a_liar_cannot_leave_free_of_charge_in_a_short_pause(lobby):
    duel = ahead(lobby)
    bobs = held(duel, BOB)
    complain(lobby, bobs, BOB, 5)
    leave(bobs, BOB)
    bobs.idle(ADA, 32)
    assert (bobs.report(ADA).reason, lobby.board()) == ("quit", ADA_WON)


def test_a_liar_cannot_keep_the_excuse_of_a_pause_that_has_ended(lobby):
    duel = ahead(lobby)
    bobs = held(duel, BOB)
    assert complain(lobby, bobs, BOB, 12).may_leave
    bobs.idle(ADA, 230)
    bobs.idle(BOB, 200)
    bobs.quit(BOB).report(BOB)
    assert (bobs.report(ADA).reason, lobby.board()) == ("quit", ADA_WON)


def test_a_liar_who_says_that_the_lobby_was_down_and_the_opponent_gone_still_loses(lobby):
    duel = ahead(lobby)
    bobs = held(duel, BOB)
    lobby.clock.skipped += 20
    duel.players[BOB].connect().say(duel.players[BOB].asked).expect(Ticket)
    bobs.testify(BOB)
    leave(bobs, BOB)
    duel.players[ADA].expect(EvidenceRequest)
    (handed,) = duel.testify(ADA, stalled=False).spans
    assert handed.entries[-1].command == QUIT
    bobs.idle(ADA, 32)
    assert (bobs.report(ADA).reason, lobby.board()) == ("quit", ADA_WON)


def test_a_liar_cannot_have_his_stall_forgiven_by_reporting_only_the_countdown(lobby):
    duel = lobby.duel().play(ticks=100)
    countdown = duel.fork()
    duel.play(until_score=1)
    lobby.clock.skipped += (duel.played.tick + 180) / 60
    countdown.report(BOB)
    complain(lobby, held(duel, ADA), ADA, 34)
    assert (duel.verdict(ADA).reason, lobby.board()) == ("timeout", ADA_WON)


def test_a_liar_who_quits_as_if_waiting_loses_once_the_opponents_report_comes(lobby):
    duel = ahead(lobby)
    adas, bobs = held(duel, ADA), held(duel, BOB)
    adas.idle(ADA, 5)
    adas.testify(ADA)
    leave(bobs, BOB)
    lobby.clock.skipped += 62
    assert (ruling(duel, BOB), lobby.board()) == (ABANDONED, [])
    bobs.idle(ADA, 35)
    assert (bobs.report(ADA).reason, lobby.board()) == ("quit", ADA_WON)


def test_a_liar_who_quits_and_holds_back_the_report_still_loses(lobby):
    duel = ahead(lobby).quit(BOB)
    duel.report(ADA)
    lobby.clock.skipped += 62
    assert (ruling(duel, ADA), lobby.board()) == ((("win", "loss"), "quit"), ADA_WON)


def test_a_quit_in_free_play_loses_though_nobody_answers_it(lobby):
    duel = ahead(lobby)
    leave(duel, BOB)
    lobby.clock.skipped += 62
    assert (ruling(duel, BOB), lobby.board()) == ((("win", "loss"), "quit"), ADA_WON)


def test_a_liar_cannot_vanish_unseen_and_later_claim_the_forfeit_of_one_who_gave_up(lobbies, place):
    lobby = lobbies(place, stall_limit=3)
    duel = ahead(lobby)
    lobby.clock.skipped += 70
    duel.players[BOB].connect().say(duel.players[BOB].asked).expect(Ticket)
    complain(lobby, held(duel, BOB), BOB, 7)
    verdict = duel.verdict(BOB)
    assert ((verdict.results, verdict.reason), lobby.board()) == (ABANDONED, [])


def test_a_liar_cannot_excuse_his_own_silence_by_reconnecting(lobbies, place):
    lobby = lobbies(place, stall_limit=3)
    duel = ahead(lobby)
    lobby.clock.skipped += 20
    duel.players[BOB].connect().say(duel.players[BOB].asked).expect(Ticket)
    duel.testify(BOB, stalled=False)
    complain(lobby, held(duel, ADA), ADA, 7)
    assert (duel.verdict(ADA).reason, lobby.board()) == ("timeout", ADA_WON)


def test_a_match_that_both_have_gone_from_closes_and_a_late_report_counts_once(lobby):
    duel = lobby.duel().play()
    lobby.hang_up(*duel.players, seconds=122)
    assert (lobby.closed().state, lobby.closed().reason) == ("uncounted", "no-show")
    lobby.clock.skipped += 6 * 24 * 3600
    assert [duel.report(slot).after for slot in (ADA, BOB, ADA)] == [1658, 1342, 1658]
    assert (lobby.board(), lobby.closed().due) == (ADA_WON, None)


def test_a_match_stays_open_while_it_is_played_and_opens_again_for_one_who_returns(lobby):
    duel = ahead(lobby)
    lobby.clock.skipped += 122
    lobby.until_put_off()
    assert lobby.matches()[0].state == "arranged"
    lobby.hang_up(*duel.players, seconds=62)
    lobby.closed()
    ada = duel.players[ADA]
    assert ada.connect().say(ada.asked).expect(Ticket).secret == duel.tickets[ADA].secret
    assert duel.finish().after == 1342


def test_a_liar_cannot_keep_a_match_open_for_ever(lobby):
    duel = lobby.duel()
    lobby.clock.skipped += 41 * 60
    assert ruling(duel, BOB) == (("aborted", "aborted"), "no-show")


def test_a_liar_cannot_hold_back_a_forgery_until_nobody_can_answer_it(lobby):
    duel = lobby.duel().play(ticks=250)
    forged = duel.fork()
    duel.play(until_score=1)
    forged.histories[ADA] = duel.histories[ADA]
    forged.histories[BOB].append([Command("position", (5, 5))])
    forged.idle(BOB, duel.histories[BOB].frontier - forged.histories[BOB].frontier)
    lobby.hang_up(*duel.players, seconds=122)
    lobby.closed()
    assert (forged.report(BOB).results, lobby.board()) == (("aborted", "aborted"), [])
    assert (duel.report(ADA).reason, lobby.board()) == ("forgery", ADA_WON)
