"""Dishonest clients gain nothing, and cost the honest player nothing. Ada is honest and ahead."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import sqlalchemy as sa

from lobby.messages import EvidenceRequest, Refusal, Verdict
from lobby.server.db.tables import matches
from lobby.server.match_state import MatchState
from lobby.server.settings import DAY
from netcode.game import Command, Outcome, Result
from netcode.history import FIRST_TICK, SCORE
from netcode.replay import parse_replay
from tests.support.lobbies import open_game, recorded, solo_replay
from tests.support.needs import until

ADA, BOB = 0, 1
ADA_WON = [("Ada", 1658, 1, 0), ("Bob", 1342, 0, 1)]
BOB_WINS = Outcome((Result.LOSS, Result.WIN), "score")


def refused(player, replay):
    with pytest.raises(Refusal) as caught:
        player.client.report(replay)
    assert caught.value.field == "replay"
    return str(caught.value)


def test_an_honest_match_changes_both_ratings_and_leaves_a_replay_that_verifies(lobby):
    duel = lobby.duel().play()
    assert duel.report(ADA) is None
    match = duel.header.match_id.hex()
    assert duel.report(BOB) == Verdict(match, ("win", "loss"), "score", 0, 1500, 1342, "")
    assert duel.players[ADA].expect(Verdict).after == 1658
    assert lobby.board() == ADA_WON
    played = parse_replay(lobby.http.get(f"/replay/{match}").content).playback(open_game)
    played.run()
    assert played.score == (2, 0)
    ada = lobby.http.get(f"/user/{lobby.http.get('/username/ADA').json()['id']}").json()
    assert (ada["standings"]["ranked"]["rank"], ada["standings"]["ranked"]["wins"]) == (1, 1)
    assert ada["recent_matches"] == [lobby.http.get(f"/match/{match}").json()]


def test_a_false_score_is_ignored(lobby):
    duel = lobby.duel().play()
    duel.report(BOB, ending=BOB_WINS)
    duel.report(ADA)
    assert lobby.board() == ADA_WON


def test_edited_foreign_and_junk_replays_are_refused(lobby):
    duel, other = lobby.duel(), lobby.duel("Cyd", "Dee").play()
    harmless = duel.fork()
    duel.play().replay(BOB)
    for slot in (ADA, BOB):
        harmless.idle(slot, duel.histories[slot].frontier - FIRST_TICK)
    harmless.span(BOB)
    harmless.histories[ADA].signature = duel.histories[ADA].signature
    bob = duel.players[BOB]
    assert "signature" in refused(bob, recorded(duel.header, BOB, harmless.histories, BOB_WINS))
    reseeded = recorded(replace(duel.header, seed=1), BOB, duel.histories, BOB_WINS)
    for replay in (reseeded, duel.replay(ADA), other.replay(0), other.replay(1)):
        assert "did not issue" in refused(bob, replay)
    assert "not a replay" in refused(bob, b"I won")
    duel.finish()
    assert lobby.board() == ADA_WON


def test_a_truncated_report_does_not_end_a_match_that_is_still_on(lobby):
    duel = lobby.duel().play(until_score=1)
    duel.report(BOB)
    lobby.clock.skipped += 62
    lobby.until_put_off()
    assert duel.play().report(ADA).after == 1658


def test_reports_sent_many_times_at_once_count_once(lobby):
    duel = lobby.duel().play()
    sends = [(duel.players[slot].client, duel.replay(slot)) for slot in (ADA, BOB)] * 5
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda send: send[0].report(send[1]), sends))
    assert duel.report(ADA).after == 1658
    assert lobby.board() == ADA_WON


def test_one_report_is_enough_after_a_minute(lobby):
    duel = lobby.duel().play()
    duel.report(ADA)
    assert duel.report(ADA) is None
    lobby.clock.skipped += 62
    assert duel.players[ADA].expect(Verdict).after == 1658


def test_a_false_hash_convicts_its_signer_even_when_ahead(lobby):
    duel = lobby.duel("Bob", "Ada").play(until_score=1)
    duel.histories[0].append([Command(SCORE, (60, 12345, 1, 0))])
    duel.idle(1, 1)
    duel.report(1)
    assert duel.report(0).reason == "desync"
    assert lobby.board() == ADA_WON


def test_a_history_rewritten_in_mid_match_convicts_its_signer(lobby):
    duel = lobby.duel().play(ticks=250)
    framing_ada(duel).report(BOB, ending=BOB_WINS)
    duel.players[ADA].expect(EvidenceRequest)
    duel.testify(ADA, stalled=False)
    assert duel.verdict(ADA).reason == "forgery"
    assert lobby.board() == ADA_WON


def framing_ada(duel):
    """Play on, and give another past for Bob, in which Ada's honest claims would be false."""
    forged = duel.fork()
    duel.play(until_score=1)
    forged.histories[ADA] = duel.histories[ADA]
    forged.histories[BOB].append([Command("position", (5, 5))])
    forged.idle(BOB, duel.histories[BOB].frontier - forged.histories[BOB].frontier)
    return forged


