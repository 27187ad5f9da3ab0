import re
from urllib.parse import urljoin

from tests.support.website import BROWSER, words


def test_head_is_answered_as_get_and_a_wrong_method_is_told_the_right_ones(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite")
    lobby.player("Ada")
    pages = "/", "/ranking", "/players/Ada", "/docs", "/site.css", "/icon.svg", "/openapi.json"
    routes = "/healthz", "/leaderboard", "/user/1", "/username/ada"
    for path, status in dict.fromkeys(pages + routes, 200).items() | {("/players/Eve", 404)}:
        head, got = lobby.http.head(path), lobby.http.get(path)
        assert (head.status_code, head.content) == (status, b""), path
        assert head.headers["content-type"] == got.headers["content-type"]
        assert int(head.headers["content-length"]) > 0
    for method, path, allowed in (
        ("POST", "/", "GET, HEAD"),
        ("DELETE", "/healthz", "GET, HEAD"),
        ("GET", "/login", "POST"),
        ("HEAD", "/addscore", "POST"),
    ):
        reply = lobby.http.request(method, path)
        assert (reply.status_code, reply.headers["allow"]) == (405, allowed)


def test_an_unknown_address_is_json_for_a_program_and_a_page_for_a_browser(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite", path_prefix="/club")
    unknown = dict.fromkeys(("/foo", "/foo/a%2Fb/bar", "/user/9", "/replay/x"), 404)
    for path, status in (unknown | {"/login": 405, "/user/ada": 422}).items():
        address = f"{lobby.url}/club{path}"
        plain, page = lobby.http.get(address), lobby.http.get(address, headers=BROWSER)
        assert (plain.status_code, page.status_code) == (status, status)
        assert plain.json()["error"] in words(page.text)
        style = re.search(r'href="(.*site\.css)', page.text)[1]
        assert urljoin(address, style) == f"{lobby.url}/club/site.css"
