from concurrent.futures import ThreadPoolExecutor

import pytest

from lobby.messages.people import SignUp
from lobby.server.accounts import invite_codes
from lobby.server.accounts.accounts import checked_initials
from lobby.server.api import throttle
from lobby.server.settings import DAY
from tests.support.lobbies import PASSWORD


@pytest.fixture
def lobby(lobbies, place):
    return lobbies(place, signup=SignUp.INVITE)


def new_code(lobby, uses):
    with lobby.database.write() as connection:
        return invite_codes.issue(connection, uses, 1, lobby.clock())


def enter(lobby, name, code=None, route="/guest", address="10.0.0.9"):
    body = {"username": name, "password": PASSWORD, "code": code}
    answer = lobby.http.post(route, json=body, headers={"x-forwarded-for": address})
    return answer.status_code, answer.json().get("field")


def test_guests_and_accounts_both_need_a_code_and_a_refused_name_costs_no_use(lobby):
    code = new_code(lobby, 2)
    assert lobby.http.get("/online").json()["signup"] == "invite"
    for route in ("/guest", "/adduser"):
        for wrong in (None, " ", "BBBB-BBBB", "\0é"):
            assert enter(lobby, "Ada", wrong, route) == (403, "code")
    assert enter(lobby, "Ada", f" code: {code.lower().replace('-', ' ')}\n") == (200, None)
    assert enter(lobby, "ada", code) == (409, "username")
    assert enter(lobby, "Bob", code, "/adduser") == (200, None)
    assert enter(lobby, "Cyd", code) == (403, "code")


def test_a_code_lets_in_just_its_number_of_those_who_come_at_once(lobby):
    code = new_code(lobby, 30)
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda n: enter(lobby, f"pupil{n}", code)[0], range(36)))
    assert sorted(answers) == [200] * 30 + [403] * 6


def test_a_code_ends_with_its_day_or_when_it_is_cancelled(lobby):
    old, cancelled = new_code(lobby, 5), new_code(lobby, 5)
    with lobby.database.write() as connection:
        invite_codes.cancel(connection, cancelled, lobby.clock())
    assert (enter(lobby, "Ada", cancelled), enter(lobby, "Ada", old)) == (
        (403, "code"),
        (200, None),
    )
    lobby.clock.skipped += DAY
    assert enter(lobby, "Bob", old) == (403, "code")


def test_an_address_that_guesses_is_not_told_even_of_a_right_code(lobbies, tmp_path, monkeypatch):
    monkeypatch.setattr(throttle, "WRONG_CODES_AN_ADDRESS", 3)
    lobby = lobbies(tmp_path / "lobby.sqlite", signup=SignUp.INVITE)
    code = new_code(lobby, 5)
    assert [enter(lobby, "Eve", guess)[0] for guess in ("A", "B", "C", code)] == [403] * 3 + [429]
    assert enter(lobby, "Ada", code, address="10.0.0.10") == (200, None)


def test_a_closed_lobby_takes_no_guest_and_no_code(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite", signup=SignUp.CLOSED, guests=True)
    code = new_code(lobby, 5)
    assert [enter(lobby, "Eve", code, route) for route in ("/guest", "/adduser")] == [
        (403, None)
    ] * 2
    assert lobby.http.get("/online").json()["guests"] is False


def test_initials_are_never_padded():
    assert [checked_initials(None, name) for name in ("Se", "a_", "J-o-e-y")] == ["SE", "A", "JOE"]
