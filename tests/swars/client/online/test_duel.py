"""A match on a ticket: real drivers and sessions, a simulated link, and a scripted lobby."""

import pytest

from lobby import messages
from lobby.messages import EvidenceRequest, Heard, Queue, Refused, Welcome
from netcode.history import FIRST_TICK, QUIT
from netcode.replay import parse_replay
from swars.client.match.snapshot import Phase
from swars.modes import Setup
from swars.modes.classic import RANKED
from swars.modes.classic.controls import click
from swars.modes.registry import open_game
from tests.support.online_players import OnlinePlayers, verdict

ONE_SECOND = RANKED.rules(Setup(time_limit=1))
NEVER_BEGAN = "The match ended before it began, so it does not count."
GAINED = "Your rating went from 1500 to 1658 (+158)."


def said_to_referee(player):
    return player.socket.sent_of(messages.Testimony)


def until_reported(world):
    world.until(lambda: all(player.access.reports for player in world.players))


def stalled():
    world = OnlinePlayers().play()
    world.cut()
    world.until(lambda: all(map(said_to_referee, world.players)))
    return world, *world.players


def test_a_rated_match_is_reported_with_its_signatures_and_ends_on_the_verdict():
    world = OnlinePlayers().play(rules=ONE_SECOND)
    until_reported(world)
    ada, bob = world.players
    assert (ada.snapshot.phase, ada.snapshot.report, len(ada.saved.names())) == (
        Phase.ENDED,
        None,
        1,
    )
    draw = verdict(("draw", "draw"), "time", 1500, 1500)
    ada.access.reports[0].answer(draw)
    bob.socket.say(draw)
    world.step()
    for slot, player in enumerate(world.players):
        replay = parse_replay(player.access.reports[0].asked)
        played = replay.playback(open_game)
        played.run()
        assert (replay.slot, replay.header) == (slot, world.tickets[0].header)
        assert (played.tick, played.state_hash.hex()) == (60, player.snapshot.report.state_hash)
        assert (player.ending, player.snapshot.rematch) == (("draw", "time"), None)
        assert player.snapshot.lines == ("Your rating went from 1500 to 1500 (+0).",)
        assert said_to_referee(player) == []


def test_an_unrated_match_says_why_and_tells_the_lobby_nothing():
    world = OnlinePlayers().play(rules=ONE_SECOND, note="A private match is unrated.")
    ada = world.players[0]
    assert ada.snapshot.notice == "A private match is unrated."
    world.cut()
    world.run(2)
    world.cut(False)
    world.until(lambda: ada.snapshot.report)
    assert (ada.ending, ada.access.reports, said_to_referee(ada)) == (("draw", "time"), [], [])


@pytest.mark.parametrize(
    ("phase", "endings", "lines"),
    [
        (Phase.COUNTDOWN, (("aborted", "no-show"),) * 2, (NEVER_BEGAN,)),
        (Phase.PLAYING, (("win", "quit"), ("loss", "quit")), ()),
    ],
)
def test_a_quit_is_reported_and_the_quitter_waits_least_for_the_lobby(phase, endings, lines):
    world = OnlinePlayers().queue().pair().until_all(phase)
    ada, bob = world.players
    bob.driver.quit()
    reported, left = {}, {}
    while len(left) < 2 and world.now < 30:
        world.step()
        assert not ada.snapshot.outcome or ada.snapshot.outcome.reason == endings[0][1]
        reported = {p.name: world.now for p in world.players if p.access.reports} | reported
        left = {p.name: world.now for p in world.players if p.snapshot.report} | left
    assert {name: left[name] - reported[name] for name in left} == {"Ada": 10, "Bob": 3}
    assert (ada.ending, bob.ending) == endings
    assert bob.snapshot.lines == (
        *lines,
        "The lobby cannot be reached. The result is saved, and will be sent again.",
    )


def test_a_complaint_follows_half_a_second_of_prediction_and_half_a_second_held():
    world = OnlinePlayers().play()
    world.cut()
    assert world.until(lambda: said_to_referee(world.players[0])) == pytest.approx(1, abs=0.05)


def test_a_player_who_has_reported_testifies_no_more():
    world = OnlinePlayers().play(rules=ONE_SECOND)
    until_reported(world)
    world.players[0].socket.say(EvidenceRequest())
    world.run(1)
    assert said_to_referee(world.players[0]) == []


