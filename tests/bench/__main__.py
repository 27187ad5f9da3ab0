"""Runs benchmarks, and prints each figure beside its target: python -m tests.bench [NAME ...]"""

import argparse
import importlib
import sys
import time
from pathlib import Path

import pytest

NAMES = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))


def row(figure):
    bounds = (("at most", figure.at_most), ("at least", figure.at_least))
    target = ", ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None)
    value = f"{figure.value:,.0f}" if figure.value >= 1000 else f"{figure.value:.3g}"
    verdict = "" if figure.met else " **missed**"
    return f"| {figure.what} | {value} {figure.unit} | {target}{verdict} | {figure.baseline} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(NAMES)}")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"no benchmark named {', '.join(unknown)}")
    missed = 0
    for number, name in enumerate(names, 1):
        began = time.monotonic()
        print(f"\n[{number}/{len(names)}] {name}\n\n| Figure | Measured | Target | Baseline |")
        print("|---|---|---|---|", flush=True)
        try:
            for figure in importlib.import_module(f"tests.bench.bench_{name}").measure():
                missed += not figure.met
                print(row(figure), flush=True)
        except pytest.skip.Exception as skipped:
            print(f"skipped: {skipped}")
        print(f"\n({time.monotonic() - began:.0f} s)")
    print(f"\ntargets missed: {missed}")
    return 1 if missed else 0


sys.exit(main())
