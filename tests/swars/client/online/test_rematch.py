"""Challenges, rematches and series, as the online driver plays them on a simulated clock."""

from dataclasses import replace

from lobby.messages import Cancel, Queued, Welcome
from lobby.messages.challenging import (
    AcceptChallenge,
    AskRematch,
    Challenge,
    ChallengeOffer,
    Greet,
    Greeted,
    Inbox,
    NoMatch,
)
from lobby.messages.terms import Terms
from swars.client.match.series import Series
from swars.client.match.snapshot import Phase, Rematch
from swars.modes import Setup
from swars.modes.classic import RANKED
from tests.support.online_players import MATCH_ID, OnlinePlayers, verdict

SHORT = RANKED.rules(Setup(time_limit=1))
OFFER = ChallengeOffer(b"first", "bob", 1500, Terms("ranked"), 1, False)


def alone(*said, **asked):
    world = OnlinePlayers(1, **asked)
    (ada,) = world.players
    ada.socket.say(*said)
    world.step(), world.step()
    return world, ada


def welcome(name="Ada"):
    return Welcome(name, ("challenges",))


def after_adas_win(**ticket):
    world = OnlinePlayers().queue()
    for player in world.players:
        player.socket.say(welcome(player.name))
    world.pair(SHORT, may_rematch=True, **ticket)
    world.until(lambda: all(player.access.reports for player in world.players))
    for player in world.players:
        player.access.reports[0].answer(verdict())
    world.step()
    return world, *world.players


def test_a_challenge_waits_for_the_welcome_and_an_older_lobby_is_told_apart():
    world, ada = alone(challenge="Bob", score_to=3, best_of=3)
    assert ada.socket.sent_of(Challenge) == []
    ada.socket.say(welcome(), Queued())
    world.step()
    assert ada.socket.sent_of(Challenge)[0].terms == Terms("ranked", score_to=3, best_of=3)
    assert ada.snapshot.lines == ("Waiting for Bob to accept: ranked, to 3, best of 3, unrated.",)
    _, ada = alone(Welcome("Ada"), challenge="Bob")
    assert (ada.snapshot.phase, ada.socket.sent_of(Challenge)) == (Phase.FAILED, [])
    assert "older release" in ada.snapshot.lines[0]


def test_a_hold_is_asked_through_on_the_same_socket_and_a_decline_ends_the_wait():
    world, ada = alone(welcome(), challenge="Bob")
    (asked,) = ada.socket.sent_of(Challenge)
    ada.socket.say(NoMatch(asked.key, "Wait a little.", 429, 9.0))
    world.run(2.5)
    assert (ada.snapshot.lines, ada.socket.sent_of(Challenge)) == (("Wait a little.",), [asked] * 2)
    ada.socket.say(NoMatch(asked.key, "Bob has declined.", 403))
    world.step()
    assert (ada.ending, ada.snapshot.lines) == (("aborted", "refused"), ("Bob has declined.",))


def test_accept_takes_only_that_players_challenge_and_waits_on_if_it_is_withdrawn():
    eves = replace(OFFER, id=b"eve's", name="Eve")
    world, ada = alone(welcome(), Inbox((eves, OFFER)), accept="Bob", wait=5)
    (taken,) = ada.socket.sent_of(AcceptChallenge)
    ada.socket.say(NoMatch(taken.key, "Gone.", 404))
    world.run(1)
    assert ada.snapshot.lines == ("Waiting for a challenge from Bob.",)
    assert [each.offer for each in ada.socket.sent_of(AcceptChallenge)] == [b"first"]
    world.run(5)
    assert ada.snapshot.lines == ("No opponent came within 5 s.",)


def test_a_challenge_in_a_mode_that_i_lack_is_not_accepted():
    _, ada = alone(welcome(), Inbox((replace(OFFER, mode_version=99),)), accept="Bob")
    assert (ada.ending, ada.socket.sent_of(AcceptChallenge)) == (("aborted", "refused"), [])


def test_a_rematch_is_asked_for_and_seen_and_played_with_the_series_score():
    world, ada, bob = after_adas_win()
    assert (ada.snapshot.rematch, ada.snapshot.series) == (Rematch(False, False), None)
    ada.driver.rematch()
    bob.socket.say(Inbox((replace(OFFER, rematch_of=MATCH_ID),)))
    world.step()
    assert [ada.snapshot.rematch, bob.snapshot.rematch] == [
        Rematch(True, False),
        Rematch(False, True),
    ]
    bob.driver.rematch()
    world.step()
    keys = tuple(player.socket.sent_of(AskRematch)[0].key for player in world.players)
    header = replace(world.tickets[0].header, match_id=bytes(16), signing_keys=keys)
    for player, ticket, key in zip(world.players, world.tickets, keys, strict=True):
        player.socket.say(replace(ticket, key=key, header=header, series=(1, 0)))
    world.until_all(Phase.PLAYING)
    assert (ada.snapshot.match.header, ada.snapshot.series) == (header, Series((1, 0)))


def test_a_series_goes_on_by_itself_until_it_is_won():
    world, ada, _ = after_adas_win(best_of=3)
    assert (ada.snapshot.continues, ada.snapshot.series) == (True, Series((1, 0), 3))
    assert 3.9 < world.until(lambda: ada.socket.sent_of(AskRematch)) < 4.1
    world, ada, _ = after_adas_win(best_of=3, series=(1, 1))
    world.run(10)
    assert (ada.snapshot.continues, ada.socket.sent_of(AskRematch)) == (False, [])
    assert ada.snapshot.series.in_words(("Ada", "Bob")) == "Ada wins the series 2-1."


def test_my_wish_for_a_rematch_is_withdrawn_when_the_opponent_leaves():
    world, ada, bob = after_adas_win()
    ada.driver.rematch()
    bob.driver.quit()
    world.run(1)
    assert (ada.snapshot.rematch, ada.snapshot.lines[-1]) == (None, "Bob has left.")
    assert ada.socket.sent[-1] == Cancel()


def test_a_greeting_stays_beside_the_result_and_an_unknown_one_is_not_shown():
    world, ada, bob = after_adas_win()
    ada.driver.greet("good-game")
    bob.socket.say(Inbox((), Greeted(MATCH_ID, "good-game")))
    ada.socket.say(Inbox((), Greeted(MATCH_ID, "you stink")))
    world.step()
    assert ada.socket.sent[-1] == Greet(MATCH_ID, "good-game")
    assert (bob.snapshot.parting_words, ada.snapshot.parting_words) == ("Ada: Good game.", "")
