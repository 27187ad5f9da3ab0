import pytest
from websockets.exceptions import ConnectionClosed

from lobby.messages import Cancel, Hello, Queued, Refused, Ticket, Welcome
from lobby.server.db.tables import matches
from lobby.server.matchmaking.pairing import WaitingPlayer, pair
from netcode.header import rules_to_wire
from netcode.wire.packing import pack
from swars.modes import Setup
from swars.modes.classic import CLASSIC
from tests.support.lobbies import Clock, Duel, Player, until_waiting


def paired(points, now, since=None):
    since = since or [0] * len(points)
    waiters = [WaitingPlayer("", p, since[n], n, b"", "", "", None) for n, p in enumerate(points)]
    return [(a.points, b.points) for a, b in pair(waiters, now)]


def test_the_nearest_in_rating_are_paired_first():
    assert paired([1000, 1150, 1160, 1190], now=0) == [(1150, 1160), (1000, 1190)]


def test_the_gap_widens_with_the_longer_wait():
    assert paired([1000, 1700], now=4.9, since=[4, 0]) == []
    assert paired([1000, 1700], now=5, since=[4, 0]) == [(1700, 1000)]


def test_a_ticket_fixes_one_match_for_both(lobby):
    duel = lobby.duel()
    a, b = duel.tickets
    assert (a.header, a.secret) == (b.header, b.secret)
    assert a.header.names == ("Ada", "Bob")
    assert a.header.signing_keys == tuple(signer.public_key for signer in duel.signers)
    assert a.header.rules.options["score_to"] == 2
    assert a.relay_pass != b.relay_pass
    ada = duel.players[0]
    assert ada.connect().say(ada.asked).expect(Ticket).header == a.header


def test_other_modes_protocols_and_rooms_are_kept_apart(lobby):
    rules = pack(rules_to_wire(CLASSIC.rules(Setup(score_to=7))))
    friend = lobby.player("Friend").queue(room=" Den", rules=rules)
    others = {"mode": "classic"}, {"protocol": 2}, {}, {"room": "other", "rules": rules}
    for number, asked in enumerate(others):
        lobby.player(f"p{number}").queue(**asked).expect(Queued)
    until_waiting(lobby, {"classic": 1, "ranked": 2, None: 2})
    online = lobby.http.get("/online").json()
    assert (online["online"], online["waiting"]) == (5, {"classic": 1, "ranked": 2})
    theirs = pack(rules_to_wire(CLASSIC.rules(Setup())))
    duel = Duel([friend, lobby.player("Pal").queue(room="DEN ", rules=theirs, bot=True)])
    assert (duel.header.rules.options["score_to"], duel.header.signing_keys) == (7, ())
    assert duel.tickets[0].note == "A match in a private room is unrated."


def test_cancelling_or_hanging_up_leaves_the_queue(lobby):
    ada = lobby.player("Ada")
    for leave in (lambda: ada.say(Cancel()), lambda: ada.socket.close()):
        ada.queue().expect(Queued)
        until_waiting(lobby, {"ranked": 1})
        leave()
        until_waiting(lobby, {})


def test_an_account_has_one_place_and_never_meets_itself(lobby):
    first = lobby.player("Ada").queue()
    first.expect(Queued)
    second = Player(lobby, "Ada", first.client).queue()
    assert "queued from somewhere else" in first.expect(Refused).message
    assert Duel([second, lobby.player("Bob").queue()]).header.names == ("Ada", "Bob")


def test_after_a_no_show_the_other_keeps_the_earlier_wait(lobby):
    ada = lobby.duel().players[0]
    cyd = lobby.player("Cyd").queue()
    cyd.expect(Queued)
    ada.queue(earlier_key=ada.asked.key)
    assert Duel([cyd, ada]).header.names == ("Ada", "Cyd")


def test_an_old_match_lends_nobody_its_wait(lobby):
    ada = lobby.duel().players[0]
    lobby.clock.skipped += 3600
    cyd = lobby.player("Cyd").queue()
    cyd.expect(Queued)
    ada.queue(earlier_key=ada.asked.key)
    assert Duel([cyd, ada]).header.names == ("Cyd", "Ada")


def test_what_cannot_be_rated_is_refused_with_the_reason(lobby):
    ada = lobby.player("Ada")
    for asked, words in (
        ({"mode": "chess\0"}, "It has: ranked, classic."),
        ({"mode": "swarm"}, "no board of ratings"),
        ({"version": 0}, "plays version 1 of the mode ranked, and you have version 0"),
        ({"bot": True}, "does not rate bots"),
        ({"room": "x", "rules": b"junk"}, "cannot use a message"),
        ({"room": "x" * 257}, "at most 256"),
    ):
        assert words in ada.connect().queue(**asked).expect(Refused).message
    for junk in (b"\xc1", "text", pack(("queue", {"key": 5})), pack(("testimony", {}))):
        ada.connect().socket.send(junk)
        assert ada.expect(Refused).status == 400
    assert ada.connect().say(Hello(1, "again")).expect(Refused).status == 400
    ada.connect()
    for _ in range(400):
        lobby.clock.skipped -= 0.05
        try:
            ada.say(Cancel())
        except ConnectionClosed:
            break
    assert ada.expect(Refused).status == 429


def test_a_full_lobby_says_so_and_recovers(lobbies, place):
    lobby = lobbies(place, max_sockets=1)
    ada, bob = lobby.player("Ada").queue(), lobby.player("Bob")
    ada.expect(Queued)
    assert bob.connect().expect(Refused) == Refused(
        "The lobby is full. Try again in a moment.", 503
    )
    ada.socket.close()
    until_waiting(lobby, {})
    assert bob.connect().expect(Welcome).username == "Bob"


@pytest.mark.e2e
def test_two_nodes_pair_their_players_with_each_other_and_nobody_twice(lobbies, postgres):
    url, clock = postgres.new_database(), Clock()
    nodes = lobbies(url, clock), lobbies(url, clock)
    across = nodes[0].duel(nodes[0].player("Ada"), nodes[1].player("Bob"))
    across.finish()
    assert across.verdict(0).after == 1658
    players = [nodes[n % 2].player(f"p{n}").connect() for n in range(60)]
    for player in players:
        player.queue()
    headers = {player.name: player.expect(Ticket).header for player in players}
    assert len({header.match_id for header in headers.values()}) == 30
    assert all(headers[other] == h for h in headers.values() for other in h.names)


def test_a_pair_that_meets_in_rooms_again_and_again_leaves_one_match_behind(lobby):
    rated = lobby.duel()
    rated.finish()
    room = {"room": "ours", "rules": pack(rules_to_wire(CLASSIC.rules(Setup())))}
    others = lobby.duel("Cyd", "Dee", **room)
    latest = [lobby.duel(*rated.players, **room) for _ in range(3)][-1]
    with lobby.database.read() as connection:
        kept = {match.id for match in connection.execute(matches.select())}
    assert kept == {duel.header.match_id for duel in (rated, others, latest)}
