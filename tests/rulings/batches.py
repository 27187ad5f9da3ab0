"""A range of seeds in one process."""

import logging
import tempfile
import time
from collections import Counter
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import NamedTuple

from tests.rulings.stories import draw_story
from tests.rulings.world import STEP, simulator


class Batch(NamedTuple):
    complaints: list
    endings: Counter
    cpu_seconds: float


def run_seeds(seeds, step=STEP):
    complaints, endings, began = [], Counter(), time.process_time()
    # The lobby outlives its own faults by logging them.
    errors, log = BufferingHandler(capacity=10**9), logging.getLogger("lobby")
    errors.setLevel(logging.WARNING)
    log.addHandler(errors)
    with tempfile.TemporaryDirectory() as folder, simulator(Path(folder), step) as play:
        for seed in seeds:
            findings = play(draw_story(seed), seed)
            found = [*findings.complaints, *map(errors.format, errors.buffer[:1])]
            complaints += [f"seed {seed}: {complaint}" for complaint in found]
            endings.update(findings.endings)
            errors.flush()
    log.removeHandler(errors)
    return Batch(complaints, endings, time.process_time() - began)
