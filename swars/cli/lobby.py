"""swars lobby: where the lobby is handed the game's modes."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import swars
from swars.cli.relay import relay
from swars.client.request import CannotPlay, Request, Venue

if TYPE_CHECKING:
    from lobby.server.database import Database
    from lobby.server.settings import Offer

app = typer.Typer(help="Host a lobby.", no_args_is_help=True)

DEFAULT_PORT = 8470
RATED_SECONDS = 600
"""So that nobody can drag a match out until its replay is too large to report."""
SERVER_PACKAGES = ("alembic", "fastapi", "jinja2", "openskill", "prometheus_client", "uvicorn")

Name = Annotated[str, Argument(metavar="NAME")]
Data = Annotated[Path | None, Option(metavar="DIR", help="The lobby's folder.")]
Url = Annotated[
    str | None,
    Option(metavar="URL", envvar="SWARS_DATABASE", help="postgresql://... Default: SQLite in DIR."),
]


def _count(meaning: str, metavar: str = "N", most: int | None = None) -> Any:
    return Option(help=meaning, metavar=metavar, min=1, max=most)


def _pem(meaning: str) -> Any:
    return Option(help=meaning, metavar="FILE", exists=True, dir_okay=False)


@app.command()
def serve(
    bind: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 is every interface.")
    ] = "127.0.0.1",
    port: Annotated[int, _count("The relay uses the next one up.", most=65534)] = DEFAULT_PORT,
    host: Annotated[
        str | None, Option(metavar="NAME", help="What players call this computer.")
    ] = None,
    data: Data = None,
    database: Url = None,
    certificate: Annotated[Path | None, _pem("Default: one that the lobby makes.")] = None,
    key: Annotated[Path | None, _pem("The certificate's private key.")] = None,
    proxy: Annotated[
        str | None, Option(metavar="ADDRESS", help="A reverse proxy to trust.")
    ] = None,
    relay: Annotated[
        list[str] | None, Option(metavar="HOST:PORT", help="Use this relay instead. Repeatable.")
    ] = None,
    score_to: Annotated[int | None, _count("Kills to win a rated match.", most=9999)] = None,
    allow_bots: Annotated[bool, Option("--allow-bots", help="Rate --autopilot too.")] = False,
    pair_cap: Annotated[int, _count("Rated matches a day between two accounts.")] = 10,
    report_wait: Annotated[int, _count("For the second report.", "SECONDS")] = 60,
    stall_limit: Annotated[int, _count("Of stalling, to forfeit.", "SECONDS")] = 30,
    max_players: Annotated[int, _count("Connected to this node at once.")] = 25_000,
) -> None:
    """Run a lobby, and print its invitation."""
    if key and not certificate:
        raise typer.BadParameter("--key needs --certificate.")
    if host and not re.fullmatch(r"[A-Za-z0-9.-]+", host):
        raise typer.BadParameter(
            "give a name or an IPv4 address, with no port.", param_hint="--host"
        )
    for address in relay or ():
        found = re.fullmatch(r"[A-Za-z0-9.-]+:([0-9]{1,5})", address)
        if not (found and 0 < int(found[1]) < 65536):
            raise typer.BadParameter("give HOST:PORT.", param_hint="--relay")
    with _opened(data, database, create=True) as opened:
        from lobby.server import serving
        from lobby.server.settings import Settings
        from swars.modes.registry import open_game

        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("lobby").setLevel(logging.INFO)
        settings = Settings(
            offers(score_to),
            open_game,
            swars.__version__,
            relays=tuple(relay or ()),
            allow_bots=allow_bots,
            pair_cap=pair_cap,
            report_wait=report_wait,
            stall_limit=stall_limit,
            max_sockets=max_players,
        )
        site = serving.Site(bind, port, _folder(data), host, certificate, key, proxy)
        serving.serve(opened, settings, site, print)


app.command()(relay)


@app.command()
def backup(file: Path, data: Data = None, database: Url = None) -> None:
    """Copy the whole lobby to a new file. Safe while it runs."""
    with _opened(data, database) as opened:
        from lobby.server.copying import back_up

        print(f"Saved {_contents(back_up(opened, file))} in {file}. Keep it private.")


@app.command()
def restore(
    file: Annotated[Path, Argument(exists=True, dir_okay=False)],
    data: Data = None,
    database: Url = None,
) -> None:
    """Load a backup into a folder or a database that has no accounts yet."""
    with _opened(data, database, create=True) as target:
        from lobby.server.copying import restore

        print(f"Restored {_contents(restore(file, target))} to {target}.")


@app.command()
def move(url: Annotated[str, Argument(metavar="URL")], data: Data = None) -> None:
    """Copy a stopped SQLite lobby, whole, to an empty PostgreSQL database."""
    with _opened(data, None) as source, _opened(None, url) as target:
        from lobby.server.copying import copy

        print(f"Copied {_contents(copy(source, target))} to {target}. Serve it with --database.")


@app.command()
def reset_password(name: Name, data: Data = None, database: Url = None) -> None:
    """Give an account a new password, and end its logins."""
    with _opened(data, database) as opened:
        from lobby.server import moderation

        opened.migrate()
        print(f"new password: {moderation.reset_password(opened, name)}")


@app.command()
def ban(
    name: Name,
    undo: Annotated[bool, Option("--undo", help="Lift the ban.")] = False,
    data: Data = None,
    database: Url = None,
) -> None:
    """Shut an account out, and take it off the boards."""
    with _opened(data, database) as opened:
        from lobby.server import moderation

        opened.migrate()
        moderation.set_banned(opened, name, not undo)
    print(f"{name} is {'no longer ' * undo}banned.")


@app.command()
def void_match(
    match: Annotated[str, Argument(metavar="ID")], data: Data = None, database: Url = None
) -> None:
    """Take back what a match did to the board. Give its id, or its page's address."""
    if not (found := re.search(r"(?:^|/)([0-9a-f]{32})/?$", match.strip().lower())):
        raise typer.BadParameter("a match's id is the 32 characters that end its page's address.")
    with _opened(data, database) as opened:
        from lobby.server import moderation

        opened.migrate()
        moderation.void_match(opened, bytes.fromhex(found[1]))
    print("The match is void.")


