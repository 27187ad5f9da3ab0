"""swars account, and swars leaderboard"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

import typer

from swars.client.request import CannotPlay

app = typer.Typer(help="Your account at a lobby.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]
Lobby = Annotated[
    str | None, typer.Option(metavar="URL", help="Its invitation. Default: the last one used.")
]
FromStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read passwords from standard input, one a line.")
]


@app.command()
def register(
    name: Name,
    lobby: Lobby = None,
    initials: Annotated[str, typer.Option(metavar="ABC", help="For the high scores.")] = "",
    password_stdin: FromStdin = False,
) -> None:
    """Make an account, and stay logged in to it."""
    from swars.client import online_account

    with _explained():
        online_account.visitor(lobby)
        password = _password("Password", password_stdin, twice=True)
        login = online_account.register(lobby, name, password, initials)
    print(f"Registered and logged in as {login.username}. Play with: swars --online")


@app.command()
def login(name: Name, lobby: Lobby = None, password_stdin: FromStdin = False) -> None:
    """Log in, and stay so."""
    from swars.client import online_account
    from swars.client.online_reports import send_saved_reports

    with _explained():
        online_account.visitor(lobby)
        entered = online_account.log_in(lobby, name, _password("Password", password_stdin))
    print(f"Logged in as {entered.username}.")
    if sent := send_saved_reports(entered):
        print(f"Results that were waiting, and have now been sent: {sent}.")


@app.command()
def logout(lobby: Lobby = None) -> None:
    """End this computer's login."""
    from swars.client import online_account

    with _explained():
        told = online_account.log_out(lobby)
    print("Logged out." if told else "Logged out here. The lobby could not be reached to be told.")


@app.command()
def password(lobby: Lobby = None, password_stdin: FromStdin = False) -> None:
    """Change your password. Your logins on other computers end."""
    from swars.client import online_account

    with _explained():
        online_account.current_login(lobby)
        present = _password("Present password", password_stdin)
        new = _password("New password", password_stdin, twice=True)
        online_account.change_password(lobby, present, new)
    print("The password is changed.")


def leaderboard(
    lobby: Lobby = None,
    mode: Annotated[str | None, typer.Option(metavar="NAME", help="Default: ranked.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show a lobby's top ten."""
    from swars.client import online_account
    from swars.client.online_reports import send_saved_reports

    if (saved := online_account.saved_login(lobby)) and saved.token:
        send_saved_reports(saved)
    with _explained():
        top = online_account.leaderboard(lobby, mode and mode.strip().lower())
    if as_json:
        print(json.dumps([asdict(line) for line in top]))
    elif not top:
        print("Nobody is on this board yet.")
    else:
        row = "{:>4}  {:3}  {:20} {:>9}{:1} {:>5} {:>6}".format
        print(
            row(
                "Rank",
                "",
                "Name",
                "Score" if top[0].rating is None else "Rating",
                "",
                "Wins",
                "Losses",
            )
        )
        for s in top:
            points = s.score if s.rating is None else s.rating
            print(
                row(s.rank, s.initials, s.username, points, "?" * s.provisional, s.wins, s.losses)
            )
        if any(line.provisional for line in top):
            print("? is provisional: too few matches yet.")


def _password(prompt: str, from_stdin: bool, twice: bool = False) -> str:
    if from_stdin:
        try:
            return sys.stdin.buffer.readline(4096).decode("utf-8-sig").rstrip("\r\n")
        except UnicodeDecodeError:
            raise CannotPlay("The password on standard input must be UTF-8 text.") from None
    if not sys.stdin.isatty():
        raise typer.BadParameter("With no terminal to ask on, give --password-stdin.")
    return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=twice))


@contextmanager
def _explained() -> Iterator[None]:
    from lobby.messages import Refusal

    try:
        yield
    except Refusal as refusal:
        raise CannotPlay(str(refusal)) from refusal
