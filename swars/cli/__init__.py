"""The `swars` command."""

import io
import os
import sys
import threading

from netcode.game import RulesError
from netcode.links.link import LinkError
from netcode.replay import ReplayError
from swars.cli.app import app
from swars.client.match.request import CannotPlay
from swars.client.storage.log import log_failure, start_log


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name may hold letters that the console's encoding lacks.
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    start_log()
    thread_failures: list[str] = []

    def note_failure(failure: threading.ExceptHookArgs) -> None:
        # A match goes on without the thread, and a front end may be using the terminal.
        if isinstance(failure.exc_value, Exception):
            thread_failures.append(log_failure(failure.exc_value, "A background task"))

    threading.excepthook = note_failure
    try:
        app(prog_name="swars")
    except (CannotPlay, LinkError, ReplayError, RulesError) as error:
        sys.exit(str(error))
    except Exception as error:
        _drop_unwritable_output()
        sys.exit(log_failure(error))
    except SystemExit:
        if thread_failures:
            sys.exit(thread_failures[0])
        raise


def _drop_unwritable_output() -> None:
    """Python would try it again at exit, and end with its own complaint and status."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
