"""Guests, and who is seen to be present."""

import pytest

from lobby.client import Client, people
from lobby.invitation import Invitation
from lobby.messages import Queued, Refusal
from lobby.messages.people import Rating
from lobby.server.matchmaking import presence
from lobby.server.settings import DAY
from tests.support.lobbies import PASSWORD
from tests.support.needs import until


def visitor(lobby):
    return Client(Invitation.parse(lobby.url))


def doing(lobby, **asked):
    lobby.clock.skipped += 1  # Past the cache.
    present = people.present_players(visitor(lobby), **asked)
    return [(player.username, player.rating, player.activity) for player in present]


def test_a_guest_plays_unrated_and_a_password_keeps_the_name_and_the_history(lobby):
    ada, bob = lobby.person("Ada", guest=True), lobby.person("Bob")
    assert ada.challenge("Bob", rated=True).dismissal()[0] == 403
    verdict = lobby.duel(ada, bob).finish()
    assert (verdict.results, verdict.after, lobby.board()) == (("win", "loss"), None, [])
    with pytest.raises(Refusal, match="Ada is a guest"):
        visitor(lobby).log_in("Ada", PASSWORD)
    ada.client.change_password("", PASSWORD)
    assert visitor(lobby).log_in("ada", PASSWORD) == "Ada"
    me = people.own_account(ada.client)
    assert (me.guest, me.ratings[0]) == (False, Rating("ranked", 1500))
    assert len(lobby.http.get(f"/user/{me.id}").json()["recent_matches"]) == 1
    assert lobby.duel(ada, bob).finish().after == 1342


def test_only_a_guest_can_set_a_password_without_the_present_one(lobby):
    with pytest.raises(Refusal, match="present password"):
        lobby.player("Ada").client.change_password("", "another passphrase")


def test_a_guest_cannot_take_a_name_that_is_in_use(lobby):
    lobby.player("Ada"), lobby.person("Bob", guest=True)
    for name in ("aDA", "bob"):
        with pytest.raises(Refusal, match="is taken"):
            visitor(lobby).enter_as_guest(name)


@pytest.mark.parametrize("logs_out", [True, False])
def test_a_guest_who_has_gone_gives_the_name_up_and_an_account_never_does(lobby, logs_out):
    ada, bob = visitor(lobby), lobby.player("Bob").client
    ada.enter_as_guest("Ada")
    if logs_out:
        ada.log_out(), bob.log_out()
    else:
        lobby.clock.skipped += 31 * DAY
    assert visitor(lobby).register("Ada", PASSWORD) == "Ada"
    assert lobby.http.get("/user/2").json()["username"] == "Guest 2"
    with pytest.raises(Refusal, match="Log in again"):
        people.own_account(ada)
    with pytest.raises(Refusal, match="is taken"):
        visitor(lobby).enter_as_guest("Bob")


def test_guests_are_let_in_only_where_the_host_says_so(lobbies, place):
    client = visitor(lobbies(place, guests=False))
    assert not client.presence().guests
    with pytest.raises(Refusal, match="takes no guests"):
        client.enter_as_guest("Ada")


def test_thirty_guests_at_one_address_are_let_in_and_a_flood_is_not(lobbies, place):
    lobby, school = lobbies(place, clock=lambda: 1e9), {"X-Forwarded-For": "203.0.113.9"}
    entering = ({"username": f"pupil{n}"} for n in range(301))
    statuses = [lobby.http.post("/guest", json=b, headers=school).status_code for b in entering]
    assert statuses == [200] * 300 + [429]


def test_everybody_sees_who_is_here_and_what_each_is_doing(lobby):
    ada, bob, _ = lobby.person("Ada"), lobby.person("bob"), lobby.person("Cy", guest=True)
    dee, eve = lobby.person("Dee"), lobby.player("Eve")
    lobby.duel(ada, bob)
    dee.challenge("Cy").expect(Queued)
    eve.queue().expect(Queued)
    everybody = [
        ("Ada", 1500, "playing"),
        ("bob", 1500, "playing"),
        ("Cy", None, "idle"),
        ("Dee", 1500, "challenging"),
        ("Eve", 1500, "queued"),
    ]
    until(lambda: doing(lobby) == everybody)
    assert doing(lobby, name_start="B", mode="swarm") == [("bob", None, "playing")]
    assert doing(lobby, name_start="\0") == []
    dee.socket.close()
    until(lambda: doing(lobby) == [each for each in everybody if each[0] != "Dee"])


def test_a_crowd_is_listed_only_in_part_and_anybody_is_found_by_name(lobby, monkeypatch):
    monkeypatch.setattr(presence, "MOST_LISTED", 2)
    for name in ("Ada", "Bob", "Cy"):
        lobby.person(name)
        until(lambda name=name: doing(lobby, name_start=name))
    assert [name for name, *_ in doing(lobby)] == ["Bob", "Cy"]


def test_a_name_that_cannot_be_had_comes_with_a_spelling_that_can(lobby):
    refused = lobby.http.post("/guest", json={"username": "Zoë Müller"}).json()
    assert refused["error"].endswith(" Try Zoe_Muller.")
