"""SWARS, a two-player space duel."""

__version__ = "1.1.0"
