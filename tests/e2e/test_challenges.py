"""Guests who challenge each other from the command line."""

import json

import pytest

from tests.support.hosting import Hosted, Member
from tests.support.needs import until

pytestmark = pytest.mark.e2e


def test_two_guests_play_a_series_and_one_then_keeps_the_name(swars, tmp_path):
    lobby = Hosted(swars, tmp_path / "data", "--guests")
    ada, bob = (Member(swars, lobby, name, tmp_path, guest=True) for name in ("Ada", "Bob"))
    assert (ada.signing_up.status(), bob.signing_up.status()) == (0, 0)
    here = "--bind", "127.0.0.1"
    terms = "--mode", "classic", "--score-to", 1, "--best-of", 3
    first = ada.play("hard", "--challenge", "bob", *terms, "--record", "game.swars", *here)
    first.says("Waiting for bob to accept: classic, to 1, best of 3, unrated.")

    def present():
        listing = bob.run("players", "--json")
        assert listing.status() == 0, listing.output
        return [(each["username"], each["activity"]) for each in json.loads(listing.output)]

    until(lambda: present() == [("Ada", "challenging")])
    second = bob.play("idle", "--accept", "Ada", *here)
    assert (first.status(), second.status()) == (0, 0), first.output + second.output
    for program in (first, second):
        assert program.output.count("match started") == 2
        assert "Ada wins the series 2-0." in program.output
    assert (first.report["player"], first.report["outcome"]) == (2, "win")
    assert sorted(path.name for path in first.folder.glob("*.swars")) == [
        "game-2.swars",
        "game.swars",
    ]
    keeping = ada.run("account", "password", "--password-stdin", stdin="a seeded passphrase")
    assert (keeping.status(), "you can play rated" in keeping.output) == (0, True)
