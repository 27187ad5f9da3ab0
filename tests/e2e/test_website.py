"""A real lobby's pages in a real browser."""

import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from lobby.server.database import FILE_NAME, Database
from tests.support.hosting import Hosted
from tests.support.needs import need_programs
from tests.support.population import CLUB, REPLAY, add_club

pytestmark = pytest.mark.e2e

# The browser's own calls home have nowhere to go.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def site(swars, tmp_path):
    need_programs("chromium")
    with closing(Database(tmp_path / "data" / FILE_NAME)) as database:
        database.migrate()
        add_club(database)
    return f"http://127.0.0.1:{Hosted(swars, tmp_path / 'data').port}"


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=[LOOPBACK_ONLY])
        yield browser.new_page()


@pytest.mark.parametrize("width", [320, 1280])
def test_a_visitor_goes_from_the_top_ten_to_a_replay(site, page, width):
    fetched, complaints = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.set_viewport_size({"width": width, "height": 700})

    def arrives_at(heading):
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        page.wait_for_load_state()
        assert page.locator("html").evaluate("html => html.scrollWidth") <= width, heading

    page.goto(site)
    arrives_at("High scores")
    expect(page.locator("h1")).to_have_css("color", "rgb(255, 216, 61)")
    expect(page.locator("tbody tr").first).to_contain_text("1st NOV nova_strike")
    page.get_by_role("link", name="swarm").click()
    expect(page.locator("tbody tr").first).to_contain_text("128450")
    arrives_at("High scores")

    page.get_by_role("link", name="Ranking").click()
    arrives_at("Ranking")
    page.get_by_role("searchbox").fill("www")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name=CLUB[3]).click()
    arrives_at(CLUB[3])
    assert page.get_by_role("img", name="Rating").bounding_box()["width"] > width / 2

    page.get_by_role("link", name="Win").first.click()
    arrives_at("Game over")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the replay").click()
    assert download.value.path().read_bytes() == REPLAY

    page.get_by_role("link", name="API").click()
    arrives_at("API")
    expect(page.get_by_role("heading", name="POST /adduser")).to_be_visible()
    assert [url for url in fetched if not url.startswith(site + "/")] == []
    assert complaints == []
