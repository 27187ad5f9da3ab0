"""What a player can stream that was not played."""

from dataclasses import replace

from lobby.messages import Ticket
from lobby.messages.live import LiveRecords, StreamFrom, StreamPace
from lobby.server.live.merging import MergedReplay
from netcode.game import Command, Outcome, Result, Rules
from netcode.header import Header
from netcode.history import QUIT, Entry, Span
from netcode.replay import parse_replay
from swars.client.online import watch
from tests.support.viewers import Watcher, challenge, is_true, kept_rows, on_now, stream

FLY = Command("position", (640, 100))


def forged(duel, ticks):
    """A copy in which slot 0 will have flown off, while the true match goes on."""
    false = duel.fork()
    false.histories[0].append([FLY])
    false.idle(0, ticks - 1)
    false.histories[1] = duel.play(ticks=ticks).histories[1]
    return false


def with_the_opponents_commands_changed(duel):
    duel.play(ticks=200)
    return duel.span(0), replace(duel.span(1), entries=(Entry(5, QUIT),))


def longer_than_the_time(duel):
    for slot in (0, 1):
        duel.idle(slot, 60 * 120)
    return duel.span(0), duel.span(1)


def far_ahead_of_the_opponent(duel):
    duel.idle(0, 100)
    return duel.span(0), duel.span(1)


def larger_than_can_have_been_played(duel):
    duel.histories[0].append([Command("x" * 16, (2**60,) * 8)] * 9000)
    return duel.span(0), duel.span(1)


def test_a_bad_stream_is_stopped_and_costs_neither_the_socket_nor_the_other(sqlite_lobby):
    duel = challenge(sqlite_lobby)
    cheat = duel.players[0]
    for spans in (
        with_the_opponents_commands_changed,
        longer_than_the_time,
        far_ahead_of_the_opponent,
        larger_than_can_have_been_played,
    ):
        cheat.connect().say(cheat.asked).expect(Ticket)  # A new socket may try again.
        cheat.say(LiveRecords(duel.header.match_id, spans(duel.fork())))
        assert cheat.expect(StreamPace).seconds == 0, spans.__name__
        assert kept_rows(sqlite_lobby) == 0
    assert stream(duel.play(ticks=200), 1) == (20, 20)
    assert is_true(Watcher(sqlite_lobby).reaches(20), duel)
    assert duel.testify(0).frontiers == (20, 20)


def test_nobody_can_stream_another_pairs_match(sqlite_lobby):
    theirs, mine = challenge(sqlite_lobby).play(ticks=10), challenge(sqlite_lobby, "Cy", "Di")
    records = LiveRecords(theirs.header.match_id, (theirs.span(0), theirs.span(1)))
    for stranger in (mine.players[0], sqlite_lobby.person("Eve")):
        assert stranger.say(records).expect(StreamPace).seconds == 0
    assert kept_rows(sqlite_lobby) == 0


def test_an_endless_stream_of_nothing_runs_out(sqlite_lobby, monkeypatch):
    monkeypatch.setattr("lobby.server.live.storage.MAX_REPLAY_BYTES", 1024)
    duel = challenge(sqlite_lobby)
    for _ in range(4):
        stream(duel, 0)
    ada = duel.players[0].say(LiveRecords(duel.header.match_id, (duel.span(0), duel.span(1))))
    assert (ada.expect(StreamPace).seconds, kept_rows(sqlite_lobby)) == (0, 5)


def test_after_a_gap_a_player_is_told_where_to_go_on(sqlite_lobby):
    duel = challenge(sqlite_lobby).play(ticks=200)
    stream(duel, 0)
    duel.play(ticks=60)
    late = LiveRecords(duel.header.match_id, (duel.span(0, 50), duel.span(1, 50)))
    assert duel.players[0].say(late).expect(StreamFrom).frontiers == (20, 20)
    again = LiveRecords(duel.header.match_id, (duel.span(0), duel.span(1)))
    duel.players[0].say(again).say(LiveRecords(duel.header.match_id))
    assert duel.players[0].expect(StreamFrom).frontiers == (80, 80)
    assert is_true(Watcher(sqlite_lobby).reaches(80), duel)


def test_a_second_signed_history_gives_way_to_the_one_that_the_opponent_has(sqlite_lobby):
    duel = challenge(sqlite_lobby, score_to=9).play(ticks=181)
    stream(forged(duel, 30), 0)
    viewer = Watcher(sqlite_lobby)
    assert not is_true(viewer.reaches(31), duel)
    stream(duel.play(ticks=10), 1)
    assert is_true(viewer.reaches(41), duel)


def test_a_lone_forger_is_found_out_by_the_opponents_next_claim(sqlite_lobby):
    duel = challenge(sqlite_lobby).play(ticks=181)
    stream(forged(duel, 150), 0)
    assert on_now(sqlite_lobby)[0].score == (0, 0) != duel.played.score
    viewer = Watcher(sqlite_lobby)
    viewer.until(lambda shown: shown.notice == watch.DISPUTED)
    later = viewer.now + 2
    assert viewer.until(lambda shown: viewer.now > later).match.tick == 61
    duel.finish()
    assert viewer.ends().report.state_hash == duel.played.state_hash.hex()


def test_the_end_is_the_lobbys_ruling_whatever_was_streamed(sqlite_lobby):
    duel = challenge(sqlite_lobby).play(ticks=200)
    false = duel.fork()
    stream(false.play(), 0, last=True)
    viewer = Watcher(sqlite_lobby, match=duel.header.match_id.hex())
    viewer.reaches(false.played.tick)
    quit_ = Outcome((Result.LOSS, Result.WIN), "quit")
    duel.quit(0).report(0, quit_)
    duel.report(1, quit_)
    assert viewer.ends().outcome == quit_
    assert {shown.outcome for shown in viewer.seen} == {None, quit_}


def test_with_no_signatures_neither_player_speaks_for_the_other_once_both_stream():
    merged = MergedReplay(Header(bytes(16), Rules("any", 1, 2, {}), 1, ("Ada", "Bob"), 0), "1.1")
    merged.add(0, [Span(-180, 30), Span(-180, 30, (Entry(25, QUIT),))])
    merged.add(1, [Span(-180, 20), Span(-180, 20)])
    merged.update()
    replay = parse_replay(bytes(merged.data))
    assert (replay.history(0), replay.history(1)) == (Span(-180, 30), Span(-180, 20))
