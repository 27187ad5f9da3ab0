"""swars lobby relay"""

import signal
import threading
from contextlib import suppress
from typing import Annotated

import typer

from netcode.links.addresses import (
    AddressError,
    format_address,
    is_ipv6,
    parse_bind,
    parse_host_and_port,
)
from netcode.links.interfaces import resolve
from swars.client.match.request import CannotPlay


def relay(
    address: Annotated[
        str,
        typer.Argument(
            metavar="HOST:PORT",
            help="Where players reach this relay, just as the lobby's --relay gives it.",
        ),
    ],
    lobby_key: Annotated[
        str, typer.Option(metavar="KEY", help="The relay key that the lobby prints as it starts.")
    ],
    bind: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Listen here; :: is every address, 0.0.0.0 every IPv4 one."
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65535, help="Listen on this port, if a router forwards PORT to it."
        ),
    ] = None,
) -> None:
    """Run a relay on its own, for a lobby that runs elsewhere."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    from lobby.relay.passes import PassChecker
    from lobby.relay.server import Relay, RelayError

    try:
        _, public_port = parse_host_and_port(address)
    except AddressError as error:
        raise typer.BadParameter(str(error)) from None
    bind = listening_address(bind)
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(lobby_key))
    except ValueError:
        raise typer.BadParameter(
            "Copy the 64 characters after 'relay key:' in the lobby's output.",
            param_hint="--lobby-key",
        ) from None
    try:
        server = Relay((bind, port or public_port), PassChecker(key, address))
    except RelayError as error:
        raise CannotPlay(str(error)) from error

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    typer.echo(f"relay listening on {format_address(*server.address)}, by UDP and TCP")
    server.run(stop.is_set)


def listening_address(text: str) -> str:
    """What --bind gives. A name stands for its first address, of IPv4 if it has one."""
    try:
        return parse_bind(text)
    except AddressError as error:
        with suppress(OSError):
            return min(resolve(text), key=is_ipv6)
        raise typer.BadParameter(str(error), param_hint="--bind") from None
