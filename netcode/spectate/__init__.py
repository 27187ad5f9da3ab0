"""Watching a match: one side publishes its replay as it is written, and spectators follow it."""
