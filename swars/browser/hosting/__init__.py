"""What a lobby's host runs, so that the lobby can serve the game to browsers."""
