"""Playing a league's matches, on every core."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from netcode.game import Outcome, Rules
from netcode.header import MAX_NAME
from netcode.wire.packing import printable
from swars.bots.budget import MAX_MEMORY
from swars.bots.faults import BotFault
from swars.bots.league.schedule import LeagueEntrant, LeagueError, LeagueMatch
from swars.bots.match import BotMatch, new_header
from swars.bots.offline import new_offline_pilot
from swars.bots.pilots import Pilot, Player
from swars.bots.process import check_loads, end_descendants

MAX_JOBS = 61
"""Windows can wait for no more."""
LAST_PRINTS = 5


@dataclass(frozen=True)
class PlayedMatch:
    match: LeagueMatch
    outcome: Outcome
    score: tuple[int, ...]
    faults: tuple[BotFault | None, ...]
    last_prints: tuple[str, ...]
    """By slot, like the two before it."""


def default_jobs() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # A memory hog's matches come together, so it may run on every core at once.
    affordable = int(psutil.virtual_memory().available) // MAX_MEMORY
    return max(min(usable or 1, affordable), 1)


def play_league(
    entrants: Sequence[LeagueEntrant], matches: Sequence[LeagueMatch], rules: Rules, jobs: int
) -> Generator[tuple[PlayedMatch, bytes], None, None]:
    """Each match with its replay, in order. No process outlives the iterator's closing."""
    # A new Python would otherwise import a pupil's random.py from the current folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    pool = ProcessPoolExecutor(
        min(jobs, MAX_JOBS), multiprocessing.get_context("spawn"), _prepare_worker
    )
    try:
        players = [entrant.player for entrant in entrants]
        broken = dict(zip(players, pool.map(_loading_fault, players), strict=True))
        faults = ([broken[side.player] for side in match.sides] for match in matches)
        yield from pool.map(partial(play_match, rules), matches, faults)
    except BrokenExecutor:
        raise LeagueError(
            "One of the league's own processes was killed. If memory ran out, give --jobs 1."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        workers = multiprocessing.active_children()
        end_descendants(*(worker.pid for worker in workers))
        for worker in workers:
            worker.kill()
            worker.join()


def play_match(
    rules: Rules, match: LeagueMatch, known_faults: Sequence[BotFault | None] = (None, None)
) -> tuple[PlayedMatch, bytes]:
    """A file that is known not to load forfeits without being tried again."""
    names = [printable(side.name, MAX_NAME) for side in match.sides]
    running = BotMatch(new_header(rules, match.seed, names))
    prints: list[deque[str]] = [deque(maxlen=LAST_PRINTS) for _ in names]
    with ExitStack() as processes:
        pilots = [
            Pilot(known_faults[slot])
            if any(known_faults)
            else processes.enter_context(
                closing(new_offline_pilot(side.player, running, slot, prints[slot].append))
            )
            for slot, side in enumerate(match.sides)
        ]
        outcome = running.finish(pilots)
    faults = tuple(pilot.fault for pilot in pilots)
    last_prints = tuple(
        "".join(said)[-1000:] if f else "" for said, f in zip(prints, faults, strict=True)
    )
    score = running.game.score(running.state)
    return PlayedMatch(match, outcome, score, faults, last_prints), running.replay()


def _loading_fault(player: Player) -> BotFault | None:
    try:
        if isinstance(player, Path):
            check_loads(player)
    except BotFault as fault:
        return fault
    return None


def _prepare_worker() -> None:
    def end_with_the_league() -> None:
        if league := multiprocessing.parent_process():
            league.join()
            end_descendants(os.getpid())
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_league, daemon=True).start()