def offers(score_to: int | None = None) -> "dict[str, Offer]":
    """Every installed mode that has a board, with the one that `--online` plays first."""
    from lobby.server.settings import Offer
    from swars.modes import Board, RulesError, Setup
    from swars.modes.registry import installed_modes

    catalogue, main, offered = installed_modes(), Request(Venue.ONLINE).rules().mode, {}
    problems = list(catalogue.problems)
    for mode in sorted(catalogue.modes, key=lambda mode: mode.name != main):
        if mode.board is Board.RATING:
            levels: Sequence[str | None] = mode.levels() or (None,)
            setups = [Setup(2, score_to, RATED_SECONDS, level) for level in levels]
        else:
            setups = [Setup(1)] if mode.board is Board.SCORE else []
        try:
            if setups:
                offered[mode.name] = Offer(tuple(map(mode.rules, setups)), mode.summary)
        except RulesError as error:
            problems.append(f"The mode {mode.name} is not on offer. {error}")
    for problem in problems:
        print(problem)
    return offered


@contextmanager
def _opened(data: Path | None, url: str | None, create: bool = False) -> "Iterator[Database]":
    if not all(map(find_spec, SERVER_PACKAGES)):
        raise CannotPlay(
            'Hosting needs more packages. In the source folder: pip install ".[lobby]"'
        )
    from lobby.messages import Refusal
    from lobby.server.database import FILE_NAME, Database, HostError

    file = _folder(data) / FILE_NAME
    if not (url or create or file.is_file()):
        raise CannotPlay(f"There is no lobby in {file.parent}. Give its --data or --database.")
    try:
        with closing(Database(url or file)) as database, database.explained():
            yield database
    except (HostError, Refusal) as error:
        raise CannotPlay(str(error)) from error


def _folder(data: Path | None) -> Path:
    from swars.client.home import data_folder

    return data or data_folder() / "lobby"


def _contents(rows: dict[str, int]) -> str:
    return f"{rows['accounts']} accounts and {rows['replays']} results"
