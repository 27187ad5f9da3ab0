"""/tv, and a match's page while it is on."""

from tests.support.viewers import challenge, stream
from tests.support.website import blocks, crawl, rows, words

INVITATION = "https://club.example:443/swars"


def test_the_pages_follow_a_match_from_nothing_to_its_result(lobbies, tmp_path):
    lobby = lobbies(tmp_path / "lobby.sqlite", invitations=(INVITATION,))
    assert "No match is on just now." in words(lobby.http.get("/tv").text)
    lesser = challenge(lobby, lobby.person("Cy", guest=True), "Di").play(ticks=10)
    duel = challenge(lobby, rated=True).play(until_score=1).play(ticks=70)
    match_id, (first, second) = duel.header.match_id.hex(), duel.header.names
    assert lobby.http.get(f"/matches/{match_id}").headers["refresh"] == "5"
    for each in (duel, lesser):
        stream(each, 0)

    tv, page = lobby.http.get("/tv"), lobby.http.get(f"/matches/{match_id}")
    for reply in (tv, page):
        assert f"{first} 1 Rated 1500 {second} 0 Rated 1500" in words(reply.text)
        assert f"Played 0:{duel.played.tick // 60:02}" in words(reply.text)
        assert reply.headers["refresh"] == "5"
    assert blocks(tv) == [f"swars --watch --online --lobby {INVITATION}"]
    assert blocks(page) == [f"swars --watch --online --match {match_id} --lobby {INVITATION}"]
    assert ["Cy guest" in row for row in rows(tv)] == [True]
    assert f"{lobby.url}/tv" in crawl(lobby.http, f"{lobby.url}/")

    duel.finish()
    over = lobby.http.get(f"/matches/{match_id}")
    assert ("Game over" in words(over.text), "refresh" in over.headers) == (True, False)


def test_a_private_match_is_on_no_page(sqlite_lobby):
    duel = challenge(sqlite_lobby, private=True)
    page = sqlite_lobby.http.get(f"/matches/{duel.header.match_id.hex()}")
    assert (blocks(page), "nobody can watch it" in page.text) == ([], True)
