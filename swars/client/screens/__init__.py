"""Every screen of the game, one to a file."""
