"""The options that commands share, and the reading of their values."""

from enum import StrEnum
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from netcode.header import MAX_NAME
from netcode.links.link import Kind
from netcode.packing import printable
from swars.client.request import ALL_LINKS

WHAT, RULES, NETWORK, OUTPUT = "What to play", "Rules", "Network", "Display and files"
MAX_PORT = 65533
"""A player uses three ports in a row."""


class Ui(StrEnum):
    WINDOW = "window"
    TERMINAL = "terminal"
    NONE = "none"


def option(panel: str, meaning: str, metavar: str | None = None, *names: str) -> object:
    return Option(*names, help=meaning, metavar=metavar, rich_help_panel=panel, show_default=False)


def number(panel: str, meaning: str, metavar: str, least: int, most: int) -> object:
    return Option(
        help=meaning,
        metavar=metavar,
        min=least,
        max=most,
        rich_help_panel=panel,
        show_default=False,
    )


UiOption = Annotated[Ui | None, option(OUTPUT, "Default: the first that works here.")]
BindOption = Annotated[str | None, option(NETWORK, "Use this interface only.", "ADDRESS")]
FolderOption = Annotated[Path | None, option(NETWORK, "Use this shared folder too.", "DIR")]
ScoreToOption = Annotated[int | None, number(RULES, "Kills to win.", "N", 1, 9999)]


def checked_bind(address: str | None) -> str | None:
    if address is None:
        return None
    try:
        return str(IPv4Address("127.0.0.1" if address == "localhost" else address.strip()))
    except ValueError:
        raise BadParameter("give an IPv4 address of this computer.", param_hint="--bind") from None


def checked_peer(text: str | None) -> tuple[str, int | None] | None:
    if text is None:
        return None
    host, colon, port = text.strip().partition(":")
    if not host or (
        colon and not (port.isdecimal() and len(port) < 6 and 0 < int(port) <= MAX_PORT)
    ):
        raise BadParameter("give HOST or HOST:PORT, as in 192.168.1.7:29170.", param_hint="--peer")
    return host, int(port) if colon else None


def checked_links(text: str | None) -> Kind:
    if text is None:
        return ALL_LINKS
    try:
        return Kind(sum({Kind[name.strip().upper()] for name in text.split(",")}))
    except KeyError:
        raise BadParameter("give some of zmq,udp,folder,relay.", param_hint="--link") from None


def checked_name(name: str) -> str:
    if len(name) > MAX_NAME:
        raise BadParameter(f"give at most {MAX_NAME} characters.", param_hint="--name")
    return printable(name, MAX_NAME)


def checked_output(path: Path | None, flag: str) -> Path | None:
    """Find out now, not after the match, that a file cannot be written."""
    if path is None:
        return None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        existed = path.exists()
        path.open("ab").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise BadParameter(f"cannot write {path}: {error.strerror}.", param_hint=flag) from None
    return path
