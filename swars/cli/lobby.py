"""swars lobby: its commands, and those that copy a lobby or discipline its players."""

import re
import signal
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from swars.cli import lobby_accounts, lobby_status
from swars.cli.lobby_browser import fetch_browser
from swars.cli.lobby_folder import Data, Name, Url, moderating, opened_lobby
from swars.cli.lobby_status import how_many
from swars.cli.relay import relay
from swars.cli.serve import serving_command
from swars.client.match.request import CannotPlay

app = typer.Typer(help="Host a lobby.", no_args_is_help=True)

app.command(help="Run a lobby, and print its invitation.")(serving_command(for_a_room=False))
app.command()(relay)
app.command()(fetch_browser)
app.command()(lobby_status.status)
app.command()(lobby_status.players)
app.command()(lobby_status.matches)
app.command()(lobby_status.log)
app.command()(lobby_accounts.invite)
app.command()(lobby_accounts.add_users)
app.command()(lobby_accounts.rename)
app.command()(lobby_accounts.delete)


@app.command()
def backup(file: Path, data: Data = None, database: Url = None) -> None:
    """Copy the whole lobby to a new file. Safe while it runs."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the draft is removed.
    try:
        _back_up(file, data, database, alone=False)
    except CannotPlay as error:
        if error.__cause__ is None:  # The server's packages may not even be installed.
            raise
        from lobby.server.db.database import DiskFull

        if not isinstance(error.__cause__, DiskFull):
            raise
        try:
            _back_up(file, data, database, alone=True)
        except CannotPlay:
            raise error from None


def _back_up(file: Path, data: Path | None, url: str | None, alone: bool) -> None:
    with opened_lobby(data, url, alone=alone) as opened:
        from lobby.server.hosting.backup import back_up

        print(f"Saved {_contents(back_up(opened, file))} in {file}. Keep it private.")


@app.command()
def restore(
    file: Annotated[Path, Argument(exists=True, dir_okay=False)],
    data: Data = None,
    database: Url = None,
) -> None:
    """Load a backup into a folder or a database that has no accounts yet."""
    with opened_lobby(data, database, create=True) as target:
        from lobby.server.hosting.backup import restore

        print(f"Restored {_contents(restore(file, target))} to {target}.")


@app.command()
def move(url: Annotated[str, Argument(metavar="URL")], data: Data = None) -> None:
    """Copy a stopped SQLite lobby, whole, to an empty PostgreSQL database."""
    with opened_lobby(data, None, alone=True) as source, opened_lobby(None, url) as target:
        from lobby.server.hosting.backup import move

        print(f"Copied {_contents(move(source, target))} to {target}. Serve it with --database.")


@app.command()
def reset_password(name: Name, data: Data = None, database: Url = None) -> None:
    """Give an account a new password, and end its logins."""
    with moderating(data, database) as opened:
        from lobby.server.hosting import moderation

        print(f"new password: {moderation.reset_password(opened, name)}")


@app.command()
def ban(
    name: Name,
    undo: Annotated[bool, Option("--undo", help="Lift the ban.")] = False,
    data: Data = None,
    database: Url = None,
) -> None:
    """Shut an account out, and take it off the boards."""
    with moderating(data, database) as opened:
        from lobby.server.hosting import moderation

        moderation.set_banned(opened, name, not undo)
    print(f"{name} is {'no longer ' * undo}banned.")


@app.command()
def void_match(
    match: Annotated[str, Argument(metavar="ID")], data: Data = None, database: Url = None
) -> None:
    """Take back what a match did to the board. Give its id, or its page's address."""
    if not (found := re.search(r"(?:^|/)([0-9a-f]{32})/?$", match.strip().lower())):
        raise typer.BadParameter("a match's id is the 32 characters that end its page's address.")
    with moderating(data, database) as opened:
        from lobby.server.hosting import moderation

        moderation.void_match(opened, bytes.fromhex(found[1]))
    print("The match is void.")


def _contents(rows: dict[str, int]) -> str:
    return f"{how_many(rows['accounts'], 'account')} and {how_many(rows['replays'], 'result')}"
