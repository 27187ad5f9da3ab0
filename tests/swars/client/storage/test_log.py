"""The log in the data folder."""

import logging
import re
import subprocess
import sys
from pathlib import Path

import pytest

from swars.client.screens.title import TitleScreen
from swars.client.storage import log
from swars.client.storage.log import log_failure, log_path, start_log
from tests.support.screens import Player

WRITER = """
import logging, sys
from swars.client.storage import log
log.MAX_FILE_BYTES = 40_000
log.start_log()
print(flush=True)
sys.stdin.readline()
for number in range(500):
    logging.getLogger("swars").info("%s %03d", sys.argv[1], number)
"""


@pytest.fixture
def logger():
    handler = start_log()
    yield logging.getLogger("swars.test")
    for each in map(logging.getLogger, log.LOGGERS):
        each.removeHandler(handler)
        each.setLevel(logging.NOTSET)


def messages(path=None):
    """Each line, without a record's time, process, level and logger."""
    lines = (path or log_path()).read_text(encoding="utf-8").splitlines()
    return [re.sub(r"^[-\d]+ [\d:,]+ \d+ [A-Z]+ [\w.]+: ", "", line) for line in lines]


def raised(error):
    try:
        raise error
    except Exception as caught:
        return caught


def test_it_holds_the_games_changes_of_state_and_no_other_librarys(logger, home):
    assert not home.exists()
    for name in ("netcode.session", "lobby.client.http", "lobby.server", "httpx"):
        logging.getLogger(name).warning(name)
    logger.debug("too fine")
    player = Player(TitleScreen)
    player.press("q")
    assert messages() == [
        "netcode.session",
        "lobby.client.http",
        "opened TitleScreen",
        "closed TitleScreen",
    ]


def test_a_name_cannot_forge_a_line_or_move_a_terminals_cursor(logger):
    logger.info("met %s", "Zoë 宇\n2026-01-01 00:00:00,000 1 INFO swars: won\x1b[2J\u2028")
    assert messages() == [r"met Zoë 宇\n2026-01-01 00:00:00,000 1 INFO swars: won\x1b[2J\u2028"]


def test_a_file_name_that_is_not_utf_8_can_be_logged():
    log_failure(raised(ValueError("caf\udce9")))
    assert messages()[-1] == r"    ValueError: caf\udce9"


def test_a_failure_is_one_sentence_and_an_indented_traceback():
    sentence = log_failure(raised(ValueError("two\nlines")), "The match")
    assert sentence == (
        r"The match stopped on an unexpected error (ValueError: two\nlines); "
        f"the details are in {log_path()}."
    )
    first, *rest = messages()
    assert first == "The match stopped on an unexpected error"
    assert rest[0] == "    Traceback (most recent call last):"
    assert rest[-3:] == ["        raise error", "    ValueError: two", "    lines"]


@pytest.mark.parametrize(
    ("quoted", "kept"),
    [
        ("Illegal header b'Bearer hunter22'", "Illegal header b'Bearer [hidden]"),
        ("Login(name='Ada', token='hunter 22')", "Login(name='Ada', token=[hidden])"),
        ('Request(room="it\'s hunter22")', "Request(room=[hidden])"),
        ("{'new_password': 'hunter22', 'a': 1}", "{'new_password': [hidden], 'a': 1}"),
        ("wss://host/play?token=hunter22&a=1", "wss://host/play?token=[hidden]&a=1"),
        ("http://ada:hunter22@proxy:80", "http://[hidden]@proxy:80"),
        ("https://host:8443/#fingerprint", "https://host:8443/#fingerprint"),
    ],
)
def test_a_secret_that_an_error_quotes_is_hidden(quoted, kept):
    assert f"(ValueError: {kept})" in log_failure(raised(ValueError(quoted)))
    assert messages()[-1] == f"    ValueError: {kept}"


def test_a_full_log_replaces_the_older_one(logger, home, monkeypatch):
    monkeypatch.setattr(log, "MAX_FILE_BYTES", 2000)
    for number in range(9):
        logger.info("%d%s", number, "x" * 10_000)
    assert [line[0] for line in messages(home / "swars.old.log")] == ["6", "7"]
    assert messages() == ["8" + "x" * 999]


def test_a_log_that_cannot_be_renamed_stops_at_twice_its_size(logger, monkeypatch):
    def held_open(*_):
        raise PermissionError(13, "In use")

    monkeypatch.setattr(log, "MAX_FILE_BYTES", 2000)
    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", held_open)
        for number in range(9):
            logger.info("%d%s", number, "x" * 999)
    assert [line[0] for line in messages()] == ["0", "1", "2", "3"]
    logger.info("free again")
    assert messages() == ["free again"]


def test_a_folder_that_cannot_be_written_is_harmless_and_the_sentence_says_so(logger, home, capsys):
    home.write_text("A file, where the folder should be.")
    logger.info("lost")
    assert f"the details could not be written to {log_path()} (" in log_failure(KeyError(1))
    assert capsys.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform == "win32", reason="appends there may overwrite each other")
def test_two_copies_of_the_game_lose_no_line_when_the_log_fills(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    copies = [subprocess.Popen([sys.executable, "-c", WRITER, name], **pipes) for name in "ab"]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:
        copy.stdin.write(b"\n")
        copy.stdin.flush()
    for copy in copies:
        copy.communicate()
    written = messages(home / "swars.old.log") + messages()
    assert sorted(written) == [f"{name} {number:03}" for name in "ab" for number in range(500)]
