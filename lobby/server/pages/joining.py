"""What a visitor is told to paste or type. All of it comes from the lobby's own settings."""

import re

from fastapi import Request

from lobby.invitation import Invitation, is_loopback
from lobby.messages import Refusal
from lobby.server.settings import LobbySettings


def invitation_for(request: Request, settings: LobbySettings) -> Invitation | None:
    """None if the lobby knows only an address that this visitor cannot reach.

    Anybody can write a Host header, so it only chooses among the lobby's own invitations.
    """
    known = [Invitation.parse(each) for each in settings.invitations]
    asked = _host_asked_for(request)
    if not (asked and is_loopback(asked)):
        known = [each for each in known if not is_loopback(each.host)]
    return next((each for each in known if each.host == asked), known[0] if known else None)


def argument(text: object) -> str | None:
    """As one word of a command, alike in sh, cmd and PowerShell. None if they would differ."""
    word = str(text)
    if re.fullmatch(r"\w[\w./:-]*", word):
        return word
    # To cmd, %CD% is a variable. No variable's name begins with a digit.
    return f'"{word}"' if re.fullmatch(r"\w([\w ./:?=#~\[\]-]|%\d)*", word) else None


def _host_asked_for(request: Request) -> str | None:
    try:
        return Invitation.parse(f"https://{request.headers.get('host', '')}").host
    except Refusal:
        return None
