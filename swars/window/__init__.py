"""The arcade front end. Importing this opens nothing, and does not import arcade."""

import os
import sys
from importlib import import_module

from swars.client.frontend import Frontend
from swars.client.ui.stack import Stack


def check() -> str | None:
    if sys.platform not in ("win32", "darwin") and not os.environ.get("DISPLAY"):
        return "No window can open, because there is no display (DISPLAY is not set)."
    try:
        from swars.window.pyglet_versions import try_opengl

        import_module("swars.window.app")
        try_opengl()
    except ModuleNotFoundError as error:
        return f"No window can open, because {error.name} is missing. Install the game again."
    except Exception as error:  # Each missing library fails in its own way, some at import.
        cause = str(error).strip().rstrip(".") or type(error).__name__
        return (
            f"No window can open: it needs a display and OpenGL 3.3 ({cause}). "
            "Update the graphics driver, or use --ui terminal."
        )
    return None


def show(stack: Stack) -> None:
    from swars.window.app import GameWindow

    GameWindow(stack).run_until_done()


FRONTEND = Frontend(check, show)
