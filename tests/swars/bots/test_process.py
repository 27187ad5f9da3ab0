"""Real processes. A broken bot forfeits, its author is told where, and nothing is left running."""

import codecs
import sys
from contextlib import closing

import pytest

from netcode.replay import parse_replay
from swars.bots import budget, child
from swars.bots.offline import new_offline_pilot
from swars.modes.registry import open_game
from tests.support.bot_files import (
    BROKEN,
    CHECKOUT,
    acting,
    is_gone,
    new_match,
    pilot_here,
    write_bot,
)
from tests.support.needs import until

GOOD = "# Café\nfrom swars.bots import fire\ndef act(view):\n    return fire(view.opponent.place)\n"


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(budget, "CPU_RESERVE", 0.4)
    monkeypatch.setattr(budget, "WAITING_RESERVE", 0.5)


def play(file, seed=0):
    """The fault, the prints and the verified outcome of a match against a sitting target."""
    match, prints = new_match(seed=seed, score_to=1, time_limit=3), []
    with closing(new_offline_pilot(file, match, 0, prints.append)) as pilot:
        outcome = match.finish([pilot, pilot_here("idle", match, 1)])
    replay = parse_replay(match.replay())
    played = replay.playback(open_game)
    played.run()
    assert replay.outcome(played) == outcome
    assert is_gone(pilot._mind._popen.pid)
    return pilot.fault, "".join(prints), (outcome.results[0], outcome.reason)


@pytest.mark.parametrize("kind", BROKEN)
def test_a_broken_bot_forfeits_and_is_told_the_line(kind, tmp_path):
    source, line, words = BROKEN[kind]
    fault, prints, ending = play(write_bot(tmp_path, source, "Zoë's bot.py"))
    assert (fault.file, fault.line, ending) == ("Zoë's bot.py", line, ("loss", "quit"))
    assert words in fault.problem
    assert fault.code == (source.splitlines()[line - 1].strip() if line else "")
    assert len(prints) < 4100


def test_with_no_signal_to_ask_by_an_endless_loop_is_still_found(tmp_path, monkeypatch):
    monkeypatch.setattr(child, "WHERE_SIGNAL", None)
    assert play(write_bot(tmp_path, BROKEN["endless loop"].source))[0].line == 5


def test_memory_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "MAX_MEMORY", 60 * 2**20)
    fault, *_ = play(write_bot(tmp_path, acting("hog = b'x' * 2**26; threading.Event().wait()")))
    assert str(fault) == "bot.py, line 4: It uses more than 60 MiB of memory."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("random.py", f"import random\nrandom.choice('ab')\n{GOOD}".encode()),
        ("marked.py", codecs.BOM_UTF8 + GOOD.replace("\n", "\r\n").encode()),
        ("napping.py", f"{GOOD}import time; time.sleep(0.01); breakpoint()".encode()),
        ("windows.py", f"{GOOD}import sys; sys.stdout.reconfigure(encoding='utf-8')".encode()),
        ("main.py", f"{GOOD}if __name__ == '__main__': input()".encode()),
        ("noisy.py", f"{GOOD}import os; os.write(1, bytes(99)); print('\\ud800')".encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ordinary_file_just_works(name, content, tmp_path, monkeypatch):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "msgpack.py").write_text("1 / 0")
    monkeypatch.chdir(tmp_path)
    fault, _, ending = play(tmp_path / name)
    assert (fault, ending) == (None, ("win", "score"))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding, tmp_path):
    (tmp_path / "bot.py").write_text(f"\n\n{GOOD}", encoding=encoding)
    assert "not plain text in UTF-8" in play(tmp_path / "bot.py")[0].problem


def test_variables_last_for_a_match_and_every_kind_of_chance_follows_the_seed(tmp_path):
    source = acting(
        "seen.append(view.tick)",
        "if len(seen) == 3: print(seen, view.random.random(), random.random(), hash('a'))",
    )
    file = write_bot(tmp_path, f"import random\nseen = []\n{source}")
    first, again, other = (play(file, seed)[1] for seed in (1, 1, 2))
    assert first.startswith("[0, 3, 6] ") and first == again != other


def test_a_fault_in_a_file_beside_the_bot_names_that_file(tmp_path):
    write_bot(tmp_path, "def aim():\n    return {}['x']\n", "_aiming.py")
    fault, *_ = play(write_bot(tmp_path, acting("import _aiming", "_aiming.aim()")))
    assert fault.lines == ("_aiming.py, line 2: KeyError: 'x'", "2 | return {}['x']")


def test_what_a_bot_starts_ends_with_it(tmp_path):
    command = [sys.executable, "-c", "import time; time.sleep(99)"]
    starting = f"print(subprocess.Popen({command}, start_new_session=True).pid)"
    _, prints, _ = play(write_bot(tmp_path, f"import subprocess\n{starting}\n{GOOD}"))
    until(lambda: is_gone(int(prints)), "its process to end", 10)


def test_a_bot_is_not_blamed_while_its_caller_is_slow(tmp_path, monkeypatch):
    looks = []
    check = budget.Budget.check
    monkeypatch.setattr(budget, "LOADING_SECONDS", 0.8)
    monkeypatch.setattr(budget.Budget, "check", lambda *args: looks.append(0) or check(*args))

    def dawdle(*_):
        enough = len(looks) + 30
        until(lambda: len(looks) > enough, "the budget's looks", 20)

    match, file = new_match(), write_bot(tmp_path, acting("print('hi')"))
    with closing(new_offline_pilot(file, match, 0, dawdle)) as pilot:
        dawdle()
        match.play([pilot, pilot_here("idle", match, 1)], 1)
    assert pilot.fault is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux stores such a name")
def test_neither_an_undecodable_name_nor_a_stray_search_path_matters(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", f":{CHECKOUT}")
    write_bot(tmp_path, "", "random.py")
    assert play(write_bot(tmp_path, GOOD, "Ren\udce9.py"))[0] is None
