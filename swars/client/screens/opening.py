"""Chooses the first screen. Each is imported only when chosen, which keeps the start quick."""

from netcode.game import RulesError
from netcode.replay import Replay, ReplayError
from swars.client.request import CannotPlay, Request
from swars.client.screens.stack import Stack


def open_first_screen(stack: Stack, start: Request | Replay | None) -> None:
    """May raise CannotPlay."""
    match start:
        case Request():
            from swars.client.screens.match import MatchScreen

            stack.push(MatchScreen(stack, start, from_menu=False))
        case Replay():
            from swars.client.screens.viewer import ViewerScreen

            try:
                stack.push(ViewerScreen(stack, start))
            except (ReplayError, RulesError) as error:
                raise CannotPlay(str(error)) from error
        case None:
            from swars.client.screens.title import BootScreen

            stack.push(BootScreen(stack))
