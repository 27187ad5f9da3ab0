"""Tournaments at a real lobby, by its routes and its socket."""

import csv

import pytest

from lobby.client import tournaments
from lobby.messages import Queued, Refusal, Ticket
from lobby.messages.standings_csv import standings_csv
from lobby.messages.terms import Terms
from lobby.messages.tournaments import ASK_AGAIN, OVER, ReadyToPlay, TableLine, TournamentPlan
from tests.support.lobbies import Duel
from tests.support.needs import until

TERMS = Terms("ranked", score_to=1, rated=True)


def make(person, kind="round-robin", terms=TERMS, name="Cup", **plan):
    return tournaments.create(person.client, TournamentPlan(name, kind, terms, **plan)).code


def enter(code, *people):
    for person in people:
        person.ask(ReadyToPlay, code).expect(Queued)


def refusal_of(call, *args, **more):
    with pytest.raises(Refusal) as refused:
        call(*args, **more)
    return refused.value.status, str(refused.value)


def test_a_game_is_refereed_and_tells_its_tournament_and_the_cap_limits_only_ratings(
    lobbies, place
):
    lobby = lobbies(place, pair_cap=1)
    ada, bob, teacher = lobby.person("Ada"), lobby.person("Bob"), lobby.person("Tea", guest=True)
    code = make(teacher, "arena")
    enter(f"{code[:3]} {code[3:]}", ada, bob)
    tournaments.command(teacher.client, code, "start")
    assert Duel([ada, bob]).finish().after is not None
    for each in (ada, bob):
        each.ask(ReadyToPlay, code)
    assert "24 hours" in Duel([ada, bob]).finish().note
    enter(code, ada)
    tournaments.command(teacher.client, code, "finish")
    assert ada.dismissal()[0] == ASK_AGAIN
    assert ada.ask(ReadyToPlay, code).dismissal() == (OVER, "The tournament is over.")
    lines = tournaments.table(ada.client, code).standings
    assert [(line.points, line.wins, line.losses) for line in lines] == [(2, 1, 1), (2, 1, 1)]


def test_a_guest_plays_unrated_and_finds_the_match_again_after_the_end(lobby):
    ada, bob = lobby.person("Ada"), lobby.person("Bob", guest=True)
    code = make(ada)
    enter(code, ada, bob)
    tournaments.command(ada.client, code, "start")
    ticket = bob.expect(Ticket)
    assert ticket.header.signing_keys and "guest" in ticket.note and not ticket.may_rematch
    tournaments.command(ada.client, code, "finish")
    assert bob.connect().say(bob.asked).expect(Ticket).header == ticket.header


@pytest.mark.e2e
def test_two_nodes_arrange_each_game_once(lobbies, postgres):
    place = postgres.new_database()
    nodes = lobbies(place), lobbies(place)
    people = [nodes[n % 2].person(f"P{n}") for n in range(12)]
    code = make(people[0], "swiss")
    enter(code, *people)
    tournaments.command(people[0].client, code, "start")
    assert len({person.expect(Ticket).header.match_id for person in people}) == 6
    assert len(nodes[1].matches()) == len(tournaments.table(people[1].client, code).games) == 6


def test_only_the_organiser_runs_a_tournament(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite")
    ada, bob = lobby.person("Ada"), lobby.person("Bob")
    code = make(ada)
    make(ada, name="Hidden", listed=False)
    enter(code, bob)
    correction = {"first": "Ada", "second": "Bob", "result": "1-0"}
    for act in ("start", "pause", "finish", "remove", "result"):
        status, why = refusal_of(
            tournaments.command, bob.client, code, act, name="Bob", **correction
        )
        assert status == 403 and "organiser" in why
    assert "needs two players" in refusal_of(tournaments.command, ada.client, code, "start")[1]
    assert [(t.plan.name, t.organiser, t.entrants) for t in tournaments.listed(bob.client)] == [
        ("Cup", "Ada", 1)
    ]
    tournaments.command(ada.client, code, "remove", name="bob")
    assert bob.dismissal()[0] == ASK_AGAIN
    assert bob.ask(ReadyToPlay, code).dismissal()[0] == 403
    until(lambda: not tournaments.table(bob.client, code).standings)


def test_bad_plans_floods_and_guessed_codes_are_refused(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite")
    ada = lobby.person("Ada")
    for plan, words in (
        ({"name": " \x1b"}, "1 to 40"),
        ({"name": "x" * 41}, "1 to 40"),
        ({"kind": "ladder"}, "formats are"),
        ({"kind": "arena", "minutes": float("nan")}, "minutes"),
        ({"kind": "swiss", "rounds": 10**30}, "rounds"),
        ({"knockout": 4}, "arena or a Swiss"),
        ({"terms": Terms("ranked", best_of=3)}, "Only a knockout"),
        ({"terms": Terms("chess")}, "chess"),
        ({"terms": Terms("orbit", level="nowhere")}, "no level"),
        ({"show_up": 0}, "show up"),
    ):
        status, why = refusal_of(make, ada, **plan)
        assert status == 422 and words in why
    codes = [make(ada) for _ in range(10)]
    assert "Finish one first" in refusal_of(make, ada)[1]
    for wrong in ["\0", "٣٣٣٣٣٣", "../online", *["000000"] * 27]:
        assert ada.ask(ReadyToPlay, wrong).dismissal()[0] == 404
        assert refusal_of(tournaments.table, ada.client, wrong)[0] == 404
    assert ada.ask(ReadyToPlay, codes[0]).dismissal()[0] == 429


def test_a_name_stays_text_in_a_spreadsheet():
    names = ["-A1", "007", "1e5", "TRUE", "Ada", "R2-D2"]
    lines = [TableLine(1, name, 1.5, 1, 1, 0, 0.25, "active") for name in names]
    rows = list(csv.DictReader(standings_csv(lines).splitlines()))
    assert [row["name"] for row in rows] == ["'-A1", "'007", "'1e5", "'TRUE", "Ada", "R2-D2"]
    assert (rows[0]["points"], rows[0]["tie_break"]) == ("1.5", "0.25")
