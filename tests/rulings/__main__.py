"""Rated matches under random faults, on a simulated clock: python -m tests.rulings [FIRST LAST]

Each seed is a story of two real clients and a real lobby, which an independent judge then reads.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.rulings.batches import run_seeds
from tests.rulings.world import STEP

SEEDS_A_BATCH = 25


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", nargs="?", type=int, default=1)
    parser.add_argument("last", nargs="?", type=int, default=10_000)
    parser.add_argument("--step", type=float, default=STEP, help="simulated seconds")
    parser.add_argument("--jobs", type=int, help="processes; one for each core unless given")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.last + 1)
    if not seeds or not 0 < arguments.step <= STEP:
        parser.error(f"give at least one seed, and a step of at most {STEP}")
    batches = [seeds[n : n + SEEDS_A_BATCH] for n in range(0, len(seeds), SEEDS_A_BATCH)]
    endings, failures, cpu = Counter(), 0, 0.0
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for batch in pool.map(partial(run_seeds, step=arguments.step), batches):
            for complaint in batch.complaints:
                print(f"FAILED: {complaint}", flush=True)
            endings += batch.endings
            failures, cpu = failures + len(batch.complaints), cpu + batch.cpu_seconds
    for ending, count in endings.most_common():
        print(f"{count:7} {ending}")
    matches = endings.total()
    print(f"{matches} matches, {failures} complaints, {cpu / max(matches, 1):.2f} s of CPU each.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
