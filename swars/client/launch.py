"""Starts the match that a request asks for."""

from netcode.game import RulesError
from netcode.links.link import LinkError
from swars.client.lan import LanDriver
from swars.client.local import LocalDriver
from swars.client.request import CannotPlay, Request, Venue
from swars.client.runner import Driver, Runner
from swars.client.watch import WatchDriver


def launch(request: Request) -> Runner:
    """Returns at once, with the match waiting or counting down. May raise CannotPlay."""
    try:
        return Runner(_driver(request))
    except (RulesError, LinkError) as error:
        raise CannotPlay(str(error)) from error


def _driver(request: Request) -> Driver:
    match request.venue:
        case Venue.BOT | Venue.SOLO:
            return LocalDriver(request)
        case Venue.LAN:
            return LanDriver(request)
        case Venue.WATCH:
            return WatchDriver(request)
        case Venue.ONLINE:
            # Its HTTP and WebSocket libraries would slow every other start.
            from swars.client.online import online_driver

            return online_driver(request)
