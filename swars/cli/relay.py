"""swars lobby relay"""

import re
import signal
import threading
from typing import Annotated

import typer

from swars.client.request import CannotPlay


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
        str, typer.Option(metavar="ADDRESS", help="Listen here; 0.0.0.0 is every interface.")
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

    from lobby.relay.passes import Gate
    from lobby.relay.server import Relay, RelayError

    host, _, public_port = address.rpartition(":")
    if not (host and re.fullmatch("[0-9]{1,5}", public_port) and 0 < int(public_port) < 65536):
        raise typer.BadParameter("Give a host and a port, such as relay.example.org:8471.")
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(lobby_key))
    except ValueError:
        raise typer.BadParameter(
            "Copy the 64 characters after 'relay key:' in the lobby's output.",
            param_hint="--lobby-key",
        ) from None
    try:
        server = Relay((bind, port or int(public_port)), Gate(key, address))
    except RelayError as error:
        raise CannotPlay(str(error)) from error

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    typer.echo("relay listening on {}:{}, by UDP and TCP".format(*server.address))
    server.run(stop.is_set)
