"""Joins the online drivers to the real world: the saved login, threads and sockets."""

import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from random import Random
from threading import RLock

from lobby.client.connection import LobbyConnection
from lobby.client.people import offer_in_room
from lobby.client.threaded import ThreadedAccess
from lobby.invitation import Attraction, Destination
from lobby.messages import Refusal, Ticket
from netcode.links.addresses import AddressError, is_ipv6, parse_host_and_port
from netcode.links.link import LinkError
from netcode.links.ports import bind_host, direct_links, standing_endpoints
from netcode.links.relay import RelayLink
from netcode.wire.endpoints import LinkKind
from swars.client.drivers.driver import Driver
from swars.client.match.request import CannotPlay, Request
from swars.client.online.account import (
    client_of,
    current_login,
    saved_login,
    saved_reports,
    visitor,
)
from swars.client.online.context import OnlineContext, TicketLinks
from swars.client.online.driver import OnlineDriver
from swars.client.online.journal import MatchJournal
from swars.client.online.logins import Login, filing_names
from swars.client.online.relay_advice import relay_trouble
from swars.client.online.seekers import check_playable
from swars.client.online.solo import OnlineSolo
from swars.client.online.tournament import TournamentDriver
from swars.modes.mode import Board
from swars.modes.registry import find_mode

RECENT_SECONDS = 600


def online_driver(request: Request, connection: LobbyConnection | None = None) -> Driver:
    """Blocks only at a new address or a link. May raise CannotPlay, LinkError or RulesError."""
    request = replace(request, room=request.room.strip())
    context = online_context(request, connection)
    request = _following_link(request)
    if request.tournament:
        reader = ThreadedAccess(visitor(request.lobby))
        return TournamentDriver(request, context, partial(reader.tournament, request.tournament))
    mode = find_mode(request.mode or request.rules().mode)
    if mode.board is Board.SCORE and not (request.room or request.challenge or request.accept):
        return OnlineSolo(request, context, mode)
    return OnlineDriver(request, context)


def online_context(request: Request, connection: LobbyConnection | None = None) -> OnlineContext:
    """May raise CannotPlay or LinkError."""
    try:
        login = current_login(request.lobby)
    except Refusal as refusal:
        raise CannotPlay(str(refusal)) from refusal
    bind_host(request.link_options)
    access = ThreadedAccess(client_of(login))
    open_links, saved = partial(_open_links, request, access), saved_reports(login)
    return OnlineContext(
        login.username, access, saved, open_links, Random(), journal_of(login), connection
    )


def lasting_connection(login: Login) -> LobbyConnection:
    """For the menus, which keep it up and lend it to each match."""
    return LobbyConnection(ThreadedAccess(client_of(login)), None, Random(), RLock())


def was_just_interrupted(lobby: str | None) -> bool:
    """Whether an earlier run of this login stopped in a match that may still be on."""
    if not ((login := saved_login(lobby)) and login.token):
        return False
    with closing(journal_of(login)) as journal:
        found = journal.find()
    return bool(found and found.record and time.perf_counter() - found.written_at < RECENT_SECONDS)


def journal_of(login: Login) -> MatchJournal:
    name, *other_names = filing_names(login)
    return MatchJournal.of(name, login.username, time.time() - time.perf_counter(), other_names)


def _following_link(request: Request) -> Request:
    """A link, given as the lobby, leads to its challenge or tournament. May raise CannotPlay."""
    link = Destination.named_in(request.lobby or "")
    spoken_for = request.room or request.challenge or request.accept or request.rejoin_only
    if link is None or spoken_for or request.tournament:
        return request
    if link.kind is Attraction.TOURNAMENT:
        return replace(request, tournament=link.code)
    try:
        offer = offer_in_room(client_of(current_login(request.lobby)), link.code)
    except Refusal as refusal:
        raise CannotPlay(str(refusal)) from refusal
    if offer is None:
        if was_just_interrupted(request.lobby):
            return replace(request, rejoin_only=True)
        raise CannotPlay("Nobody is waiting at that link any more. Ask for a new one.")
    check_playable(offer.terms.mode, offer.mode_version)
    return replace(request, accept=offer.name, offer=offer.id)


def _open_links(request: Request, access: ThreadedAccess, ticket: Ticket) -> TicketLinks:
    options = replace(request, slot=ticket.slot).link_options
    standing = standing_endpoints(options) if request.peer else ()
    if not (ticket.relay and LinkKind.RELAY in request.links):
        if not request.peer:
            raise LinkError("Online players find each other through the relay. Add it to --link.")
        return TicketLinks(direct_links(options, ticket.secret), standing)
    try:
        address = parse_host_and_port(ticket.relay, default_host=access.lobby.host)
    except AddressError:
        raise LinkError("The lobby named a relay that has no address. Tell its host.") from None
    gateway = access.open_gateway if ticket.gateway else None
    with ExitStack() as on_failure:
        relay = RelayLink(address, ticket.relay_pass, request.bind, gateway)
        on_failure.enter_context(closing(relay))
        # The relay tells an outside address only on IPv4, where routers translate them.
        reflector = relay.address if relay.address and not is_ipv6(relay.address[0]) else None
        links = [*direct_links(options, ticket.secret, reflector), relay]
        on_failure.pop_all()
    return TicketLinks(links, standing, partial(relay_trouble, relay, ticket))
