"""SWARS, a two-player space duel."""

__version__ = "1.0.0"
