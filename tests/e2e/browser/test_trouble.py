"""Whatever keeps a browser from playing gets a sentence, and a way on."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browsers import Room, Tab, give_runtime, queued_guest
from tests.support.needs import until
from tests.support.plug_ins import lay_out_plug_in

pytestmark = [pytest.mark.e2e, pytest.mark.timeout(400)]


def test_a_visitor_meets_one_trouble_after_another_and_gets_in(rooms, browsers, network):
    room, host = rooms(), network.host()
    old = browsers(host)
    old.page.add_init_script("delete self.WebAssembly")
    old.open(f"{room.url}/play").shows("This browser cannot run SWARS")
    expect(old.page.get_by_role("link", name="front page")).to_be_visible()

    ada = browsers(host)
    ada.context.route("**/packages.zip", lambda route: route.fulfill(body=b"PK"), times=1)
    ada.open(f"{room.url}/play?c=NOBODY").shows("The game did not download whole.")
    ada.press("Try again")
    ada.enter("<b>Ada</b>")
    expect(ada.page.get_by_label("Your name")).to_have_attribute("aria-invalid", "true")
    ada.page.keyboard.press("Control+A")
    ada.page.keyboard.type("Ada\n")
    ada.shows("Nobody is waiting at that link any more.")

    second = Tab(ada.context).open(queued_guest(room, "Eve"))
    second.shows("SWARS is already open in another tab")
    second.press("Play here instead")
    ada.shows("You are now playing in another tab.")
    second.shows("You are still logged in here, as Ada.")
    second.shows("1 online, 0 waiting")
    second.assert_clean(room.url)


@pytest.mark.long
def test_another_site_can_neither_frame_the_game_nor_commit_its_login(rooms, browsers, network):
    room = rooms()
    ada = browsers(network.host()).open(f"{room.url}/play").enter("Ada")
    bob = browsers(network.host()).open(f"{room.url}/play").enter("Bob")
    bob.press("Challenge")
    bob.press("Make a link")
    code = bob.page.get_by_text("Code: ").inner_text().removeprefix("Code: ")
    ada.on("ONLINE")
    elsewhere = f"http://{room.host.address}:8080/"
    play = f"{room.url}/play"
    trap = f'<iframe src="{play}"></iframe><a href="{play}?guest=Ada&c={code}">Cats</a>'
    ada.context.route(elsewhere, lambda route: route.fulfill(content_type="text/html", body=trap))
    ada.open(elsewhere)
    assert ada.page.frames[1].url.startswith("chrome-error:")
    assert ada.context.cookies() == []
    ada.page.get_by_role("link").click()
    ada.on("A CHALLENGE")
    bob.on("WAITING")


@pytest.mark.long
def test_a_browser_that_stores_nothing_says_so_and_plays(rooms, browsers, network):
    room, tab = rooms(), browsers(network.host())
    refuse = "{ get() { throw new DOMException('denied', 'SecurityError'); } }"
    tab.page.add_init_script(f"Object.defineProperty(self, 'localStorage', {refuse})")
    tab.page.on(
        "worker", lambda w: w.evaluate(f"void Object.defineProperty(self, 'indexedDB', {refuse})")
    )
    tab.open(queued_guest(room, "Ada")).shows("This browser is storing nothing for this site")
    browsers(network.host()).open(queued_guest(room, "Bob"))
    tab.playing().assert_clean(room.url)


@pytest.mark.long
def test_a_lobby_that_gains_a_plug_in_under_an_open_tab_has_it_reload_and_play_that(
    swars, rooms, browsers, network, tmp_path
):
    room = rooms()
    tab = browsers(network.host()).open(f"{room.url}/play").enter("Ada")
    tab.shows("1 online")
    room.stop()
    tab.shows("the game reconnects by itself")
    lay_out_plug_in(tmp_path / "plug-in")
    Room(swars, room.host, room.data, env={"PYTHONPATH": str(tmp_path / "plug-in")})
    tab.shows("The lobby has been upgraded")
    tab.press("Load the new game")
    tab.press("Computer")
    tab.press("Previous Mode")
    tab.shows("Three in a row")
    tab.press("Start")
    tab.playing()

    def has_my_mark():
        for x in (440, 640, 840):
            tab.click((x, 360))
        return 0 in tab.snapshot("it.match.state.cells")

    until(has_my_mark, "my mark")


@pytest.mark.long
def test_with_no_node_the_lobby_runs_and_takes_a_copied_runtime(
    swars, browsers, network, runtime, tmp_path
):
    (programs := tmp_path / "bin").mkdir()
    (programs / "ip").symlink_to(shutil.which("ip"))
    room = Room(swars, network.host(), tmp_path / "data", env={"PATH": str(programs)})
    room.program.says("Node.js 18 or later is needed")
    room.program.says(f'swars lobby fetch-browser --data "{room.data}"')
    tab = browsers(network.host()).open(f"{room.url}/play")
    tab.shows("Ask its host to run")
    give_runtime(tmp_path / "stick", runtime)
    for compiled in (tmp_path / "stick").rglob("game-*"):
        compiled.unlink()
    (tmp_path / "stick" / "browser").rename(room.data / "browser")
    tab.enter("Ada").shows("You are Ada, a guest.")
    room.program.says("Browsers will start a few seconds later")


@pytest.mark.long
def test_storage_that_fails_in_a_match_never_leaves_a_journal_that_lags(rooms, browsers, network):
    room = rooms()
    ada, bob = (browsers(network.host()).open(queued_guest(room, n)) for n in ("Ada", "Bob"))
    ada.page.on("dialog", lambda dialog: dialog.accept())
    fail = """(times) => {
        const { transaction } = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...all) {
            if (times-- > 0) throw new DOMException("closed", "InvalidStateError");
            return transaction.apply(this, all);
        };
    }"""
    ada.playing().page.workers[-1].evaluate(fail, 1)
    before = ada.playing(after=ada.tick + 60).tick
    ada.page.reload()
    ada.playing(after=before + 60)

    ada.page.workers[-1].evaluate(fail, 10**9)
    ada.shows("This browser is storing nothing")
    ada.playing(after=ada.tick + 60).page.reload()
    ada.shows("You are Ada, a guest.")
    assert bob.report["reason"] == "timeout"


@pytest.mark.long
def test_a_tab_that_missed_being_taken_over_stops_before_it_sends(rooms, browsers, network):
    room, first = rooms(), browsers(network.host())
    first.page.add_init_script("BroadcastChannel = class { postMessage() {} }")
    first.open(queued_guest(room, "Ada"))
    bob = browsers(network.host()).open(queued_guest(room, "Bob"))
    first.playing()
    second = Tab(first.context).open(f"{room.url}/play")
    first.shows("You are now playing in another tab.")
    second.playing(after=bob.tick + 120)
    assert bob.snapshot("it.phase.name") == "PLAYING"


@pytest.mark.long
def test_a_page_whose_own_script_does_not_come_says_so(rooms, browsers, network):
    tab = browsers(network.host())
    tab.context.route("**/page/hud.js", lambda route: route.abort(), times=1)
    tab.open(f"{rooms().url}/play").shows("The page did not download whole.")
    tab.page.reload()
    expect(tab.page.locator("#stalled")).to_have_count(0)
