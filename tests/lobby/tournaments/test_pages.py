"""A tournament's pages, as text and in a browser."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from lobby.server.hosting import moderation
from tests.e2e.test_website import LOOPBACK_ONLY
from tests.support.needs import need_programs
from tests.support.tournaments import OPENING_TIME, Hall

NAMES = ["Ada", "W" * 20, "Cy", "Di", *(f"pupil{n}" for n in range(26))]
INVITATION = "https://192.0.2.7:8470/#sha256=" + "ab" * 32


@pytest.fixture
def site(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite", lambda: OPENING_TIME, invitations=(INVITATION,))


def play_round(hall):
    playing = [game for game in hall.step().table.games if game.outcome == "playing"]
    hall.win(*(min(game.first, game.second) for game in playing))
    return hall.ready(*(name for game in playing for name in (game.first, game.second)))


def test_the_pages_keep_names_as_text_and_lead_nowhere_dead_after_a_delete(site):
    hall = Hall(site.database, "knockout", NAMES[:4], name="<b>Cup</b>")
    assert f"/t/{hall.code}#sha256=" in site.http.get(f"/t/{hall.code}").text
    assert "&lt;b&gt;Cup" in site.http.get("/").text
    play_round(hall.start()).organise("finish")
    moderation.delete(site.database, "Di")
    for path in ("/t", f"/t/{hall.code}", f"/t/{hall.code}/screen"):
        text = site.http.get(path).text
        assert "&lt;b&gt;Cup" in text and "<b>Cup" not in text and ">Di<" not in text
        for link in set(re.findall(r'(?:href|src)="([^"]*)"', text)):
            assert site.http.get(site.http.base_url.join(path).join(link)).status_code == 200, link
    assert site.http.get(f"/t/{hall.code}/standings.csv").text.splitlines()[1] == "1,Ada,1,1,0,0,0"
    missing = site.http.get("/t/000000", headers={"accept": "text/html"})
    assert missing.status_code == 404 and "<p" in missing.text and "six digits" in missing.text


def test_once_it_is_on_the_standings_come_first_and_the_projector_names_opponents(site):
    hall = Hall(site.database, "swiss", NAMES[:4], show_up=600).start().correct("Ada", "Cy", "0-1")
    page = site.http.get(f"/t/{hall.code}").text
    assert page.index("<h2>Standings") < page.index("<h2>Join")
    assert "0-1</a>*" in page and "The organiser set this result." in page
    projector = site.http.get(f"/t/{hall.code}/screen").text
    assert re.findall(r'opponent playing">(\w+)<', projector) == ["Di", "W" * 20]


@pytest.mark.e2e
def test_the_pages_fit_a_phone_and_a_projector_and_update_themselves(site):
    need_programs("chromium")
    hall = Hall(site.database, "swiss", NAMES, rounds=2, knockout=16, show_up=600)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY]
        )
        pages = {}
        for name, path, size in (
            ("phone", "", (390, 800)),
            ("desk", "", (1280, 800)),
            ("projector", "/screen", (1280, 720)),
        ):
            pages[name] = browser.new_page(viewport={"width": size[0], "height": size[1]})
            pages[name].goto(f"{site.url}/t/{hall.code}{path}")

        def all_show(words):
            for name, page in pages.items():
                expect(page.locator(".progress")).to_contain_text(words, timeout=60_000)
                if folder := os.environ.get("SWARS_SCREENSHOTS"):
                    page.screenshot(path=f"{folder}/{name}-{words}.png", full_page=True)
                assert page.locator("html").evaluate("html => html.scrollWidth <= innerWidth")
            assert (
                pages["projector"]
                .locator(".projector")
                .evaluate("all => all.scrollHeight <= innerHeight")
            )

        plain = browser.new_page(java_script_enabled=False)
        plain.goto(f"{site.url}/t/{hall.code}")
        all_show("Not yet started")
        play_round(play_round(hall.start())).step()
        all_show("Last 16")
        for _ in range(4):
            play_round(hall)
        all_show("Finished")
        expect(plain.locator(".place-1")).to_contain_text("Ada", timeout=60_000)
