"""How the online client reaches a lobby and an opponent, on a computer's own sockets.

A browser puts `swars.browser.seams.network` in this module's place.
"""

from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from lobby.client.background import BackgroundAccess
from lobby.client.http import Client as Client
from lobby.client.threaded import ThreadedAccess
from lobby.messages import Ticket
from netcode.links.addresses import AddressError, is_ipv6, parse_host_and_port
from netcode.links.link import LinkError
from netcode.links.ports import bind_host, direct_links, standing_endpoints
from netcode.links.relay import RelayLink
from netcode.wire.endpoints import LinkKind
from swars.client.match.request import Request
from swars.client.online.context import TicketLinks
from swars.client.online.relay_advice import relay_trouble


def access_of(client: Client) -> BackgroundAccess:
    return ThreadedAccess(client)


def check_links(request: Request) -> None:
    """Raises LinkError now, if `open_links` would for any ticket."""
    bind_host(request.link_options)


def open_links(request: Request, access: BackgroundAccess, ticket: Ticket) -> TicketLinks:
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
