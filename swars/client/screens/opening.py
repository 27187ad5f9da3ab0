"""Chooses the first screen."""

from netcode.replay import Replay
from swars.client.request import Request
from swars.client.screens.match import MatchScreen
from swars.client.screens.stack import Stack


def open_first_screen(stack: Stack, start: Request | Replay | None) -> None:
    """May raise CannotPlay."""
    if isinstance(start, Request):
        stack.push(MatchScreen(stack, start, from_menu=False))
