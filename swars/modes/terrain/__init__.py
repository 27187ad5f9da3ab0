"""Planets, suns, asteroids and wormholes, shared by orbit and rodeo."""
