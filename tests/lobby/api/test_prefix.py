"""The site and the API under a proxy's path prefix."""

import html
import re
from urllib.parse import urljoin

from lobby.client import Client
from lobby.invitation import Invitation
from tests.support.population import add_club


def test_every_link_stays_under_the_prefix_and_leads_somewhere(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite", path_prefix="/games/swars")
    add_club(lobby.database)
    root = f"{lobby.url}/games/swars/"
    unread, kinds = [root[:-1], f"{root}ranking/?name=a", f"{root}players/nobody"], set()
    while unread:
        reply = lobby.http.get(asked := unread.pop(), follow_redirects=True)
        assert reply.status_code == 200 or "nobody" in asked, asked
        for link in re.findall(r'(?:href|action|src)="([^"#]+)"', reply.text):
            target = urljoin(str(reply.url), html.unescape(link))
            assert target.startswith(root), (asked, link)
            if (kind := re.split("[/?]", target.removeprefix(root))[0]) not in kinds:
                kinds.add(kind)
                unread += [target] * (kind != "replay")
    pages = {"", "ranking", "players", "matches", "docs", "openapi.json", "site.css", "icon.svg"}
    assert kinds >= pages
    for address in (root, lobby.url):
        with Client(Invitation.parse(address)).bare_socket() as socket:
            assert socket.response.status_code == 101
