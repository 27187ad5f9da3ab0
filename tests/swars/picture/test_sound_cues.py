"""Which sounds a frame calls for."""

from dataclasses import replace
from itertools import pairwise

from swars.client.screens.title import TitleScreen
from swars.client.ui.page import Page, PageLayout
from swars.picture.sound_cues import cues
from swars.scene import Effect, Event
from tests.support.screens import Player, moment


def test_a_match_sounds_its_countdown_its_match_point_and_its_result():
    player, ended = Player(), moment("classic-1.swars")
    runner, pages = player.joins(moment("classic-1.swars", -180)), []
    last_but_one = next(tick for tick, score in ended.match.score_log if max(score) == 4)
    for tick in (-180, -170, -120, -60, 0, 1, last_but_one, last_but_one + 1):
        runner.snapshot = moment("classic-1.swars", tick)
        pages.append(player.page)
    runner.snapshot = ended
    pages += [player.page, player.wait(2), player.wait(0.1)]
    heard = [name for before, page in pairwise(pages) for name, _ in cues(before, page, ())]
    assert heard == ["count", "count", "go", "alert", "fanfare"]


def test_a_dozen_explosions_make_one_sound_from_where_they_are():
    page, pops = Page(PageLayout.PLAY), [Event(Effect.POP, 0, n, (1280, 0)) for n in range(12)]
    assert cues(page, page, pops) == [("pop", 0.5)]


def test_a_new_page_sounds_whatever_its_title_and_new_words_do_not():
    player = Player(TitleScreen)
    title = player.page
    player.click("credits")
    assert cues(title, replace(player.page, title=title.title), ()) == [("select", 0)]
    assert cues(title, replace(title, title="Other words"), ()) == []
