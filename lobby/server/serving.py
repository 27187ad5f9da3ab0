"""Runs a node: its socket, its certificate, its relay and uvicorn."""

import asyncio.sslproto
import errno
import gc
import os
import signal
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from lobby.invitation import Invitation, fingerprint, is_loopback
from lobby.messages import MAX_MESSAGE_BYTES
from lobby.relay.passes import Gate
from lobby.relay.process import RelayProcess
from lobby.relay.server import RelayError
from lobby.server.app import create_app
from lobby.server.certificate import own_certificate
from lobby.server.connections import TimedConnection
from lobby.server.database import Database, HostError
from lobby.server.keys import relay_key
from lobby.server.settings import Settings

BACKLOG = 4096
EVERYWHERE = "0.0.0.0"


@dataclass(frozen=True)
class Site:
    """Where a node listens, and how players reach it."""

    bind: str
    port: int
    data: Path
    host: str | None = None
    """The name or address that players use, where that is not `bind`."""
    certificate: Path | None = None
    key: Path | None = None
    proxy: str | None = None
    """The address of a reverse proxy on another computer, whose X-Forwarded-For is believed."""


def serve(database: Database, settings: Settings, site: Site, say: Callable[[str], None]) -> None:
    """Until SIGINT or SIGTERM. May raise HostError."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(site))
        database.migrate()
        with database.explained(), database.write() as connection:
            public_key = relay_key(connection).public_key()
            certificate, pin = site.certificate, ""
            if not certificate and not is_loopback(site.bind):
                try:
                    certificate, text = own_certificate(connection, site.data)
                except OSError as error:
                    message = (
                        f"Cannot write in {site.data}: {error.strerror}. Choose another --data."
                    )
                    raise HostError(message) from error
                pin = fingerprint(text)
        if own_relay := not settings.relays:
            settings = replace(settings, relays=(f"{site.host or ''}:{site.port + 1}",))
            try:
                relay = RelayProcess(
                    (site.bind, site.port + 1), Gate(public_key, settings.relays[0])
                )
            except RelayError as error:
                raise HostError(str(error)) from error
            stack.callback(relay.close)
        settings = replace(settings, max_sockets=_room_for(settings.max_sockets, say))
        config = configure(
            create_app(database, settings),
            ssl_certfile=certificate,
            ssl_keyfile=site.key,
            forwarded_allow_ips=["127.0.0.1", "::1", *([site.proxy] if site.proxy else [])],
        )
        try:
            config.load()
        except (ssl.SSLError, OSError) as error:
            raise HostError(
                f"Cannot use the certificate {certificate} ({error.strerror}). Give --certificate "
                "and --key as PEM files that belong together."
            ) from error
        server = uvicorn.Server(config)
        # uvicorn raises the signal again once it has stopped, which would skip our own clean-up.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        host = site.host or (_own_address() if site.bind == EVERYWHERE else site.bind)
        if certificate is None and not is_loopback(host):
            invitation = Invitation(True, host, 443)  # A proxy on this computer speaks the TLS.
        else:
            invitation = Invitation(certificate is not None, host, site.port, fingerprint=pin)
        say(f"database: {database}\nrelay key: {public_key.public_bytes_raw().hex()}")
        say(f"invitation: {invitation}")
        if is_loopback(host):
            say(f"Only this computer can reach it. For others, add --bind {EVERYWHERE}.")
        elif certificate is None and own_relay:
            say("Players cannot reach a relay on loopback. Run one on its own, and give --relay.")
        gc.set_threshold(20_000)  # A full collection walks every socket, with the loop stopped.
        # Each TLS connection keeps a buffer of this size, which is otherwise 256 KiB.
        asyncio.sslproto.SSLProtocol.max_size = 4096
        server.run([listener])


def configure(app: ASGIApp, **options: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=TimedConnection,
        ws="websockets-sansio",
        ws_per_message_deflate=False,  # It would double the memory of an idle socket.
        ws_max_size=MAX_MESSAGE_BYTES,
        backlog=BACKLOG,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
        **options,
    )


def _listen(site: Site) -> socket.socket:
    try:
        # Naming the protocol makes asyncio set TCP_NODELAY on each connection.
        listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        if os.name == "posix":  # On Windows it would let two lobbies share the port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((site.bind, site.port))
        listener.listen(BACKLOG)
    except (OSError, TypeError) as error:
        listener.close()
        busy = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
        remedy = "another --port" if busy else "an IPv4 address of this computer for --bind"
        cause = getattr(error, "strerror", error)
        raise HostError(
            f"Cannot listen on {site.bind} port {site.port} ({cause}). Choose {remedy}."
        ) from error
    return listener


def _room_for(sockets: int, say: Callable[[str], None]) -> int:
    """How many players fit in the limit on open files, once that is raised as far as allowed."""
    if sys.platform == "win32":
        return sockets
    import resource

    spare = 512
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = sockets + BACKLOG + spare
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard)
            )
    soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if not 0 <= soft < sockets + spare:
        return sockets
    sockets = max(soft - spare, soft // 2)
    say(f"The limit on open files leaves room for {sockets} players.")
    return sockets


def _own_address() -> str:
    addresses = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return next((a for a in addresses if isinstance(a, str) and not is_loopback(a)), "127.0.0.1")
