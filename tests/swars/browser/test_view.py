import json
import re
from dataclasses import fields, is_dataclass

import pytest

from swars.browser import touch, view
from swars.browser.hosting.runtime import SOURCE
from swars.browser.screens.menu import PageMenuScreen
from swars.browser.screens.viewers import tick_named_in
from swars.client.screens.settings import SettingsScreen
from swars.client.ui import hud, page
from tests.support.screens import Player, moment

TYPES = (SOURCE / "common" / "types.d.ts").read_text(encoding="utf-8")


def shown(player):
    described = view.view_of(now := player.page, hud.hud_of(now), player.stack.profile, 0)
    return json.loads(json.dumps(described, default=view.plain))


def test_javascript_expects_no_field_that_python_lacks():
    classes = {
        k: v for m in (page, hud, touch, view) for k, v in vars(m).items() if is_dataclass(v)
    }
    declared = dict(re.findall(r"^export interface (\w+)[^{]*\{(.*?)^\}", TYPES, re.M | re.S))
    assert {kind.__name__ for kind in page.Widget.__args__} <= declared.keys()
    for name in declared.keys() & classes.keys():
        expected = set(re.findall(r"^  (\w+):", declared[name], re.M)) - {"kind"}
        assert expected and expected <= {each.name for each in fields(classes[name])}, name


def test_a_match_is_described_without_its_field_or_the_key_to_the_terminal():
    player = Player()
    player.joins(moment("classic-1.swars", -60))
    described = shown(player)
    assert (described["is_playing"], described["page"]["arena"]) == (True, None)
    assert [each["name"] for each in described["hud"]["players"]] == ["Red", "Yellow"]
    keys = [hint["keys"] for hint in described["page"]["hints"]]
    assert "F11" in keys and "F2" not in keys


def test_a_field_takes_the_pages_own_text_within_its_limits():
    player = Player(SettingsScreen)
    player.stack.edit("name", "A\nda" + "x" * 40)
    assert shown(player)["page"]["widgets"][0]["text"] == "Ada" + "x" * 21


def test_there_is_no_way_back_from_the_menu_to_an_empty_page():
    player = Player(lambda stack: PageMenuScreen(stack, SettingsScreen))
    player.press("escape", "q")
    assert shown(player)["page"]["layout"] == "title"


@pytest.mark.parametrize(
    ("moment", "tick"),
    [
        ("0", 0),
        ("75.5", 4530),
        ("1:15", 4500),
        ("0.02", 1),
        ("", None),
        ("-1", None),
        ("nan", None),
    ],
)
def test_a_link_names_a_moment(moment, tick):
    assert tick_named_in(moment) == tick
