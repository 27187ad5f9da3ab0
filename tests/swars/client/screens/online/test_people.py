"""Seeing, challenging and blocking the people at a real lobby."""

import re
from dataclasses import replace

import pytest

from lobby.client import people
from lobby.messages import Ticket
from lobby.messages.challenging import Decline
from lobby.messages.terms import Terms
from swars.client.drivers.runner import Runner
from swars.client.match.request import CannotPlay, Request, Venue
from swars.client.online import account
from swars.client.online.start import online_driver
from swars.client.online.terms import rules_for
from swars.client.screens.first_screen import open_first_screen
from swars.terminal.pages import TerminalPageView
from tests.support.lobbies import until_waiting
from tests.support.needs import until


def until_present(lobby, count):
    def listed():
        lobby.clock.skipped += 0.2  # Past the cache.
        return len(lobby.http.get("/presence").json()) == count

    until(listed, f"{count} to be present")


def fits_a_small_terminal(page):
    grid = TerminalPageView().paint(page, 80, 24, 0)
    shown = "".join(text for y in range(24) for text, _, _ in grid.runs(y))
    return not re.search("[▴▾]", shown)


def test_the_players_are_listed_searched_and_blocked(lobby, menu_player):
    lobby.person("Bob").queue()
    lobby.player("Old").connect()
    for number in range(6):
        lobby.person(f"Pupil{number}", guest=True)
    until_waiting(lobby, {"ranked": 1})
    until_present(lobby, 8)
    ada = menu_player().enters(lobby, "Ada")
    ada.click("players")
    ada.reads("Bob: 1500  ·  In the queue\nOld: 1500  ·  Free to play\nPupil0: Guest  ·  Free")
    assert "Page: 1 of 2" in ada.text
    assert not ada.page.control("player Ada")
    ada.click("player Old")
    assert "takes no challenges" in ada.text
    assert not ada.page.control("challenge")
    ada.press("escape")
    ada.fill(search="pupil5")
    ada.press("enter")
    ada.click("block")
    ada.reads("Unblock")
    assert (ada.page.title, ada.page.control("challenge")) == ("PUPIL5", None)
    ada.click("back", "blocked", "unblock Pupil5")
    ada.reads("You have blocked nobody.")


def test_the_forms_terms_reach_the_opponent_and_a_refusal_comes_back(lobby, menu_player):
    bob = lobby.person("Bob")
    ada = menu_player().logs_in(lobby, "Ada")
    ada.click("challenge")
    ada.type("bob")
    chosen = {"score_to": "5", "time_limit": "2:00", "best_of": "Best of 3", "private": "Closed"}
    for key, value in (chosen | {"rated": "Yes"}).items():
        ada.choose(key, value)
    ada.click("submit")
    (offer,) = bob.offers()
    assert offer.terms == Terms("ranked", "", 5, 120, 3, rated=True, private=True)
    bob.say(Decline(offer.id))
    ada.on("NO MATCH")
    assert "declined" in ada.text
    ada.click("leave")
    ada.on("CHALLENGE")
    ada.choose("mode", "Orbit")
    assert not ada.page.control("rated")
    ada.click("level", "submit")
    terms = until(bob.offers, "the next offer")[0].terms
    assert (terms.mode, terms.rated, bool(terms.level)) == ("orbit", False, True)


def test_challenges_follow_me_from_screen_to_screen_and_into_the_queue(lobby, menu_player):
    ada = menu_player().logs_in(lobby, "Ada")
    others = [lobby.person(name) for name in ("Bob", "Cyd", "Dee")]
    for count, other in enumerate(others, 1):
        other.challenge("Ada", mode="classic", best_of=3)
        ada.reads(f"Next (1 of {count})" if count > 1 else "Bob (1500) challenges you: classic,")
    bob, _, dee = others
    assert fits_a_small_terminal(ada.page)
    ada.click("challenge")
    ada.choose("mode", "Orbit")
    assert fits_a_small_terminal(ada.page)
    ada.click("decline Bob")
    assert "declined" in bob.dismissal()[1]
    ada.has("block Cyd")
    ada.click("back", "leaderboard", "block Cyd")
    ada.has("accept Dee")
    assert people.own_account(account.client_of(account.saved_login())).blocked == ("Cyd",)
    ada.click("back", "start", "practise")
    assert ada.page.notice.startswith("Dee (1500) challenges you")
    ada.press("escape")
    ada.has("accept Dee")
    ada.click("accept Dee")
    ticket = dee.expect(Ticket)
    assert (ticket.header.names, ticket.best_of) == (("Dee", "Ada"), 3)
    until_waiting(lobby, {None: 1})  # Cyd's, and no longer my place in the queue.
    ada.press("escape")
    ada.on("ONLINE")


