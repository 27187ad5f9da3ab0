"""The lobby serves whatever client it is handed, under a strict policy."""

import gzip

import pytest

from lobby.server.browser_client import BotEditor, BrowserClient, BrowserWait
from tests.support.population import add_club

CONTENT = bytes(range(256)) * 2000
FILES = {"browser/1a/a.wasm": gzip.compress(CONTENT, 0), "browser/1a/main.js": gzip.compress(b"")}
EDITOR = BotEditor("b.js", "b.css", "if 1 </textarea> 2:", ["classic"], ["easy"], [], [])
CLIENT = BrowserClient(FILES, "browser/1a/main.js", "browser/1a/a.css", {"note": "<'\">"}, EDITOR)


@pytest.fixture
def states():
    return [CLIENT]


@pytest.fixture
def site(lobbies, tmp_path, states):
    lobby = lobbies(tmp_path / "lobby.sqlite", browser_client=lambda: states[-1], guests=True)
    add_club(lobby.database)
    return lobby.http


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_file_comes_whole_and_is_kept_for_good(site, encoding):
    answer = site.get("/browser/1a/a.wasm", headers={"Accept-Encoding": encoding})
    assert (answer.content, answer.headers["content-type"]) == (CONTENT, "application/wasm")
    assert answer.headers.get("content-encoding", "identity") == encoding
    assert "immutable" in answer.headers["cache-control"]


@pytest.mark.parametrize("path", ["2b/a.wasm", "1a/", "1a/..%2f..%2flobby.sqlite"])
def test_nothing_else_is_served_from_there(site, path):
    assert site.get(f"/browser/{path}", follow_redirects=True).status_code == 404


def test_the_game_runs_only_its_own_scripts_and_only_its_viewer_can_be_framed(site):
    play, viewer = (site.get(p).headers["content-security-policy"] for p in ("/play", "/viewer"))
    assert "unsafe" not in play and "script-src 'self';" in play
    assert play.endswith("frame-ancestors 'none'") and viewer.endswith("frame-ancestors 'self'")


def test_what_a_link_holds_stays_text(site):
    hostile = '"><script>'
    match = site.get("/user/1").json()["recent_matches"][0]["id"]
    for path, name in (("/play", "c"), (f"/matches/{match}", "t")):
        text = site.get(path, params={name: hostile}).text
        assert hostile not in text and "script" in text.partition("<body")[2]


def test_the_site_offers_the_game_only_once_it_is_there_or_on_its_way(site, states):
    for state, status, has_button, words in (
        (BrowserWait.MISSING, 503, False, "swars lobby fetch-browser"),
        (BrowserWait.FETCHING, 503, True, "is fetching the game"),
        (CLIENT, 200, True, "Your name"),
    ):
        states.append(state)
        play = site.get("/play")
        assert (play.status_code, words in play.text) == (status, True)
        assert ('href="./play"' in site.get("/").text) == has_button
        bots = site.get("/bots")
        assert (bots.status_code, "if 1 &lt;/textarea&gt; 2:" in bots.text) == (
            status,
            status == 200,
        )
        tv = site.get("/tv")
        assert ("<iframe" in tv.text, "refresh" not in tv.headers) == (has_button, has_button)


@pytest.mark.parametrize("guests", [True, False])
def test_the_plain_port_sends_accounts_on_to_the_secure_address(lobbies, tmp_path, guests):
    room = {"invitations": ("https://10.0.0.2:8470",), "browser_url": "http://10.0.0.2:8472"}
    lobby = lobbies(tmp_path / "l.sqlite", browser_client=lambda: CLIENT, guests=guests, **room)
    text = lobby.http.get("/play?t=123456").text
    assert 'href="https://10.0.0.2:8470/play?t=123456"' in text
    assert ("main.js" in text) == guests
