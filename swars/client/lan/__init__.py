"""Matches with no lobby: on the local network, or through a shared folder."""
