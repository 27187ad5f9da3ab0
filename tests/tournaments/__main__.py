"""Sixteen real programs finish each format, with mishaps, and each table is checked by its replays.

python -m tests.tournaments [--entrants N] [--database sqlite|postgres] [--format NAME] ...
"""

import argparse
import shutil
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from tests.support.hosting import Hosted
from tests.support.postgres import Postgres
from tests.support.programs import Programs
from tests.tournaments.event import Event

FORMATS = {"arena": ("--minutes", 1.5), "swiss": ("--rounds", 4), "knockout": (), "round-robin": ()}


def hold(database, formats, entrants):
    folder = Path(tempfile.mkdtemp(prefix="swars-tournaments-"))
    print(f"{database}: the programs' output is in {folder}, which is kept on a failure")
    with ExitStack() as stack:
        options = ["--guests", "--allow-bots"]
        if database == "postgres":
            options += ["--database", stack.enter_context(closing(Postgres())).new_database()]
        swars = stack.enter_context(closing(Programs(folder)))
        count = 2 if database == "postgres" else 1
        nodes = [Hosted(swars, folder / f"node{n}", *options) for n in range(count)]
        event = Event(swars, folder, nodes, entrants)
        for kind in formats:
            began = time.monotonic()
            standings, rejoined = event.hold_with_mishaps(kind, *FORMATS[kind])
            results = dict(Counter(game["result"] for game in event.games()))
            print(f"{database}, {kind}: the table agrees with the replays")
            print(f"  {time.monotonic() - began:.0f} s; {results}; the crash rejoined: {rejoined}")
            print("  " + ", ".join(f"{s['rank']}. {s['name']} {s['points']:g}" for s in standings))
    shutil.rmtree(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=16)
    parser.add_argument("--database", action="append", choices=("sqlite", "postgres"))
    parser.add_argument("--format", action="append", choices=FORMATS)
    asked = parser.parse_args()
    for each in asked.database or ("sqlite", "postgres"):
        hold(each, asked.format or FORMATS, asked.entrants)
