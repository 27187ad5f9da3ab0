"""The guide, followed to the letter, gives what it promises."""

import re
from importlib.util import find_spec

from swars.bots.pilots import starter_source
from swars.browser.hosting.bot_steps import STEPS
from tests.support.bot_files import CHECKOUT, duel, write_bot
from tests.support.needs import need


def python_in(page):
    text = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", text, re.DOTALL)


def test_the_steps_take_the_starter_past_hard(tmp_path):
    whole, leading, safe_for, dodging, imports, fanning = python_in("bots.md")
    assert [code for _, code in STEPS] == [leading, safe_for, dodging, imports]
    starter = starter_source()
    leader = starter.replace("        target = view.opponent.place\n", leading)
    dodger = re.sub("from swars.*\n", imports + safe_for, leader)
    dodger = dodger.replace("    return orders", f"{dodging}    return orders")
    assert leading in leader
    for source, level, result in (
        *((whole, "idle", "win"), (fanning, "idle", "win")),
        *((starter, "easy", "win"), (starter, "normal", "loss")),
        *((leader, "hard", "loss"), (dodger, "hard", "win")),
    ):
        assert duel(write_bot(tmp_path, source), level, 0)[0] == result, (source, level)


def test_the_page_on_learning_runs(tmp_path, monkeypatch):
    need(find_spec("pettingzoo"), "the extra rl")
    monkeypatch.chdir(tmp_path)
    episodes, policy = python_in("learning.md")
    exec(episodes, {})
    assert sorted(path.name for path in tmp_path.glob("*.swars")) == ["both.swars", "episode.swars"]
    assert duel(write_bot(tmp_path, policy), "idle", 0) == ("win", 10, 0)
