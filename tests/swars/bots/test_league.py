"""`swars league`, as a real program."""

import csv
import os
import re
import shutil
import signal
import sys
from collections import Counter
from urllib.parse import unquote

import psutil
import pytest

from netcode.replay import load_replay
from swars.bots.league.results import ResultsFolder
from swars.bots.league.schedule import LeagueError, entrants_in, schedule
from swars.client.match.report import Report
from swars.modes import Skill
from tests.support.bot_files import BROKEN, SAMPLES, acting, is_gone, write_bot
from tests.support.needs import until

SAFE_PATH = sys.executable, "-P", "-m", "swars"
"""As the installed command, which does not import from the current folder."""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


def table_in(results):
    with (results / "standings.csv").open(encoding="utf-8", newline="") as file:
        return {row.pop("name"): row for row in csv.DictReader(file)}


def assert_replays_give(results):
    table, counts = table_in(results), Counter()
    for path in (results / "replays").iterdir():
        report = Report.of_replay(path, [])
        first = load_replay(path).header.names[0]
        mirrored = {"win": "loss", "loss": "win", "draw": "draw"}[report.outcome]
        counts.update([(first, report.outcome), (report.opponent, mirrored)])
    for name, row in table.items():
        played = [counts[name.removeprefix("'"), result] for result in ("win", "draw", "loss")]
        assert played == [int(row[column]) for column in ("wins", "draws", "losses")]
        assert float(row["points"]) == played[0] + played[1] / 2
    return table


def test_a_league_gives_the_same_table_again_and_its_replays_agree(swars, folder):
    shutil.copy(SAMPLES[2], folder / "random.py")
    shutil.copy(SAMPLES[0], folder / "=Zoë & co.py")
    write_bot(folder, BROKEN["syntax"].source, "typo.py")
    write_bot(folder, acting("print('<b>hi')", "raise ValueError('<script>')"), "raiser.py")
    write_bot(folder, "", "_shared.py")
    write_bot(folder, "", "carl.py.txt")
    results, tables = folder / "results", []
    for options in (("--with", "easy"), ("--with", "easy", "--jobs", 1, "--games", 2)):
        terms = "--out", results, "--score-to", 2, "--seed", 5, *options
        changing = "import os, sys; os.chdir(sys.argv[1]); os.execv(sys.argv[2], sys.argv[2:])"
        inside = (sys.executable, "-P", "-c", changing, folder) * (os.name == "posix")
        league = swars("league", folder, *terms, command=SAFE_PATH, prefix=inside)
        assert league.status() == 0, league.output
        tables.append(assert_replays_give(results))
    assert tables[0] == tables[1]
    assert {name: row["faults"] for name, row in tables[0].items()} == {
        **dict.fromkeys(("random", "easy", "'=Zoë & co"), "0"),
        **{"typo": "8", "raiser": "6"},  # A file that does not load loses to any that does.
    }
    assert [*tables[0]["random"].values()] == ["1", "8", "8", "0", "0", "0"]
    assert "[20/20]" in league.output and "typo.py, line 4: SyntaxError" in league.output
    assert "Left out: _shared.py, carl.py.txt. " in league.output
    page = (results / "index.html").read_text(encoding="utf-8")
    assert "raiser.py, line 5: ValueError: &lt;script&gt;" in page and "&lt;b&gt;hi" in page
    linked = {unquote(link) for link in re.findall(r'href="replays/(.*?)"', page)}
    assert linked == {path.name for path in (results / "replays").iterdir()} and len(linked) == 20
    assert sorted(path.name for path in results.iterdir()) == [
        "index.html",
        "replays",
        "standings.csv",
    ]


@pytest.mark.e2e
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL] if os.name == "posix" else [])
def test_a_league_that_is_stopped_leaves_no_process(ending, swars, folder):
    for name in ("a.py", "b.py"):
        write_bot(folder, acting("open('running', 'w').close()", "10 ** 10 ** 10"), name)
    league = swars("league", folder, "--games", 20)
    until((folder / "running").exists, "a bot to run")
    processes = psutil.Process(league.process.pid).children(recursive=True)
    league.process.send_signal(ending)
    assert league.status() != 0
    until(lambda: all(is_gone(each.pid) for each in processes), "every process to end", 20)
    if ending == signal.SIGINT:
        assert "nothing in results was replaced" in league.output
        assert [path.name for path in (league.folder / "results").rglob("*")] == ["replays"]


@pytest.mark.e2e
@pytest.mark.long
def test_a_league_of_twelve_in_which_half_are_broken(swars, folder):
    broken = "endless loop", "endless wait", "endless printing", "memory hog", "input", "crash"
    for kind in broken:
        write_bot(folder, BROKEN[kind].source, f"{kind}.py")
    for file in SAMPLES:
        shutil.copy(file, folder)
    league = swars("league", folder, "--with", "normal", "--score-to", 3)
    assert league.status(timeout=170) == 0, league.output
    table = assert_replays_give(league.folder / "results")
    assert [row["faults"] for row in table.values()][:6] == ["0"] * 6
    assert all(int(table[kind]["faults"]) == 22 for kind in broken)
    assert sorted([*table][6:]) == sorted(broken)


def test_each_pair_plays_each_seed_from_both_sides_and_a_file_may_be_named_easy(folder):
    write_bot(folder, "", "easy.py")
    matches = schedule(entrants_in(folder, [Skill.EASY]), 4, 0)
    assert [match.sides[0].name for match in matches] == ["easy", "easy (built in)"] * 2
    assert matches[0].seed == matches[1].seed != matches[2].seed == matches[3].seed


def test_a_page_that_is_not_a_leagues_is_never_replaced(folder):
    (folder / "index.html").write_text("My site")
    with pytest.raises(LeagueError, match="is not a league's"):
        ResultsFolder(folder)


def test_with_an_odd_number_of_games_the_names_decide_neither_side_nor_seed(folder):
    for name in "abcdefgh":
        write_bot(folder, "", f"{name}.py")
    matches = schedule(entrants_in(folder, []), 1, 0)
    assert len({match.seed for match in matches}) == 28
    assert 8 < sum(match.sides[0].name < match.sides[1].name for match in matches) < 20
