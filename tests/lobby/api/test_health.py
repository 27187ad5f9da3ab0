import asyncio

import pytest

from lobby.messages import Queued, Refusal, Refused, Welcome
from lobby.server.api import health, storage_checks
from lobby.server.api.health import NodeHealth
from lobby.server.boards import profiles
from tests.support.disks import fill, zero_page
from tests.support.lobbies import PASSWORD
from tests.support.needs import until

FULL = "The lobby's disk is full. Its host must make room."
DAMAGED = "The lobby's database is damaged. Its host must restore a backup."


def check(lobby, name):
    reply = lobby.http.get("/healthz")
    return reply.status_code, reply.json()["checks"][name]


def test_a_sound_lobby_passes_every_check(lobby):
    assert (check(lobby, "database"), check(lobby, "disk")) == ((200, "ok"), (200, "ok"))
    assert lobby.http.get("/healthz").json()["status"] == "ok"


@pytest.mark.e2e
def test_a_full_disk_is_told_to_the_host_and_to_players_until_there_is_room(
    small_disk, lobbies, caplog
):
    disk = small_disk(4096)
    lobby = lobbies(disk / "lobby.sqlite")
    ada, bob = lobby.player("Ada"), lobby.player("Bob")
    ada.queue().expect(Queued)
    assert check(lobby, "disk") == (200, "ok")
    filler = fill(disk)
    assert check(lobby, "disk") == (503, FULL)
    assert f"unhealthy (disk): {FULL}" in caplog.messages
    assert ada.expect(Refused) == Refused(FULL, 503)
    assert bob.connect().expect(Refused | Welcome) == Refused(FULL, 503)
    with pytest.raises(Refusal, match=FULL) as refused:
        bob.client.log_in("Bob", PASSWORD)
    assert refused.value.passing
    assert check(lobby, "database") == (503, FULL)
    assert lobby.http.get("/healthz").json()["error"] == FULL

    filler.unlink()
    until(lambda: isinstance(bob.connect().expect(Refused | Welcome), Welcome))
    assert check(lobby, "database") == (200, "ok")
    assert lobby.duel(ada.connect(), bob).finish().after == 1342


def test_damage_that_a_player_meets_is_named_and_remembered(lobbies, tmp_path, monkeypatch):
    monkeypatch.setattr(storage_checks, "is_damaged", lambda *_, **__: False)
    lobby = lobbies(tmp_path / "lobby.sqlite")
    ada = lobby.player("Ada")
    zero_page(lobby.place, "accounts")
    lobby.database.engine.dispose()  # Open connections still have the page in their caches.
    login = lobby.http.post("/login", json={"username": "Ada", "password": PASSWORD})
    assert (login.status_code, login.json()["error"]) == (503, DAMAGED)
    assert lobby.http.get("/players/Ada").json()["error"] == DAMAGED
    assert ada.connect().expect(Refused) == Refused(DAMAGED, 503)
    assert check(lobby, "database") == (503, DAMAGED)


def test_damage_that_nobody_has_met_is_found(lobbies, tmp_path, monkeypatch):
    monkeypatch.setattr(storage_checks, "LEAST_SCAN_PAUSE", 0.05)
    monkeypatch.setattr(storage_checks, "PAUSE_PER_SCAN_SECOND", 0)
    lobby = lobbies(tmp_path / "lobby.sqlite")
    assert check(lobby, "database") == (200, "ok")
    zero_page(lobby.place, "replays")
    until(lambda: check(lobby, "database") == (503, DAMAGED))


def test_asking_does_not_scan_the_file(lobbies, tmp_path, monkeypatch):
    scans = []
    monkeypatch.setattr(storage_checks, "LEAST_SCAN_PAUSE", 600)
    monkeypatch.setattr(storage_checks, "is_damaged", lambda *_, **__: scans.append(1))
    lobby = lobbies(tmp_path / "lobby.sqlite")
    until(lambda: scans)
    assert [check(lobby, "database") for _ in range(5)] == [(200, "ok")] * 5
    assert scans == [1]


def test_a_check_that_hangs_or_fails_is_a_problem_and_holds_up_no_other(monkeypatch):
    async def sound():
        return None

    async def broken():
        raise ValueError

    monkeypatch.setattr(health, "PATIENCE", 0.01)
    checks = NodeHealth()
    for name, each in {"clock": sound, "fan": asyncio.Event().wait, "lamp": broken}.items():
        checks.add(name, each)
    assert asyncio.run(checks.problems()) == {
        "clock": None,
        "fan": "The lobby's fan gave no answer in 0.01 s.",
        "lamp": "The lobby could not check its lamp.",
    }


def test_an_internal_error_has_the_shape_of_any_refusal(lobbies, tmp_path, monkeypatch):
    monkeypatch.setattr(profiles, "player_id", lambda *_: 1 / 0)
    reply = lobbies(tmp_path / "lobby.sqlite").http.get("/username/Ada")
    assert (reply.status_code, reply.json()) == (
        500,
        {
            "error": "The lobby met an internal error. Its host will find it in the log.",
            "field": None,
        },
    )
