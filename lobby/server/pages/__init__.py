"""The website: how to join, what is on, the boards, players and matches."""

from lobby.server.pages.routes import router

__all__ = ["router"]
