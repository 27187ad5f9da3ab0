"""A real lobby's pages in a real browser."""

import shlex
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from lobby.messages.people import SignUp
from lobby.server.db.database import FILE_NAME, Database
from netcode.replay import load_replay
from tests.support.duels import HEADLESS, agreed
from tests.support.hosting import Hosted, Member
from tests.support.needs import need_programs, until
from tests.support.population import CLUB, add_club

pytestmark = pytest.mark.e2e

# The browser's own calls home have nowhere to go.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def site(swars, tmp_path):
    with closing(Database(tmp_path / "data" / FILE_NAME)) as database:
        database.migrate()
        add_club(database)
    return f"http://127.0.0.1:{Hosted(swars, tmp_path / 'data').port}"


@pytest.fixture
def browser():
    need_programs("chromium")
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=chromium, args=[LOOPBACK_ONLY])


def opened(browser, width):
    """As tall as what a phone shows between its browser's bars."""
    return browser.new_page(viewport={"width": width, "height": 664}, java_script_enabled=False)


@pytest.mark.parametrize("width", [320, 1280])
def test_a_visitor_goes_from_the_front_page_to_a_replay_with_scripts_off(site, browser, width):
    page = opened(browser, width)
    fetched, complaints = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def arrives_at(heading):
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        page.wait_for_load_state()
        assert page.locator("html").evaluate("html => html.scrollWidth") <= width, heading

    def follows(link, heading):
        page.get_by_role("link", name=link, exact=True).first.click()
        arrives_at(heading)

    page.goto(site)
    arrives_at("A space duel")
    expect(page.locator("h1")).to_have_css("color", "rgb(255, 216, 61)")
    expect(page.locator("tbody tr").first).to_contain_text("1st NOV nova_strike")
    follows("swarm", "A space duel")
    expect(page.locator("tbody tr").first).to_contain_text("128450")
    expect(page.locator("tbody tr").first).to_be_in_viewport()
    for name in ("Matches", "Ranking", "Players"):
        follows(name, name)
    page.get_by_role("searchbox").fill("www")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    follows(CLUB[3], CLUB[3])
    assert page.get_by_role("img", name="Rating").bounding_box()["width"] > width / 2
    for detail in ("ranked · queue", "2026-06-0"):
        expect(page.locator("tbody tr").first.get_by_text(detail)).to_be_visible()

    follows("Win", "Game over")
    assert len({score.bounding_box()["y"] for score in page.locator(".score").all()}) == 1
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the replay").click()
    assert load_replay(download.value.path()).header.names[0] == CLUB[3]

    follows("API", "API")
    expect(page.get_by_role("heading", name="POST /adduser")).to_be_visible()
    assert [url for url in fetched if not url.startswith(site + "/")] == []
    assert complaints == []


def test_a_phone_shows_how_to_join_without_scrolling(lobbies, browser, tmp_path):
    longest = f"https://lobby.school.example:8470/swars/?key={'a' * 64}#sha256={'b' * 64}"
    lobby = lobbies(tmp_path / "lobby.sqlite", invitations=(longest,), signup=SignUp.INVITE)
    page = opened(browser, 390)
    page.goto(lobby.url)
    expect(page.locator("#join")).to_contain_text(longest)
    expect(page.locator("#join")).to_be_in_viewport(ratio=1)


def test_a_newcomer_takes_a_challenge_by_the_commands_on_its_page(swars, browser, tmp_path):
    lobby = Hosted(swars, tmp_path / "data", "--guests")
    ada = Member(swars, lobby, "Ada", tmp_path, guest=True)
    assert ada.signing_up.status() == 0
    here = "--bind", "127.0.0.1"
    waiting = ada.play("hard", "--room", "blue otter", "--score-to", 1, *here)
    page, link = opened(browser, 390), f"{lobby.invitation}/c/blue%20otter"
    until(lambda: page.goto(link).ok, "the challenge to be on show")
    page.get_by_text("With no menus").click()
    commands = page.locator("pre").last.inner_text().replace("NAME", "Bob")
    enter, take = map(shlex.split, commands.splitlines())
    bobs = {"SWARS_HOME": str(tmp_path / "Bob")}
    assert swars(*enter[1:], env=bobs).status() == 0
    taking = swars(*take[1:], "--autopilot", "idle", *HEADLESS, *here, env=bobs)
    assert taking.status() == 0, taking.output
    report = agreed(waiting, taking)
    assert (report["name"], report["opponent"], report["score"]) == ("Ada", "Bob", [1, 0])
    assert page.goto(link).status == 404
