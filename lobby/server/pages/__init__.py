"""The website: high scores, the ranking, players and matches."""

from lobby.server.pages.routes import router

__all__ = ["router"]
