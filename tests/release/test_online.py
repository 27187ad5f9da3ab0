"""Released clients at today's lobby, and today's at a released one."""

import socket

import pytest

from tests.support.certificates import Authority
from tests.support.duels import agreed, ending, verified
from tests.support.hosting import PASSWORD, Hosted
from tests.support.needs import need
from tests.support.release import HERE, against_a_release, output_of, signed_up

pytestmark = against_a_release

ONE_KILL = "--allow-bots", "--score-to", 1
ADA_WON = [("Ada", 1658, 1, 0), ("Bob", 1342, 0, 1)]


def board(member):
    return [(s["username"], s["rating"], s["wins"], s["losses"]) for s in member.leaderboard()]


def in_order(ada, bob, *options):
    """Whoever queues first is player 1."""
    first = ada.play("hard", *HERE, *options)
    first.says("Waiting for a")
    return first, bob.play("idle", *HERE, *options)


def test_a_client_alone_has_every_service_of_the_other_versions_lobby(versions, tmp_path):
    client, server = versions
    lobby = Hosted(server, tmp_path / "data", "--allow-bots")
    (ada,) = signed_up(lobby, tmp_path, Ada=client)
    game = ada.play("hard", "--mode", "swarm")
    game.says("score ")
    game.process.terminate()
    output_of(game)
    (score,) = game.report["score"]
    assert f"The lobby counted {score} points: a new best." in game.output

    said = client.ask("lobby_caller.py", lobby.invitation, PASSWORD, game.report["replay"])
    assert (said["registered"], said["logged in"], said["issued to"]) == ("Bob", "Ada", ["Bob"])
    assert (said["verdict"]["score"], said["verdict"]["after"]) == (score, score)
    assert [(s["rank"], s["username"], s["score"]) for s in said["board"]] == [(1, "Ada", score)]
    assert said["modes"][0] == "ranked"
    assert said["name taken"] == [409, "username", False]
    assert said["former password"] == [401, "password", False]
    assert said["logged out"] == [401, "token", False]


@pytest.mark.parametrize(
    ("server", "first", "second", "link"),
    [
        ("new", "old", "new", "relay"),
        ("new", "new", "old", "relay"),
        ("old", "new", "old", "relay"),
        ("new", "old", "old", "any"),
        ("new", "old", "new", "any"),
        ("old", "new", "new", "any"),
    ],
)
def test_a_rated_match_counts_in_any_mix(old, new, tmp_path, server, first, second, link):
    named = {"old": old, "new": new}
    lobby = Hosted(named[server], tmp_path / "data", *ONE_KILL)
    ada, bob = signed_up(lobby, tmp_path, Ada=named[first], Bob=named[second])
    games = in_order(ada, bob, *(("--link", link) if link == "relay" else ()))
    report = agreed(*games)
    assert (report["player"], report["outcome"], report["score"]) == (1, "win", [1, 0])
    assert board(bob) == ADA_WON
    assert "Your rating went from 1500 to 1658 (+158)." in games[0].output
    assert "Your rating went from 1500 to 1342 (-158)." in games[1].output
    for game, other_version in zip(games, (second, first), strict=True):
        links = set(game.report["net"]["first_arrivals"])
        if link == "relay":
            assert links == {"relay"}
            assert ending(verified(named[other_version], game)) == ending(report)
        else:
            assert links & {"zmq", "udp"}, "the players never swapped their addresses"


def test_a_released_player_takes_a_key_pin_and_meets_one_on_the_websocket(old, new, tmp_path):
    need(socket.has_dualstack_ipv6(), "IPv6 on loopback")
    file = Authority(tmp_path).issue()
    lobby = Hosted(new, tmp_path / "data", *ONE_KILL, "--certificate", file, "--pin", file)
    assert "/?key=" in lobby.invitation
    ada, bob = signed_up(lobby, tmp_path, Ada=old, Bob=new)
    # From an IPv6 address, Bob's own sockets reach neither the relay nor Ada.
    games = ada.play("hard", *HERE), bob.play("idle", "--bind", "::1")
    assert set(agreed(*games)["net"]["first_arrivals"]) == {"relay"}
    assert board(bob) == ADA_WON


def test_the_versions_share_an_unrated_room_at_todays_lobby(versions, new, tmp_path):
    lobby = Hosted(new, tmp_path / "data")
    ada, bob = signed_up(lobby, tmp_path, Ada=versions[0], Bob=versions[1])
    games = in_order(ada, bob, "--room", "Den", "--mode", "classic", "--score-to", 1)
    report = agreed(*games)
    assert (report["mode"], report["score"]) == ("classic", [1, 0])
    for game in games:
        assert "A match in a private room is unrated." in game.output
    assert board(ada) == []


def test_a_released_player_wins_by_testimony_when_todays_is_killed(old, new, tmp_path):
    lobby = Hosted(new, tmp_path / "data", "--allow-bots", "--stall-limit", 3)
    ada, bob = signed_up(lobby, tmp_path, Ada=old, Bob=new)
    first, second = in_order(ada, bob)
    second.says("score ")
    second.kill()
    assert "The lobby ruled that Bob stalled" in output_of(first)
    assert (first.report["outcome"], first.report["reason"]) == ("win", "timeout")
    assert board(ada) == ADA_WON
