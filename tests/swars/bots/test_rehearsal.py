"""The browser's way to run a bot, which has no process to kill."""

import builtins
import sys
import time

import pytest

from swars.bots import rehearsal
from swars.bots.rehearsal import Rehearsal
from swars.modes import Skill
from tests.support.bot_files import BROKEN, acting, new_match, write_bot

CATCHES = acting("try:", "    while True: x = 1", "except: pass")


def rehearse(folder, source):
    told, rules = [], new_match(time_limit=2).header.rules
    before = sys.stdout, sys.gettrace(), builtins.input, time.sleep
    run = Rehearsal(write_bot(folder, source), rules, Skill.IDLE, 0, told.append)
    run.play_for(60)
    assert before == (sys.stdout, sys.gettrace(), builtins.input, time.sleep)
    assert told[-1:] == [run.fault] * bool(run.fault)
    return run


@pytest.mark.parametrize("kind", ["syntax", "exception", "sleep", "input", "exit", "nonsense"])
def test_a_fault_is_told_with_its_line(kind, tmp_path):
    source, line, words = BROKEN[kind]
    run = rehearse(tmp_path, source)
    assert (run.fault.line, run.match.outcome.results[0]) == (line, "loss")
    assert words in run.fault.problem


@pytest.mark.parametrize(
    "source", [BROKEN["endless loop"].source, CATCHES], ids=["plain", "caught"]
)
def test_an_endless_loop_is_broken_into(source, tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "CPU_RESERVE", 0.3)
    fault = rehearse(tmp_path, source).fault
    assert fault.line == 5 and "endless loop" in fault.problem


def test_prints_and_marks_keep_their_moments(tmp_path):
    run = rehearse(tmp_path, acting("print(view.tick)", "view.draw_text((1, 2), view.tick)"))
    assert run.take_prints()[:2] == [(0, "0\n"), (3, "3\n")]
    assert [run.marks_at(tick) for tick in (5, 6)] == [[((1, 2), "3")], [((1, 2), "6")]]


def test_printing_is_capped(tmp_path):
    prints = rehearse(tmp_path, acting("for _ in range(999): print()")).take_prints()
    assert len(prints) == 5001 and "too much" in prints[-1][1]


def test_a_bot_that_a_league_would_find_too_slow_is_warned(tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "CPU_A_CALL", 0.001)
    assert rehearse(tmp_path, acting("pass")).warning == ""
    slow = rehearse(tmp_path, acting("threading.Event().wait(0.03)"))
    assert slow.fault is None and "ms a call here" in slow.warning
