"""The expert against hard, against the zigzag that beats hard, and against ten simple scripts.

Each figure is of 100 matches to ten kills or three minutes, on seeds 0 to 99, changing sides with
every seed. The expert was tuned on seeds from 1000, and never against the ten scripts, which were
written without sight of it. The scripts have no reaction time.
"""

import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.bench.figure import Figure
from tests.support.bot_files import HELD_OUT, ZIGZAG, duel

MATCHES = 100
CONTESTS = (
    ("hard", ZIGZAG, "classic"),
    *(("expert", "hard", mode) for mode in ("classic", "ranked", "orbit")),
    *(("expert", ZIGZAG, mode) for mode in ("classic", "ranked")),
    *(("expert", script, "classic") for script in HELD_OUT),
)


def measure():
    with ProcessPoolExecutor() as pool:
        for level, other, mode in CONTESTS:
            played = pool.map(partial(duel, level, other, mode=mode), range(MATCHES))
            results, kills, deaths = zip(*played, strict=True)
            yield Figure(
                f"Matches of {MATCHES} that {level} wins against {Path(other).stem}, in {mode}",
                results.count("win"),
                "matches",
                at_least=80 if level == "expert" else None,
                baseline=f"{statistics.mean(kills):.1f} kills to {statistics.mean(deaths):.1f}",
            )
