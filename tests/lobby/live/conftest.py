import pytest

from lobby.server.live import audience, streams


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch):
    monkeypatch.setattr(audience, "ROUND_SECONDS", 0.04)
    monkeypatch.setattr(streams, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(streams, "CLEAR_UP_SECONDS", 0.1)


@pytest.fixture
def sqlite_lobby(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite")
