"""Tournaments from the menus, at a real lobby."""

import pytest

from lobby.client import tournaments
from lobby.messages import Queued
from lobby.messages.terms import Terms
from lobby.messages.tournaments import ReadyToPlay, TournamentPlan
from tests.support.needs import until


@pytest.fixture
def lobby(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite")


def test_an_organiser_makes_starts_corrects_and_finishes_one_without_playing(lobby, menu_player):
    teacher = menu_player().enters(lobby, "Teacher")
    teacher.click("tournaments", "create")
    teacher.choose("format", "Swiss")
    teacher.choose("rounds", "1")
    teacher.click("submit")
    teacher.on("TEACHER'S CUP")
    teacher.click("start")
    teacher.reads("needs two players")
    people = [lobby.person(name) for name in ("Ada", "Bob", "Cy")]
    (made,) = tournaments.listed(people[0].client)
    assert made.kind == "Swiss of 1 round"
    for person in people:
        person.ask(ReadyToPlay, made.code).expect(Queued)

    teacher.click("organise")
    teacher.has("remove")
    teacher.click("remove")
    teacher.has("remove Cy")
    teacher.click("remove Cy")
    teacher.reads("Press again to remove.")
    teacher.click("remove Cy")
    until(lambda: not teacher.page.control("remove Cy"))
    teacher.click("back", "step")
    until(lambda: tournaments.table(people[0].client, made.code).games)
    teacher.click("correct")
    teacher.has("game 1")
    teacher.click("game 1", "0-1")
    teacher.on("CORRECT A RESULT")
    until(lambda: tournaments.table(people[0].client, made.code).podium)
    teacher.click("back", "back")
    teacher.reads("Winner: Bob    Second: Ada")


def test_a_player_joins_by_code_withdraws_and_is_told_of_a_removal(lobby, menu_player):
    teacher = lobby.person("Teacher")
    code = tournaments.create(teacher.client, TournamentPlan("Cup", "arena", Terms("ranked"))).code

    def entrants():
        ada.stack.frame()
        return [line.name for line in tournaments.table(teacher.client, code).standings]

    ada = menu_player().enters(lobby, "Ada")
    ada.click("tournaments", "code")
    ada.fill(code="12")
    ada.click("submit")
    ada.reads("No tournament here has that code.")
    ada.fill(code=f"{code[:3]} {code[3:]}")
    ada.click("submit")
    ada.reads("You are in. Waiting for Teacher to start it.")
    until(lambda: entrants() == ["Ada"])
    assert not ada.page.control("organise")
    ada.click("withdraw")
    until(lambda: entrants() == [])
    ada.has("join")
    ada.click("join")
    until(lambda: entrants() == ["Ada"])
    tournaments.command(teacher.client, code, "remove", name="Ada")
    ada.reads("The organiser has removed you")
