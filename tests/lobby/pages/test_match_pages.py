"""Matches of every kind, played at a real lobby and then read on its site."""

import html
import re

import pytest

from lobby.messages import Queued, Ticket
from lobby.server.db.tables import matches
from lobby.server.pages import queries
from netcode.header import rules_to_wire
from netcode.wire.packing import pack
from swars.modes import Setup
from swars.modes.classic import CLASSIC
from tests.support.lobbies import Duel
from tests.support.population import EPOCH, add_club, add_duel, match_id
from tests.support.website import rows, words


@pytest.fixture
def quick(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite")


def page_of(lobby, header):
    return words(lobby.http.get(f"/matches/{header.match_id.hex()}").text)


def test_an_unrated_match_shows_its_result_its_origin_and_its_guest(quick):
    ada, bob = quick.person("Ada"), quick.person("Bob", guest=True)
    ada.challenge("Bob")
    duel = Duel([ada, bob.accept()])
    duel.finish()
    said = page_of(quick, duel.header)
    assert "Game over Ada 2 WIN Bob guest 0 LOSS This match is unrated." in said
    assert re.search("From challenge Stakes unrated .* Download the replay", said)
    (listed,), (his,) = rows(quick.http.get("/matches")), rows(quick.http.get("/players/Bob"))
    assert listed.startswith("Ada 2\N{EN DASH}0 Bob guest ranked · challenge · unrated 20")
    assert re.fullmatch(r"Loss Ada ranked · challenge [-\d]+ 0\N{EN DASH}2 unrated", his)


def test_a_private_match_is_in_play_only_while_it_is_and_has_no_replay(quick):
    ada, bob = quick.person("Ada"), quick.person("Bob")
    ada.challenge("Bob", private=True)
    duel = Duel([ada, bob.accept()])
    assert "In play" in page_of(quick, duel.header)
    duel.play().report(0)
    assert "No result yet" in page_of(quick, duel.header)
    duel.report(1)
    said = page_of(quick, duel.header)
    assert "Game over Ada 2 WIN" in said
    assert ("the lobby keeps no replay" in said, "Download" in said) == (True, False)


def test_a_match_that_both_have_walked_away_from_is_not_in_play(quick):
    duel = quick.duel()
    quick.hang_up(*duel.players, seconds=45)
    assert "No result yet" in page_of(quick, duel.header)


def test_a_match_that_the_lobby_does_not_referee_is_never_in_play(quick):
    room = {"room": "den", "rules": pack(rules_to_wire(CLASSIC.rules(Setup())))}
    quick.player("Ada").queue(**room).expect(Queued)
    said = page_of(quick, quick.player("Bob").queue(**room).expect(Ticket).header)
    assert ("Not refereed" in said, "In play" in said, "Download" in said) == (True, False, False)


def test_the_list_has_each_match_that_was_played_once_and_the_latest_first(lobby):
    add_club(lobby.database)
    with lobby.database.write() as connection:
        add_duel(connection, 1000, (1, 2), (900, 900), 0, ticks=0)
        at_once = [match_id(number) for number in range(60, 110)]
        together = matches.update().where(matches.c.id.in_(at_once))
        connection.execute(together.values(settled=EPOCH + 3600 * 60 + 0.1234567))
    listed, link = [], [None, "/matches"]
    while link and len(listed) < 4:
        text = lobby.http.get(html.unescape(link[1])).text
        listed.append([*map(bytes.fromhex, re.findall(r'href="./matches/(\w+)"', text))])
        link = re.search(r'rel="next" href="(.*?)"', text)
    in_order = [*map(match_id, range(60)), *sorted(at_once), *map(match_id, range(110, 132))]
    assert [len(page) for page in listed] == [queries.PAGE_LINES, queries.PAGE_LINES, 32]
    assert [each for page in listed for each in page] == in_order[::-1]
