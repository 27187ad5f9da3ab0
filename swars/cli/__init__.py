"""The `swars` command."""

import io
import sys

from netcode.game import RulesError
from netcode.links.link import LinkError
from netcode.replay import ReplayError
from swars.cli.app import app
from swars.client.request import CannotPlay


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name may hold letters that the console's encoding lacks.
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(prog_name="swars")
    except (CannotPlay, LinkError, ReplayError, RulesError) as error:
        sys.exit(str(error))
