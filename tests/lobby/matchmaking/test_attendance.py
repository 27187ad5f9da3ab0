"""Who must wait before queueing: an account that is in a match, or that leaves countdowns."""

import pytest

from lobby.messages import Queued, Refused
from netcode.history import QUIT
from tests.support.lobbies import Player

ADA, BOB = 0, 1


def hold(player):
    """By a new socket and a new key. None if the player is queued."""
    again = Player(player.lobby, player.name, player.client).queue(mode="classic")
    answer = again.expect(Queued | Refused)
    again.socket.close()
    return answer if isinstance(answer, Refused) else None


def test_an_account_in_a_rated_match_waits_until_it_has_reported(lobby):
    duel = lobby.duel()
    refused = hold(duel.players[ADA])
    assert (refused.status, refused.refusal().passing, refused.wait > 0) == (429, True, True)
    assert refused.message.startswith("This account is still in a match.")
    lobby.clock.skipped += 122
    lobby.until_put_off()
    assert hold(duel.players[ADA])
    duel.play().report(ADA)
    assert (hold(duel.players[ADA]), bool(hold(duel.players[BOB]))) == (None, True)


@pytest.mark.parametrize(("complaint", "seconds"), [(False, 11), (True, 41)])
def test_a_program_that_died_locks_its_account_out_only_briefly(lobby, complaint, seconds):
    duel = lobby.duel().play(ticks=200)
    if complaint:
        duel.testify(BOB)
    lobby.hang_up(duel.players[ADA], seconds=0)
    assert 0 < hold(duel.players[ADA]).wait < seconds
    lobby.clock.skipped += seconds
    assert hold(duel.players[ADA]) is None


def test_a_liar_who_calls_a_running_match_a_no_show_has_left_it(lobby):
    duel = lobby.duel("Bob", "Ada").play(until_score=1)
    bob = duel.players[0]
    bob.queue(earlier_key=bob.asked.key).expect(Queued)
    assert duel.finish().results == ("loss", "win")


def leave_a_countdown(lobby, players):
    duel = lobby.duel(*players).play(ticks=30).quit(BOB)
    duel.report(BOB)
    assert duel.report(ADA).reason == "no-show"


def test_leaving_countdowns_earns_a_wait_that_grows_and_is_forgotten(lobby):
    ada, bob = players = lobby.player("Ada"), lobby.player("Bob")
    for wait in (0, 0, 30, 60, 120, 120):
        leave_a_countdown(lobby, players)
        refused = hold(bob)
        assert (refused.wait if refused else 0) == pytest.approx(wait, abs=5)
        lobby.clock.skipped += wait
    assert refused.message == (
        "You have left several matches during the countdown, so you join the queue in "
        f"{refused.wait:.0f} s."
    )
    lobby.clock.skipped += 1800
    leave_a_countdown(lobby, players)
    assert (hold(ada), hold(bob)) == (None, None)


def test_a_liar_who_kills_the_program_in_the_countdown_has_left_it_too(lobby):
    duel = lobby.duel().play(ticks=30)
    duel.idle(ADA, 30)
    for _ in range(12):
        duel.testify(ADA)
        lobby.clock.skipped += 1
    lobby.hang_up(*duel.players, seconds=122)
    assert (lobby.closed().reason, lobby.left_countdown()) == ("no-show", ["Bob"])


def test_a_liar_who_calls_a_no_show_at_once_has_left_the_countdown(lobby):
    ada, bob = lobby.duel().players
    bob.queue(mode="classic", earlier_key=bob.asked.key).expect(Queued)
    lobby.clock.skipped += 15
    ada.queue(earlier_key=ada.asked.key).expect(Queued)
    lobby.clock.skipped += 107
    assert (lobby.closed().reason, lobby.left_countdown()) == ("no-show", ["Bob"])


def test_a_liar_cannot_blame_a_no_show_on_one_whom_he_never_met(lobby):
    duel = lobby.duel()
    duel.idle(BOB, 30)
    for _ in range(12):
        duel.testify(BOB)
        lobby.clock.skipped += 1
    lobby.hang_up(*duel.players, seconds=122)
    assert (lobby.closed().reason, lobby.left_countdown()) == ("no-show", [])


def test_leaving_a_countdown_from_which_the_opponent_has_vanished_is_free(lobby):
    duel = lobby.duel().play(ticks=30)
    duel.idle(ADA, 30)
    duel.histories[ADA].append([QUIT])
    duel.report(ADA)
    lobby.hang_up(*duel.players, seconds=62)
    assert (lobby.closed().reason, lobby.left_countdown()) == ("no-show", [])
