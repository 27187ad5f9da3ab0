"""Tournaments from the menus, at a real lobby."""

import pytest

from lobby.client import tournaments
from lobby.messages import Queued
from lobby.messages.terms import Terms
from lobby.messages.tournaments import (
    GameLine,
    ReadyToPlay,
    TournamentPlan,
    TournamentSummary,
    TournamentTable,
)
from swars.client.match.request import Request, Venue
from swars.client.online.tournament_words import waiting_words
from swars.client.screens.lobby_call import Poll
from swars.client.screens.online.entry import online_screen
from swars.client.screens.online.tournaments.game import TournamentGameScreen
from tests.support.needs import until
from tests.support.screens import Player, StillRunner, moment
from tests.swars.client.screens.online.test_people import fits_a_small_terminal, until_present


@pytest.fixture
def lobby(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite")


def test_an_organiser_makes_starts_corrects_and_finishes_one_without_playing(lobby, menu_player):
    teacher = menu_player().enters(lobby, "Teacher")
    teacher.click("tournaments", "create")
    teacher.choose("format", "Swiss: equal scores meet")
    teacher.choose("rounds", "1")
    teacher.click("submit")
    teacher.on("TEACHER'S CUP")
    assert not teacher.page.control("start")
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
    teacher.reads("Winner: Bob  ·  Second: Ada")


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
    ada.reads("You are in. Waiting for a second player.")
    until(lambda: entrants() == ["Ada"])
    assert not ada.page.control("organise")
    ada.click("withdraw")
    until(lambda: entrants() == [])
    ada.has("join")
    ada.click("join")
    until(lambda: entrants() == ["Ada"])
    tournaments.command(teacher.client, code, "remove", name="Ada")
    ada.reads("The organiser has removed you")


def a_knockout(lobby, teacher, *others):
    plan = TournamentPlan("Cup", "knockout", Terms("ranked"), show_up=600)
    code = tournaments.create(teacher.client, plan).code
    people = [lobby.person(name) for name in others]
    for person in people:
        person.ask(ReadyToPlay, code).expect(Queued)
    return code


def test_a_player_who_opens_the_game_again_is_led_back_to_the_game_that_waits(lobby, menu_player):
    teacher = lobby.person("Teacher")
    code = a_knockout(lobby, teacher, "Bob")
    ada = menu_player().enters(lobby, "Ada")
    ada.click("code")
    ada.fill(code=code)
    ada.click("submit")
    ada.reads("Waiting for Teacher to start it.")
    ada.stack.quit()
    until_present(lobby, 2)
    tournaments.command(teacher.client, code, "start")

    ada.stack.push(online_screen(ada.stack))
    ada.reads("Back to your tournament: Cup")
    assert ada.page.focus == "my tournament" and fits_a_small_terminal(ada.page)
    ada.has("tournaments")
    ada.click("tournaments")
    ada.has(f"tournament {code}")
    ada.click(f"tournament {code}")
    ada.reads("Your game against Bob is waiting. Choose Play on within")
    assert ada.page.focus == "join" and "Final" in ada.text and "next Bob" in ada.text
    ada.click("back", "back", "my tournament")
    until(lambda: ada.page and tournaments.table(teacher.client, code).games[0].match)


def test_an_outage_of_the_lobby_gets_no_advice_to_change_the_address(lobby, menu_player):
    code = a_knockout(lobby, lobby.person("Teacher"), "Bob")
    ada = menu_player().enters(lobby, "Ada")
    ada.click("code")
    ada.fill(code=code)
    ada.click("submit")
    ada.reads("You are in.")
    lobby.close()
    ada.reads("The lobby does not answer. Stay here")
    assert "address" not in ada.text


def table_of(*games, rated=False, state="running", kind="swiss", **more):
    plan = TournamentPlan("Cup", kind, Terms("ranked", rated=rated))
    summary = TournamentSummary("123456", plan, 1, state, "Tea", 4, 1, "still_in" in more, None)
    return TournamentTable(summary, (), games, **more)


@pytest.mark.parametrize("rated", [False, True])
def test_a_game_names_its_round_and_says_when_the_organiser_has_decided_it(rated):
    player, shown = Player(), moment("ranked-1.swars", -100, ratings=(1500, 1500))
    game = GameLine(7, 2, True, "Ada", "Bob", None, shown.match.header.match_id.hex(), "Final")
    table, runner = Poll(None, player.stack.clock), StillRunner(shown)
    table.put(table_of(game, rated=rated))
    player.stack.push(TournamentGameScreen(player.stack, Request(Venue.ONLINE), runner, table))
    assert player.page.banner.detail.startswith("Final  ·  Ranked")
    runner.snapshot = moment("ranked-1.swars", 100, ratings=(1500, 1500))
    assert not player.page.notice
    table.put(table_of(rated=rated))
    assert player.page.notice.endswith("it is still rated." if rated else "you may leave.")
    player.press("q")
    assert runner.running == rated


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (table_of(state="paused"), "It is paused. Waiting for Tea to go on."),
        (table_of(), "nothing to play until this round is over"),
        (table_of(kind="arena"), "as soon as an opponent is free"),
        (table_of(still_in=("Ada",)), "You are through."),
        (table_of(still_in=("Bob",)), "You have no more games."),
        (
            table_of(GameLine(1, 1, False, "Bob", "Ada", None, None, seconds_to_show_up=25)),
            "Waiting for Bob, who has 25 s to come.",
        ),
    ],
)
def test_between_games_a_player_is_told_what_comes_next(table, words):
    assert words in waiting_words(table, "Ada")
