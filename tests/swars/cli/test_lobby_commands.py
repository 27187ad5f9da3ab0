"""The host's commands, against a lobby that is running."""

import json
import re

import pytest
from typer.testing import CliRunner

from lobby.messages import Queued
from lobby.messages.people import SignUp
from lobby.server.hosting import enrolment
from lobby.server.settings import LobbySettings
from swars.cli.app import app
from swars.client.match.request import CannotPlay
from swars.client.online import account
from tests.support.lobbies import PASSWORD, Player
from tests.support.needs import until
from tests.support.tournaments import OPENING_TIME, Hall


def run(*arguments, stdin=None):
    result = CliRunner().invoke(app, [*map(str, arguments)], stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def host(place, tmp_path, monkeypatch):
    monkeypatch.setattr(LobbySettings, "password_kib", 8)
    url = ("--database", place) if isinstance(place, str) else ()
    return lambda *arguments: run("lobby", *arguments, "--data", tmp_path / "data", *url)


def accounts(host):
    return [line["name"] for line in json.loads(host("players", "--json"))]


def test_a_code_is_printed_used_and_its_account_deleted_by_its_owner(lobbies, place, host):
    lobby = lobbies(place, signup=SignUp.INVITE)
    code = re.match(r"code: (\S+)", host("invite", "--uses", 2))[1]
    with pytest.raises(CannotPlay, match="needs an invite code"):
        run("account", "guest", "Ada", "--lobby", lobby.url)
    run("account", "guest", "Ada", "--lobby", lobby.url, "--code", code)
    run("account", "register", "Bob", "--code", code, "--password-stdin", stdin=PASSWORD)
    assert run("account", "delete", "--password-stdin", stdin=PASSWORD).endswith("deleted.\n")
    assert (accounts(host), account.saved_login().token) == (["Ada"], "")
    assert re.search(r"invite +uses: 2.*\n.*delete-by-owner +Bob", host("log"))


def test_status_players_and_matches_tell_what_is_going_on(lobby, host):
    duel = lobby.duel()
    duel.finish()
    lobby.person("Cyd", guest=True).queue("classic").expect(Queued)
    host("rename", "bob", "Kim")
    until(lambda: "online: 3 (2 idle, 1 queued)" in host("status"), "the presence of all three")
    status = json.loads(host("status", "--json"))
    assert (status["running"], status["accounts"], status["matches"]) == (True, 3, {"counted": 1})
    assert re.search(r"Cyd +guest .* queued", host("players"))
    assert re.search(rf"{duel.header.match_id.hex()} .* Ada v Kim +2-0 +counted", host("matches"))
    host("delete", "Kim")
    assert accounts(host) == ["Ada", "Cyd"]


def test_a_report_that_waits_on_disk_counts_after_a_login_under_the_new_name(lobby, host):
    login = account.register(lobby.url, "Ada", PASSWORD)
    duel = lobby.duel(Player(lobby, "Ada", account.client_of(login)), "Bob").play()
    account.saved_reports(login).add(duel.replay(0))
    duel.report(1)
    host("rename", "Ada", "Kim")
    run("account", "login", "Kim", "--password-stdin", stdin=PASSWORD)
    assert lobby.board()[0] == ("Kim", 1658, 1, 0)


def test_a_class_list_gives_accounts_that_log_in_and_slips_that_stay_text(lobby, host, tmp_path):
    pupils = tmp_path / "7b.csv"
    pupils.write_bytes("Name\r\nJosé García\r\n<b>Eve</b>\r\n".encode("cp1252"))
    printed = host("add-users", pupils)
    password = re.search(r"Jose_Garcia +(\S+) +José García", printed)[1]
    assert account.log_in(lobby.url, "Jose_Garcia", password).username == "Jose_Garcia"
    slips = (tmp_path / "data" / "slips-1.html").read_text(encoding="utf-8")
    assert password in slips and "&lt;b&gt;Eve" in slips

    pupils.write_text("Kim Ito\nJosé García\n", encoding="utf-8")
    with pytest.raises(CannotPlay, match=r"already has Jose_Garcia \(row 2\)"):
        host("add-users", pupils)
    assert "Jose_Garcia2" in host("add-users", pupils, "--taken", "number", "--dry-run")
    assert accounts(host) == ["b_Eve_b", "Jose_Garcia"]
    host("add-users", pupils, "--taken", "skip")
    assert accounts(host) == ["b_Eve_b", "Jose_Garcia", "Kim_Ito"]


def test_a_class_list_makes_all_its_accounts_or_none(lobby, host, tmp_path, monkeypatch):
    pupils = tmp_path / "7b.csv"
    pupils.write_text("Ada\nBob\n")
    with pytest.raises(CannotPlay, match="File exists"):
        host("add-users", pupils, "--slips", pupils)
    lobby.player("Bob")
    monkeypatch.setattr(enrolment, "names_in_use", lambda _: set())  # He came after the check.
    with pytest.raises(CannotPlay, match="Bob is taken"):
        host("add-users", pupils)
    assert (accounts(host), pupils.read_text()) == (["Bob"], "Ada\nBob\n")
    assert list(tmp_path.glob("data/slips*")) == []


def test_what_the_host_does_to_a_tournament_is_in_the_log(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite", lambda: OPENING_TIME)
    code = Hall(lobby.database, "swiss", ["Ada", "Bob"]).code
    run("tournament", "remove", code, "Bob", "--data", tmp_path)
    assert re.search(f"tournament +{code} +remove Bob", run("lobby", "log", "--data", tmp_path))