def keep_testifying(lobby, duel, each_half_second, seconds=40):
    """Ada's last reply, once no more testimony is wanted or the time is up."""
    for _ in range(seconds * 2):
        lobby.clock.skipped += 0.5
        each_half_second()
        if not (heard := duel.testify(ADA)).again:
            break
    return heard


def test_a_forgery_slipped_in_just_before_the_ruling_frames_nobody(lobby):
    duel = lobby.duel().play(ticks=190)
    duel.report(BOB)
    duel.testify(ADA, stalled=False)
    lobby.clock.skipped += 50
    framing_ada(duel).testify(BOB, stalled=False)
    lobby.clock.skipped += 12
    lobby.until_put_off()
    assert duel.play().report(ADA).after == 1658


def test_a_forger_cannot_shut_the_other_out_by_using_up_his_own_time(lobbies, place):
    lobby = lobbies(place, stall_limit=2)
    duel = lobby.duel().play(ticks=190)
    duel.testify(BOB)
    before = duel.fork()
    forged = framing_ada(duel)
    forged.idle(ADA, 30)
    forged.testify(BOB)
    while (left := forged.testify(BOB).seconds_left)[BOB]:
        assert left[ADA]
        lobby.clock.skipped += 0.5
    before.testify(ADA)  # This one was on its way already, and shows nothing.
    keep_testifying(lobby, duel, lambda: None)
    assert duel.verdict(ADA).reason == "forgery"
    assert lobby.board() == ADA_WON


def test_a_killed_program_forfeits(lobbies, place):
    lobby = lobbies(place, stall_limit=5)
    duel = lobby.duel().play(until_score=1)
    duel.players[BOB].socket.close()
    duel.idle(ADA, 30)
    assert keep_testifying(lobby, duel, lambda: None).seconds_left == (5, 0)
    assert duel.verdict(ADA).reason == "timeout"
    assert lobby.board() == ADA_WON


def test_dripped_ticks_forfeit_though_every_request_is_answered(lobbies, place):
    lobby = lobbies(place, stall_limit=5)
    duel = lobby.duel().play(until_score=1)
    duel.idle(ADA, 30)

    def drip():
        duel.idle(BOB, 2)
        duel.testify(BOB)
        duel.idle(ADA, 2)

    keep_testifying(lobby, duel, drip)
    assert duel.verdict(ADA).reason == "timeout"
    assert lobby.board() == ADA_WON


def test_a_false_stall_passes_the_commands_on_and_charges_only_the_liar(lobbies, place):
    lobby = lobbies(place, stall_limit=5)
    duel = lobby.duel().play(until_score=1)
    deaf = duel.fork()
    duel.idle(ADA, 30)
    deaf.testify(BOB)
    duel.players[ADA].expect(EvidenceRequest)
    duel.testify(ADA)
    assert deaf.testify(BOB).spans == (duel.span(ADA, deaf.histories[ADA].frontier),)
    keep_testifying(lobby, duel, lambda: deaf.testify(BOB))
    assert duel.verdict(ADA).results == ("win", "loss")


def test_commands_that_a_peer_would_refuse_are_not_passed_on(lobby):
    duel = lobby.duel().play(until_score=1)
    far_ahead, impossible = duel.fork(), duel.fork()
    far_ahead.idle(BOB, 500)
    impossible.histories[BOB].append([Command("teleport", (1, 1))])
    for lie in (far_ahead, impossible):
        assert lie.testify(BOB).frontiers == (FIRST_TICK, FIRST_TICK)
    assert duel.testify(ADA).spans == ()


