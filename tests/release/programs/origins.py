"""Prints where this Python finds the game."""

import json
from importlib import import_module

print(json.dumps([import_module(name).__file__ for name in ("swars", "lobby", "netcode")]))
