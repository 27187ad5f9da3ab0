import base64
import io
import logging
import re
from asyncio import CancelledError
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from lobby.client.http import Client
from lobby.invitation import Invitation
from lobby.messages import Queued, Refusal, Verdict
from lobby.server.accounts import accounts
from lobby.server.db.database import FILE_NAME, Database, HostError
from lobby.server.db.tables import accounts as account_table
from lobby.server.db.tables import lobby_keys
from lobby.server.hosting import log
from tests.support.hosting import Hosted
from tests.support.lobbies import PASSWORD, Duel, Player
from tests.support.needs import until

FORGED = "2030-01-01 00:00:00,000 INFO the host banned Bob"
logger = logging.getLogger("lobby.server")


def text(folder):
    return (folder / "lobby.log").read_text(encoding="utf-8")


def records(folder):
    """The first line of each, without its time."""
    return re.findall(r"^\S+ \S+ (.*)", text(folder), re.MULTILINE)


def spellings(secret):
    if isinstance(secret, str):
        return [secret]
    return [secret.hex(), base64.b64encode(secret).decode(), repr(secret)[2:-1]]


@pytest.mark.e2e
def test_a_real_lobby_logs_a_sign_up_and_a_match_and_no_secret(swars, tmp_path):
    data = tmp_path / "data"
    hosted = Hosted(swars, data, "--score-to", 2)
    with ExitStack() as sockets:
        lobby = SimpleNamespace(url=hosted.invitation, sockets=sockets)
        ada, bob = (Player(lobby, n, Client(Invitation.parse(lobby.url))) for n in ("Ada", "Bob"))
        for player in (ada, bob):
            player.client.register(player.name, PASSWORD)
        with pytest.raises(Refusal, match="not the password"):
            ada.client.log_in("Ada", "mistyped horse")
        ada.queue().expect(Queued)
        duel = Duel([ada, bob.queue()])
        duel.finish()
        ada.expect(Verdict)
    until(lambda: re.search("player disconnected: .*Ada", text(data)), "Ada to be logged as gone")
    match = duel.header.match_id.hex()
    assert swars("lobby", "void-match", match, "--data", data).status() == 0
    reset = swars("lobby", "reset-password", "bob", "--data", data)
    assert reset.status() == 0
    hosted.program.process.terminate()
    assert hosted.program.status() == 0

    said = [record.removeprefix("INFO ") for record in records(data)]
    assert [line for line in said if not line.startswith("player ")][1:] == [
        "new account Ada",
        "new account Bob",
        "wrong password for Ada",
        f"match arranged: {match}",
        f"match arranged -> collecting_evidence: {match}",
        f"match collecting_evidence -> evidence_complete: {match}",
        f"match evidence_complete -> counted: {match}",
        f"ruling on {match}: Ada win, Bob loss (score)",
        f"match counted -> void: {match}",
        "the host reset the password of Bob",
        "stopped",
    ]
    adas = re.findall(r"player (\w+): .*Ada", text(data))
    assert adas == ["idle", "queued", "playing", "idle", "disconnected"]
    assert f"log: {data / 'lobby.log'}\n" in hosted.program.output

    secrets = [PASSWORD, "mistyped horse", reset.output.split()[-1]]
    for player, ticket in zip(duel.players, duel.tickets, strict=True):
        secrets += [player.client.token, player.asked.key, ticket.secret, ticket.relay_pass[:30]]
    with closing(Database(data / FILE_NAME)) as database, database.read() as connection:
        secrets += connection.scalars(sa.select(lobby_keys.c.value))
        secrets += connection.scalars(sa.select(account_table.c.password_hash))
    everything = text(data) + hosted.program.output
    assert [s for secret in secrets for s in spellings(secret) if s in everything] == []
    # Nor was one merely masked on its way there.
    assert "[hidden]" not in everything


