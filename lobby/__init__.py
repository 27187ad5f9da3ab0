"""Accounts, matchmaking and refereed results for games built on netcode."""