def test_testimony_is_whole_at_first_and_then_goes_on_from_where_the_lobby_has_heard():
    world, ada, _ = stalled()
    (first,) = said_to_referee(ada)
    frontiers = tuple(span.frontier for span in first.spans)
    assert ([span.start for span in first.spans], first.stalled) == ([FIRST_TICK] * 2, True)
    assert frontiers[0] - frontiers[1] == 30
    assert world.until(lambda: len(said_to_referee(ada)) == 2) == pytest.approx(5, abs=0.04)
    ada.socket.say(Heard(frontiers, (), (30.0, 12.5), again=True))
    assert world.until(lambda: len(said_to_referee(ada)) == 3) == 6 / 32
    assert tuple(span.start for span in said_to_referee(ada)[2].spans) == frontiers
    assert (ada.snapshot.phase, ada.snapshot.pause_left) == (Phase.PAUSED, 12.5)
    assert ada.snapshot.lines == (
        "Whoever holds the match up forfeits it.",
        "If you leave now and Bob comes back, you lose.",
    )

    ada.access.go_down()
    world.run(16)
    assert ada.snapshot.lines == (
        "The lobby cannot be reached either.",
        "If you leave, you lose only if the lobby sees Bob waiting for you.",
    )
    ada.access.down, sockets = False, len(ada.access.sockets)
    world.until(lambda: len(ada.access.sockets) > sockets)
    ada.socket.say(Welcome("Ada"), world.tickets[0])
    world.step()
    assert (said_to_referee(ada), len(ada.socket.sent_of(Queue))) == ([first], 1)


def test_the_opponents_commands_reach_me_through_the_lobby():
    world, ada, bob = stalled()
    held_at, (bobs,) = ada.snapshot.match.tick, said_to_referee(bob)
    ada.socket.say(Heard((FIRST_TICK, FIRST_TICK), bobs.spans[1:], (30.0, 30.0), again=True))
    world.run(1)
    assert held_at < ada.snapshot.match.tick == bobs.spans[1].frontier + 30


def test_a_request_for_evidence_is_answered_once_without_a_complaint():
    world = OnlinePlayers().play()
    ada = world.players[0]
    ada.socket.say(EvidenceRequest())
    world.step()
    ada.socket.say(Heard((0, 0), (), (30.0, 30.0), again=False))
    world.run(1)
    assert [testimony.stalled for testimony in said_to_referee(ada)] == [False]


def test_a_verdict_ends_a_stall():
    world, ada, _ = stalled()
    ada.socket.say(verdict(reason="timeout"))
    world.until(lambda: ada.snapshot.report)
    assert ada.ending == ("win", "timeout")
    assert ada.snapshot.lines == (GAINED, "The lobby ruled that Bob stalled the match.")


def test_the_verdict_overrides_a_desync():
    world = OnlinePlayers().play()
    ada, bob = world.players
    bob.snapshot.match.game.torpedo_speed += 1
    ada.driver.order(click("torpedo", 1280, 0))
    until_reported(world)
    assert [player.snapshot.outcome.reason for player in world.players] == ["desync"] * 2
    ada.access.reports[0].answer(verdict(reason="desync"))
    bob.access.reports[0].answer(verdict(reason="desync", after=None, note="Over the daily cap."))
    world.step()
    assert (ada.ending, ada.snapshot.outcome.results) == (("win", "desync"), ("win", "loss"))
    assert ada.snapshot.lines == (
        GAINED,
        "The lobby found that Bob claimed a score which the commands do not give.",
    )
    assert bob.ending == ("loss", "desync")
    assert bob.snapshot.lines == ("Over the daily cap.", ada.snapshot.lines[1])


def signed_a_quit(player):
    replay = parse_replay(player.access.reports[0].asked)
    return QUIT in [entry.command for entry in replay.history(replay.slot).entries]


def test_a_pause_that_no_lobby_ends_is_counted_down_and_given_up():
    world, ada, _ = stalled()
    ada.access.go_down()
    world.run(20)
    assert ada.snapshot.pause_left == pytest.approx(39.5, abs=0.1)
    assert world.until(lambda: ada.snapshot.outcome) == pytest.approx(39.5, abs=0.1)
    world.until(lambda: ada.snapshot.report)
    assert (ada.ending, signed_a_quit(ada)) == (("aborted", "unsettled"), False)
    assert ada.snapshot.lines[0].startswith("The lobby has yet to rule on this match.")


@pytest.mark.parametrize(
    ("may_leave", "cost", "reason"),
    [
        (False, "If you leave now and Bob comes back, you lose.", "unsettled"),
        (
            True,
            "If you leave now, the match does not count, unless Bob has already finished it.",
            "abandoned",
        ),
    ],
)
def test_leaving_a_pause_costs_what_the_screen_said(may_leave, cost, reason):
    world, ada, _ = stalled()
    frontiers = tuple(span.frontier for span in said_to_referee(ada)[0].spans)
    ada.socket.say(Heard(frontiers, (), (30.0, 18.0), True, may_leave))
    world.step()
    assert ada.snapshot.lines[1] == cost
    ada.driver.quit()
    world.until(lambda: ada.snapshot.report)
    assert (ada.ending, signed_a_quit(ada)) == (("aborted", reason), not may_leave)


def test_a_login_that_ends_in_mid_match_is_said_in_play_and_in_a_pause():
    world = OnlinePlayers().play()
    ada, ended = world.players[0], "Your login has expired or was ended. Log in again."
    ada.socket.say(Refused(ended, 401))
    world.run(0.25)
    said = f"The lobby has stopped listening to this game. {ended}"
    assert (ada.snapshot.phase, ada.snapshot.notice) == (Phase.PLAYING, said)
    world.cut()
    world.until_all(Phase.PAUSED)
    assert ada.snapshot.lines[0] == said