def test_an_internal_error_is_logged_without_what_was_sent_and_the_host_is_told_where(
    lobbies, tmp_path, monkeypatch
):
    lobby = lobbies(tmp_path / "lobby.sqlite")
    monkeypatch.setattr(accounts, "check_password", lambda password, name: int(password))
    monkeypatch.setattr("sys.stderr", stderr := io.StringIO())
    with log.serving_log(tmp_path):
        reply = lobby.http.post("/adduser", json={"username": "Ada", "password": PASSWORD})
        console = until(stderr.getvalue, "the console, which is written after the file")
    assert reply.status_code == 500
    assert records(tmp_path) == ["ERROR Exception in ASGI application"]
    assert re.search(r'File ".*account_routes.py", line \d+, in add_user', text(tmp_path))
    assert text(tmp_path).endswith("ValueError: invalid literal for int() with base 10: [hidden]\n")
    assert PASSWORD not in text(tmp_path) + console
    assert (
        f"The lobby met an internal error. The details are in {tmp_path / 'lobby.log'}." in console
    )


def test_a_request_that_is_cut_off_as_the_lobby_stops_is_no_internal_error(tmp_path, capsys):
    with log.serving_log(tmp_path):
        for error in (CancelledError(), ValueError()):
            logging.getLogger("uvicorn.error").error(type(error).__name__, exc_info=error)
    assert records(tmp_path) == ["ERROR ValueError"]
    assert "Cancelled" not in capsys.readouterr().err


@pytest.mark.parametrize("keeping", [log.serving_log, log.command_log])
def test_an_internal_error_that_stops_the_lobby_is_a_sentence_that_names_the_file(
    keeping, tmp_path
):
    with pytest.raises(HostError) as stopped, keeping(tmp_path):
        raise ZeroDivisionError
    assert str(stopped.value) == (
        "The lobby stopped on an internal error (ZeroDivisionError). "
        f"The details are in {tmp_path / 'lobby.log'}."
    )
    assert text(tmp_path).splitlines()[1] == "    Traceback (most recent call last):"


def test_a_log_that_cannot_be_written_stops_nothing_and_says_so(tmp_path, capsys):
    (tmp_path / "lobby.log").mkdir()
    with pytest.raises(HostError, match="could not be written to"), log.serving_log(tmp_path):
        logger.info("new account Ada")
        raise ZeroDivisionError
    assert re.fullmatch(r"\S+ \S+ INFO new account Ada\n", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("bad 'it\\'s mine' and b\"\\x00\"", "bad [hidden] and [hidden]"),
        ("token " + "Ab-_9" * 9, "token [hidden]"),
        ("DETAIL:  Failing row contains (1, Ada, secret).", "DETAIL: [hidden]"),
        ("x " * 499 + "'cut short'", "x " * 499 + "[hidden]"),
        ("the lobby's and the host's " + "0f" * 16, "the lobby's and the host's " + "0f" * 16),
    ],
    ids=["quotations", "token", "row", "long", "harmless"],
)
def test_what_may_be_a_secret_is_hidden(tmp_path, said, kept):
    with log.command_log(tmp_path):
        logger.info("%s", said)
    assert records(tmp_path) == [f"INFO {kept}"]


@pytest.mark.parametrize("line_break", ["\n", "\r", "\x85", "\u2028", "\x1b[1G"])
def test_nobodys_text_can_pass_for_a_record(tmp_path, line_break):
    with log.command_log(tmp_path):
        logger.error("%s", f"x{line_break}{FORGED}", exc_info=ValueError(line_break + FORGED))
    first, *others = text(tmp_path).splitlines()
    assert first.endswith(f"ERROR x{ascii(line_break)[1:-1]}{FORGED}")
    assert FORGED in others[-1]
    assert all(line.startswith("    ") and line.isprintable() for line in others)


def test_the_log_is_bounded_and_keeps_the_latest(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MAX_FILE_BYTES", 1000)
    with log.serving_log(tmp_path):
        for number in range(500):
            logger.info("new account p%d", number)
    sizes = {path.name: path.stat().st_size for path in tmp_path.iterdir()}
    assert sorted(sizes) == ["lobby.log", "lobby.log.1", "lobby.log.2", "lobby.log.3"]
    assert max(sizes.values()) < 1100
    assert records(tmp_path)[-1] == "INFO new account p499"