def test_stalling_one_who_never_came_wins_nothing(lobbies, place):
    lobby = lobbies(place, stall_limit=2)
    duel = lobby.duel()
    duel.idle(ADA, 20)
    keep_testifying(lobby, duel, lambda: None)
    assert duel.verdict(ADA).note == "The match ended before it began, so it does not count."
    assert lobby.board() == []


def test_quitting_loses(lobby):
    duel = lobby.duel("Bob", "Ada").play(until_score=1).quit(0)
    duel.report(0)
    assert duel.report(1).reason == "quit"
    assert lobby.board() == ADA_WON


def test_a_pair_past_its_daily_cap_is_told_beforehand(lobbies, place):
    lobby = lobbies(place, pair_cap=1)
    first = lobby.duel().play()
    first.report(ADA)
    lobby.hang_up(first.players[BOB], seconds=41)
    overtaking = lobby.duel(*first.players)
    first.report(BOB)
    assert "1 rated match in 24 hours" in overtaking.finish().note
    capped = lobby.duel(*first.players)
    assert "unrated" in capped.tickets[0].note
    assert capped.header.signing_keys == ()
    assert lobby.board() == ADA_WON
    lobby.clock.skipped += DAY
    assert lobby.duel(*first.players).tickets[0].note == ""


def test_a_solo_score_is_what_the_replay_gives_on_my_own_seed_in_real_time(lobby):
    ada, bob = lobby.player("Ada"), lobby.player("Bob")
    header = ada.client.solo_header("swarm", 1)
    replay, score = solo_replay(header)
    lobby.clock.skipped -= 100
    assert "longer than the time" in refused(ada, replay)
    lobby.clock.skipped += 120
    assert "did not issue" in refused(bob, replay)
    assert "did not issue" in refused(ada, solo_replay(replace(header, seed=7))[0])
    assert ada.client.report(replay).after == ada.client.report(replay).score == score > 0
    assert [line[:2] for line in lobby.board("swarm")] == [("Ada", score)]


def test_commands_after_the_end_of_a_solo_game_are_not_kept(lobby):
    ada = lobby.player("Ada")
    header = ada.client.solo_header("swarm", 1)
    replay, score = solo_replay(header)
    (history,) = parse_replay(replay).playback(open_game).histories
    for _ in range(5000):
        history.append([Command("position", (500, 500))] * 2)
    lobby.clock.skipped += 120
    verdict = ada.client.report(recorded(header, 0, [history], None))
    kept = lobby.http.get(f"/replay/{verdict.match}").content
    assert len(kept) < len(replay) + 100
    played = parse_replay(kept).playback(open_game)
    played.run()
    assert (played.score, played.outcome.reason) == ((score,), verdict.reason)


def test_matches_that_nobody_played_are_forgotten(lobby):
    lobby.duel()
    lobby.clock.skipped += 8 * DAY
    lobby.closed()
    lobby.clock.skipped += 61

    def gone():
        with lobby.database.read() as connection:
            return connection.scalar(sa.select(matches.c.id)) is None

    until(gone)


def test_downtime_does_not_run_out_the_wait_for_the_second_report(lobbies, place):
    before = lobbies(place)
    duel = before.duel().play()
    duel.report(BOB)
    complete = before.duel("Cyd", "Dee").play()
    complete.report(0)
    before.close()
    with before.database.write() as connection:
        this = matches.c.id == complete.header.match_id
        connection.execute(matches.update().where(this).values(state=MatchState.EVIDENCE_COMPLETE))
    before.database.close()
    before.clock.skipped += 3600
    after = lobbies(place, before.clock)
    # This one's node died while ruling on it, so it needs no more evidence.
    until(lambda: after.http.get(f"/match/{complete.header.match_id.hex()}").is_success, "a sweep")
    assert [line[0] for line in after.board()] == ["Cyd", "Dee"]
    after.clock.skipped += 60
    until(lambda: len(after.board()) == 4, "the minute to pass")