def test_a_challenge_in_a_mode_that_i_lack_is_not_taken(lobby, menu_player):
    ada = menu_player().enters(lobby, "Ada")
    rules = replace(rules_for(Terms("classic")), mode="chess")
    lobby.person("Bob").challenge("Ada", rules, mode="chess")
    ada.has("accept Bob")
    ada.click("accept Bob")
    assert (ada.page.title, "chess" in ada.page.notice) == ("ONLINE", True)


def test_a_link_is_shown_and_copied_and_its_code_holds_the_challenge(lobby, menu_player):
    ada = menu_player().enters(lobby, "Ada")
    ada.click("challenge")
    assert not ada.page.control("rated")
    ada.choose("score_to", "3")
    ada.click("submit")
    ada.reads("You offer ranked, to 3, unrated.")
    code = re.search(r"Code: (\w{7})\n", ada.text)[1]
    ada.click("copy")
    assert ada.stack.take_copied() == f"{lobby.url}/c/{code}"
    offer = people.offer_in_room(lobby.person("Bob").client, code.lower())
    assert (offer.name, offer.terms.score_to) == ("Ada", 3)


def test_a_link_made_on_the_lobbys_own_computer_works_for_others(lobbies, place, menu_player):
    pin = "#sha256=" + "ab" * 32
    ada = menu_player().enters(lobbies(place, invitations=(f"https://10.0.0.5:8470/{pin}",)), "Ada")
    ada.click("challenge", "submit")
    ada.has("copy")
    ada.click("copy")
    assert re.fullmatch(rf"https://10.0.0.5:8470/c/\w{{7}}{pin}", ada.stack.take_copied())


def test_a_pasted_link_leads_to_its_challenge(lobby, menu_player):
    bob = lobby.person("Bob").enter_room("K7MPX3D", best_of=5, rated=True)
    until_waiting(lobby, {None: 1})
    ada = menu_player()
    ada.fill(lobby=f"{lobby.url}/c/K7MPX3D", username="Ada")
    ada.click("submit")
    ada.reads("Bob (1500) is waiting for you.\nTerms: ranked, to 2, best of 5, unrated.")
    ada.click("decline")
    assert (ada.page.title, lobby.matches()) == ("ONLINE", [])
    ada.stack.quit()

    again = menu_player(lobby=f"{lobby.url}/c/K7MPX3D")
    again.stack.quit()
    open_first_screen(again.stack, None)
    again.has("accept")
    again.click("accept")
    assert bob.expect(Ticket).best_of == 5


def test_a_link_on_the_command_line_takes_its_challenge_if_that_still_stands(lobby):
    account.enter_as_guest(lobby.url, "Ada")
    request = Request(Venue.ONLINE, lobby=f"{lobby.url}/c/den", bind="127.0.0.1")
    with pytest.raises(CannotPlay, match="Nobody is waiting at that link"):
        online_driver(request)
    bob = lobby.person("Bob").enter_room("den", best_of=3)
    until_waiting(lobby, {None: 1})
    runner = Runner(online_driver(request))
    assert bob.expect(Ticket).best_of == 3
    runner.finish()


def test_whoever_comes_second_to_a_code_sees_the_terms_of_the_first(lobby, menu_player):
    ada = menu_player().enters(lobby, "Ada")
    ada.click("code")
    ada.type("den")
    ada.press("enter")
    ada.reads("Nobody is waiting under that code.")
    ada.click("wait")
    lobby.person("Bob").enter_room("DEN", mode="classic")
    until_waiting(lobby, {None: 1})
    ada.click("submit")
    ada.reads("Terms: classic, to 2, unrated.")
    assert lobby.matches() == []


@pytest.mark.parametrize("listing", ["players", "watch", "tournaments"])
def test_the_answer_that_a_list_is_empty_moves_no_button(lobbies, tmp_path, menu_player, listing):
    player = menu_player().enters(lobbies(tmp_path / "lobby.sqlite"), "Ada")
    player.click(listing)
    loading = player.page
    until(lambda: not player.page.busy, "the answer")
    assert loading.busy
    assert len(loading.widgets) == len(player.page.widgets)
