"""Joins the viewer's driver to the real world. No login is needed, but one shows in presence."""

from random import Random

from lobby.client.connection import LobbyConnection
from lobby.messages import Refusal
from swars.client.match.request import CannotPlay, Request, WatchChoice
from swars.client.online.account import saved_login, visitor
from swars.client.online.network import access_of
from swars.client.online.start import lasting_connection
from swars.client.online.viewing import ViewerSocket
from swars.client.online.watch import LiveWatchDriver


def live_watch_driver(
    request: Request, choice: WatchChoice, lent: LobbyConnection | None = None
) -> LiveWatchDriver:
    """May raise CannotPlay."""
    try:
        access = access_of(visitor(request.lobby))
    except Refusal as refusal:
        raise CannotPlay(str(refusal)) from refusal
    login = saved_login(request.lobby)
    connection = lent or (lasting_connection(login) if login and login.token else None)
    socket = ViewerSocket(access.open_viewer_socket, choice, Random())
    return LiveWatchDriver(choice, request.wait, socket, connection, lent is not None)
