"""Guests find a lobby and each other, play, greet, rematch and watch, from the menus alone."""

import re

import pytest

from tests.e2e.test_terminal import open_play
from tests.e2e.window.test_every_screen import shoot_until, type_lines
from tests.support.hosting import Hosted

pytestmark = pytest.mark.e2e

SHORT = "--score-to", 1
"""It only fills in the challenge form, to keep the matches short."""
MENU = "--bind", "127.0.0.1", *SHORT


@pytest.fixture
def invitation(swars, tmp_path):
    return Hosted(swars, tmp_path / "data", "--guests").invitation


def open_window(swars, display, left, host=None):
    window = display.open(swars, *(SHORT if host else MENU), host=host)
    size = (960, 540) if display.screenshots else (640, 360)
    window.place(left, 0, *size)
    return window


def sees(window, text, name):
    for key, box in window.shows(text)["controls"].items():
        assert 30 <= box["bottom"] < box["bottom"] + box["height"] <= 720, key
    window.keep(f"lobby-{name}")


def enter(window, invitation, name):
    for control in ("play", "skip", "online"):
        window.press(control)
    sees(window, "Your name", "entry")
    type_lines(window, invitation, name)
    window.shows(f"You are {name}, a guest.")


def win(window, loser):
    loser_side = str(window.playing()["names"].index(loser))
    shoot_until(window, loser_side, lambda shown: sum(shown["score"]) == 1)


def test_one_hosts_a_second_finds_her_and_a_third_watches(swars, display, terminal, network):
    ada, bob = (open_window(swars, display, left, network.host()) for left in (0, 960))
    cy = terminal(host=network.host())
    for control in ("play", "skip", "host"):
        ada.press(control)
    ada.shows("0 online")
    ada.press("play")
    ada.shows("Your name")
    type_lines(ada, "Ada")

    for control in ("play", "skip", "online"):
        bob.press(control)
    sees(bob, "nearby, at", "nearby")
    bob.press(next(key for key in bob.shown["controls"] if key.startswith("nearby")))
    bob.until(lambda shown: shown["focus"] == "username", "the name's field")
    type_lines(bob, "Bob")
    bob.shows("You are Bob, a guest.")

    open_play(cy)
    cy.click_on("Skip")
    cy.click_on("Online")
    cy.click_on("nearby, at")
    cy.shows("▸ Your name")
    cy.keys("C", "y", "Enter")
    cy.shows("3 online")
    cy.click_on("Watch")
    cy.click_on("Watch the next one")
    sees(ada, "3 online", "hub")

    ada.press("players")
    sees(ada, "Bob: Guest  ·  Free to play", "players")
    ada.press("player Bob")
    sees(ada, "Challenge\nWatch\nFollow\nBlock", "player")
    ada.press("challenge")
    sees(ada, "Series: One match", "challenge")
    ada.press("submit")
    sees(bob, "Ada challenges you: ranked, to 1, unrated.", "challenged")
    bob.press("accept Ada")
    first = ada.playing()["names"]
    win(ada, "Bob")
    cy.shows("Ada wins")

    bob.press("good-game")
    ada.shows("Bob: Good game.")
    ada.press("thanks")
    bob.shows("Ada: Thanks.")
    bob.press("again")
    sees(ada, "Your opponent wants a rematch.", "result")
    ada.keys("r")
    sees(ada, "Series: Bob 0, Ada 1", "rematch")
    assert ada.playing()["names"] == bob.playing()["names"] == first[::-1]
    cy.until(lambda: "Ada wins" not in cy.text and "Bob" in cy.text, "the rematch")
    bob.keys("q")
    ada.shows("Series: Bob 0, Ada 2.")
    ada.press("leave")
    ada.on("PLAYERS")


@pytest.mark.long
def test_in_a_terminal_against_a_window(swars, display, terminal, invitation):
    bob, ada = terminal(*MENU), open_window(swars, display, 0)
    enter(ada, invitation, "Ada")
    open_play(bob)
    bob.click_on("Skip")
    bob.click_on("Online")
    bob.shows("Your name")
    bob.paste(invitation)
    bob.keys("Enter", "B", "o", "b", "Enter")
    bob.shows("2 online")

    ada.press("challenge")
    ada.press("submit")
    code = re.search(r"Code: (\w+)", ada.shows("You offer")["text"])[1]
    ada.press("copy")
    sees(ada, "Copied.", "link")
    bob.click_on("Enter a code")
    bob.shows("Look")
    bob.type(code.lower())
    bob.keys("Enter")
    bob.shows("Ada is waiting for you.")
    bob.click_on("Decline")
    for control in ("leave", "opponent"):
        ada.press(control)
    ada.keys("ctrl+v")
    ada.shows(f"Opponent: {invitation}/c/{code}")

    bob.shows("You are Bob")
    for label in ("Challenge", "Make a link"):
        bob.click_on(label)
    bob.shows("You offer")
    assert re.fullmatch(rf"{invitation}/c/\w{{7}}", bob.copied_by("Copy the link"))
    for label in ("Cancel", "Make a link"):
        bob.shows(label)
        bob.keys("Escape")

    bob.click_on("Players")
    bob.click_on("Ada ")
    bob.shows("▸Challenge")
    bob.keys("Enter")
    bob.shows("One match")
    bob.keys("Enter")
    ada.press("accept Bob")
    win(ada, "Bob")

    bob.click_on("Well played")
    ada.shows("Bob: Well played.")
    ada.press("good-game")
    ada.press("again")
    for words in ("Accuracy", "Ada: Good game.", "Your opponent wants a rematch."):
        bob.shows(words)
    bob.click_on("Rematch")
    bob.shows("Series: Ada 1, Bob 0")
    assert ada.playing()["names"] == ["Ada", "Bob"]
