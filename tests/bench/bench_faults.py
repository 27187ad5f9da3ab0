"""A thousand whole duels on simulated links: seeds 0 to 999 of `play_faulty_match`.

Each has random delay, jitter, loss and duplication on up to three links, clocks up to 2% apart, and
up to three cuts, crashes or quits.
"""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.bench.figure import Figure
from tests.support.faulty_matches import play_faulty_match


def faulty_match(seed):
    try:
        return play_faulty_match(seed)
    except AssertionError:
        return f"FAILED seed {seed}"


def measure():
    with ProcessPoolExecutor(2) as pool:
        endings = Counter(pool.map(faulty_match, range(1000), chunksize=20))
    failures = sum(count for ending, count in endings.items() if ending.startswith("FAILED"))
    yield Figure(
        "Desyncs, hangs and disagreements in 1,000 faulty matches",
        failures,
        "matches",
        at_most=0,
        baseline=", ".join(f"{count} {ending}" for ending, count in endings.most_common()),
    )
