"""A row of the Replays list, for a match of three hours with four commands a second a side."""

import tempfile
from pathlib import Path

from netcode.game import TICK_RATE, Command, Outcome
from netcode.header import Header
from netcode.history import History
from netcode.outbox import Outbox
from netcode.replay import Recorder, load_replay, skim_replay
from swars.modes import Setup
from swars.modes.classic import CLASSIC
from tests.bench.figure import Figure, median_ms


def record(path, seconds):
    header = Header(bytes(16), CLASSIC.rules(Setup()), 1, ("Ada", "Bob"), 1_790_000_000)
    game = CLASSIC.open(header.rules)
    histories = [History(game.validate) for _ in header.names]
    outboxes = [Outbox(history, game.validate) for history in histories]
    with path.open("wb") as file:
        recorder = Recorder(header, 0, histories, "1.0.0", file.write)
        for tick in range(seconds * TICK_RATE):
            for outbox in outboxes:
                if tick % (TICK_RATE // 4) == 0:
                    outbox.add(Command("position", (tick % 1280, tick % 720)))
                outbox.close_tick()
            recorder.update()
        recorder.finish(Outcome.highest_wins((1, 0), "time"))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.swars"
        record(path, 3 * 3600)
        whole = median_ms(lambda: load_replay(path), repeats=5)
        baseline = f"{whole:,.0f} ms to read all {path.stat().st_size / 1e6:.1f} MB"
        took = median_ms(lambda: skim_replay(path))
    yield Figure("Listing a three-hour replay", took, "ms", at_most=2, baseline=baseline)
