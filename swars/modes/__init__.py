"""Modes. What this package exports, with `swars.scene`, is the public interface for plug-ins."""

from netcode.chance import draw
from netcode.game import TICK_RATE, Command, Commands, Options, Outcome, Result, Rules, RulesError
from swars.modes.mode import Board, Bot, Control, Mode, Setup, Skill, checked_integers, plays_expert

__all__ = [
    "TICK_RATE",
    "Board",
    "Bot",
    "Command",
    "Commands",
    "Control",
    "Mode",
    "Options",
    "Outcome",
    "Result",
    "Rules",
    "RulesError",
    "Setup",
    "Skill",
    "checked_integers",
    "draw",
    "plays_expert",
]
