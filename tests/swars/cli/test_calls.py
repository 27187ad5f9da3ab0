"""The command line, for calls that end at once."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from swars.cli.app import app

LAN = "--player", "1", "--ui", "none", "--bind", "127.0.0.1"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--player", "3"], "give --player 1 or --player 2"),
        (["--player", "1", "--vs-bot", "easy"], "Give one of"),
        (["--ui", "none"], "Give one of"),
        (["--vs-bot", "godlike"], "is not one of"),
        (["--vs-bot", ""], "is not one of"),
        (["--vs-bot", "nobody.py"], "There is no file nobody.py"),
        (["--vs-bot", __file__], "test_calls.py: It has no function named act"),
        (["--autopilot", __file__, "--solo", "--mode", "rodeo"], "cannot play the mode rodeo"),
        (["league", "nowhere"], "Cannot read the folder nowhere"),
        (["league", ".", "--with", "godlike"], "give some of idle,easy,normal,hard,expert"),
        (["league", ".", "--mode", "swarm"], "partners"),
        (["--solo"], "needs --mode"),
        (["--solo", "--mode", "classic"], "cannot be played alone"),
        (["--score-to", "3", "demo"], "after `demo`"),
        ([*LAN, "--mode", "chess"], "The mode chess is not installed. There are: classic"),
        ([*LAN, "--score-to", "0"], "--score-to"),
        ([*LAN, "--port", "70000"], "--port"),
        ([*LAN, "--peer", "127.0.0.1:http"], "HOST:PORT"),
        ([*LAN, "--bind", "everywhere"], "IPv4"),
        ([*LAN, "--link", "pigeon"], "zmq,udp,folder,relay"),
        ([*LAN, "--link", "folder"], "needs --folder"),
        ([*LAN, "--name", "x" * 25], "at most 24"),
        ([*LAN, "--report", "."], "cannot write"),
    ],
)
def test_a_wrong_call_has_status_2_and_a_reason(arguments, words):
    result = CliRunner().invoke(app, arguments, env={"COLUMNS": "200", "NO_COLOR": "1"})
    assert result.exit_code == 2
    assert words in " ".join(result.output.replace("│", "").split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--player", 1, "--ui", "none", "--bind", "203.0.113.9"], "has no address 203.0.113.9"),
        ([*LAN, "--link", "folder", "--folder", "nowhere"], "nowhere does not exist"),
        ([*LAN[:2], *LAN[4:], "--ui", "terminal"], "needs a terminal"),
        (["replay", "input.txt", "--verify"], "This is not a replay file."),
    ],
)
def test_a_failure_has_status_1_and_one_line(swars, arguments, words):
    program = swars(*arguments)
    assert program.status() == 1
    assert words in program.output
    assert program.output.count("\n") == 1


def test_the_report_is_written_even_when_no_match_begins(swars):
    program = swars(*LAN, "--link", "folder", "--folder", "nowhere", "--report", "report.json")
    assert (program.status(), program.report["outcome"]) == (1, "aborted")


def test_help_and_a_headless_match_import_neither_arcade_nor_a_server():
    script = (
        "import sys, json, swars.cli, swars.cli.commentary, swars.client.lan.driver;"
        "print(json.dumps(list(sys.modules)))"
    )
    modules = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert "zmq" in modules
    assert not {"arcade", "pyglet", "textual", "fastapi", "sqlalchemy"} & set(modules)
