"""Matches through a lobby."""
