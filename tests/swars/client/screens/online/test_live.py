"""Watching from the menus, at a real lobby."""

from tests.support.needs import until
from tests.support.viewers import challenge, stream


def test_the_list_and_a_players_page_lead_into_the_match(lobbies, tmp_path, menu_player):
    lobby = lobbies(tmp_path / "lobby.sqlite")
    duel = challenge(lobby).play(until_score=1).play(ticks=70)
    stream(duel, 0)
    cy = menu_player().enters(lobby, "Cy")

    def sees_the_match_and_leaves():
        until(lambda: cy.page.arena and cy.page.arena.score == (1, 0), "the score")
        assert cy.page.arena.names == duel.header.names
        cy.press("escape")
        until(lambda: not cy.page.arena, "the menu")

    cy.click("watch")
    cy.reads(" v ".join(duel.header.names))
    assert "ranked · 1-0 · 0:0" in cy.text.lower()
    cy.click("best")
    sees_the_match_and_leaves()
    cy.click("back", "players")
    cy.has("player Ada")
    cy.click("player Ada")
    for way in ("watch", "follow"):
        cy.has(way)
        cy.click(way)
        sees_the_match_and_leaves()
    cy.click("follow")
    until(lambda: cy.page.arena, "the match")
    duel.finish()
    cy.reads("Waiting for Ada's next match.")
    assert "series" not in cy.text
