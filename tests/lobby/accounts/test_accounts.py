import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lobby.client.access import Unreachable
from lobby.client.http import Client
from lobby.invitation import Invitation
from lobby.messages import Refusal, Refused
from lobby.server.api import account_routes
from lobby.server.db.tables import accounts, tokens
from lobby.server.settings import DAY
from swars.client.online import account
from tests.support.lobbies import PASSWORD
from tests.support.relaying import free_port

SAMPLES = Path(__file__).parents[2] / "samples"
SCHOOL = {"x-forwarded-for": "203.0.113.7"}


def refusal(call, *args):
    with pytest.raises(Refusal) as caught:
        call(*args)
    return caught.value.status, caught.value.field


def log_in(lobby, headers=None, **body):
    return lobby.http.post("/login", json=body, headers=headers).status_code


def test_faulty_sign_ups_name_the_field_and_store_nothing(lobby):
    register = lobby.player("Ada_Lovelace").client.register
    names = "<b>x</b>", "x'; DROP TABLE accounts;--", "a\0b", "Bob\n", "B\u200bob", "\u0410da"
    names += "../x", "", "x" * 21, "\ud800a"
    for name in names:
        assert refusal(register, name, PASSWORD) == (422, "username")
    assert refusal(register, "ADA_lovelace", PASSWORD) == (409, "username")
    for password in ("short", "Password1", "12345678", "aaaaaaaaaa", "robert123", "xyzw" * 65):
        assert refusal(register, "Robert", password) == (422, "password")
    assert refusal(register, "Bob", PASSWORD, "<i>") == (422, "initials")
    with lobby.database.read() as connection:
        (row,) = connection.execute(accounts.select())
    assert (row.initials, row.password_hash[:15]) == ("ADA", "$argon2id$v=19$")


def test_tokens_are_hashed_several_revocable_and_expire_when_unused(lobby):
    client = lobby.player("Ada").client
    first = client.token
    assert client.log_in("aDA", PASSWORD) == "Ada"
    with lobby.database.read() as connection:
        stored = connection.execute(tokens.select()).all()
    assert len(stored) == 2
    assert first not in repr(stored)
    client.log_out()
    assert log_in(lobby, token=client.token) == 401
    for days, status in ((89, 200), (89, 200), (91, 401)):
        lobby.clock.skipped += days * DAY
        assert log_in(lobby, token=first) == status


def test_a_new_password_ends_other_logins_however_its_accents_are_typed(lobby):
    ada = lobby.player("Ada")
    old = ada.client.token
    assert refusal(ada.client.change_password, "wrong one", "caf\xe9 au lait") == (401, "password")
    assert refusal(ada.client.change_password, PASSWORD, "weak") == (422, "new_password")
    ada.client.change_password(PASSWORD, "caf\xe9 au lait")
    assert log_in(lobby, username="Ada", password="cafe\u0301 au lait") == 200
    assert log_in(lobby, username="Ada", password=PASSWORD) == 401
    ada.client.token = old
    assert ada.connect().expect(Refused).status == 401


def test_guessing_is_throttled_by_account_even_in_parallel(lobby):
    token = lobby.player("Ada").client.token
    lobby.player("Bob")
    with ThreadPoolExecutor(15) as pool:
        statuses = pool.map(lambda n: log_in(lobby, username="Ada", password=f"{n}"), range(15))
    assert sorted(statuses) == [401] * 10 + [429] * 5
    assert log_in(lobby, token=token) == log_in(lobby, username="Bob", password=PASSWORD) == 200
    lobby.clock.skipped += 301
    assert log_in(lobby, username="Ada", password=PASSWORD) == 200


def test_thirty_sign_ups_from_one_school_all_succeed(lobby):
    def sign_up(number):
        body = {"username": f"pupil{number}", "password": PASSWORD}
        return lobby.http.post("/adduser", json=body, headers=SCHOOL).status_code

    with ThreadPoolExecutor(30) as pool:
        assert set(pool.map(sign_up, range(30))) == {200}


def test_behind_a_proxy_the_limits_follow_the_real_address(lobbies, place, monkeypatch):
    monkeypatch.setattr(account_routes, "FAILURES_IN_TEN_MINUTES", 2)
    lobby = lobbies(place)
    lobby.player("Ada")
    forged = [{"x-forwarded-for": f"198.51.100.{n}, 203.0.113.7"} for n in range(3)]
    assert [log_in(lobby, h, username="Ada", password="no") for h in forged] == [401, 401, 429]
    assert (
        log_in(lobby, {"x-forwarded-for": "203.0.113.8"}, username="Ada", password=PASSWORD) == 200
    )


def test_the_game_stays_logged_in_to_one_lobby_with_a_private_file(lobby, home):
    login = account.register(lobby.url, "Ada", PASSWORD)
    assert account.current_login(None) == login
    assert os.name != "posix" or (home / "logins.json").stat().st_mode & 0o777 == 0o600
    assert refusal(account.current_login, "127.0.0.1:9") == (401, None)
    assert account.log_out()
    assert log_in(lobby, token=login.token) == 401
    assert account.leaderboard(None) == []


def test_the_first_releases_logins_open(home):
    home.mkdir()
    shutil.copy(SAMPLES / "logins-1.json", home / "logins.json")
    assert account.saved_login("club.example:8470").username == "Ada"


def test_logins_from_a_newer_release_are_left_alone(home):
    home.mkdir()
    (home / "logins.json").write_text('{"version": 2}')
    with pytest.raises(Refusal, match="newer release"):
        account.log_in("127.0.0.1:9", "Ada", PASSWORD)
    assert (home / "logins.json").read_text() == '{"version": 2}'


def test_an_unreachable_lobby_is_named():
    port = free_port()
    with pytest.raises(Unreachable, match=f"Cannot reach the lobby at http://127.0.0.1:{port}"):
        Client(Invitation.parse(f"127.0.0.1:{port}")).leaderboard()


def test_an_invitation_reads_however_it_was_pasted_and_never_allows_clear_text():
    whole = f"https://club.example:8470/#sha256={'ab' * 32}"
    for pasted in (whole, f" <{whole}>\n", f"invitation: {whole}.", whole.upper(), whole[8:]):
        assert str(Invitation.parse(pasted)) == whole
    assert Invitation.parse("club.example").url() == "https://club.example:443"
    in_clear = "http://club.example", "http://127.0.0.1.example"
    for bad in (*in_clear, whole[:-1], "ftp://x", "a b", "x:99999", ""):
        assert refusal(Invitation.parse, bad) == (422, "lobby")
