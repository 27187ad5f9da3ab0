"""Meeting the opponent, agreeing on a match, and staying connected. None of it does I/O."""

from netcode.session.machine import Session

__all__ = ["Session"]
