"""Whole duels on simulated links, one for each seed of `play_faulty_match`.

Each has random delay, jitter, loss and duplication on up to three links, clocks up to 2% apart,
programs that run 10 to 80 times a second, and up to three cuts, suspensions, crashes or quits. The
benchmark plays seeds 0 to 999. For any others:

    python -m tests.bench.bench_faults FIRST END

That plays from FIRST up to but not including END, in order, and says where to go on if interrupted.
"""

import argparse
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.bench.figure import Figure
from tests.support.faulty_matches import play_faulty_match

BATCH = 500


def faulty_match(seed):
    """How it ended, and the CPU seconds that it took."""
    began = time.process_time()
    try:
        ending = play_faulty_match(seed)
    except Exception as error:
        ending = f"FAILED seed {seed} ({error!r:.80})"
    return ending, time.process_time() - began


def play(seeds, jobs=None):
    """Yields each batch of seeds, with its endings and its CPU seconds."""
    ignore_interrupts = signal.SIGINT, signal.SIG_IGN
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=ignore_interrupts)
    try:
        for start in range(0, len(seeds), BATCH):
            batch = seeds[start : start + BATCH]
            endings, seconds = zip(*pool.map(faulty_match, batch), strict=True)
            yield batch, Counter(endings), sum(seconds)
    finally:
        pool.shutdown(cancel_futures=True)


def failures(endings):
    return sum(count for ending, count in endings.items() if ending.startswith("FAILED"))


def listed(endings):
    return ", ".join(f"{count} {ending}" for ending, count in endings.most_common())


def measure():
    endings = sum((endings for _, endings, _ in play(range(1000))), Counter())
    what = "Desyncs, hangs and disagreements in 1,000 faulty matches"
    yield Figure(what, failures(endings), "matches", at_most=0, baseline=listed(endings))


def main():
    parser = argparse.ArgumentParser(description="Play a faulty match for each seed of a range.")
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int, help="the first seed that is not played")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    asked = parser.parse_args()
    if asked.end <= asked.first or (asked.jobs is not None and asked.jobs < 1):
        parser.error("give a range that holds a seed, and at least one job")
    total, cpu_seconds, reached = Counter(), 0.0, asked.first
    try:
        for batch, endings, seconds in play(range(asked.first, asked.end), asked.jobs):
            total, cpu_seconds, reached = total + endings, cpu_seconds + seconds, batch.stop
            print(f"seeds {batch.start} to {batch[-1]}: {listed(endings)}", flush=True)
    except KeyboardInterrupt:
        print(f"Go on with: python -m tests.bench.bench_faults {reached} {asked.end}")
    if played := total.total():
        print(f"{played:,} matches at {cpu_seconds / played:.2f} CPU seconds each: {listed(total)}")
        print(f"failures: {failures(total)}")
    return 1 if failures(total) or reached < asked.end else 0


if __name__ == "__main__":
    sys.exit(main())
