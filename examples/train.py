"""Trains a pilot against the easy computer, and writes it as a bot file. It needs the extra `rl`.

    python examples/train.py trained.py
    swars --autopilot trained.py --vs-bot easy

The policy is one matrix, from the first few numbers of an observation to an action. It learns by
an evolution strategy: try random changes, and move toward those that scored better.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

import gymnasium
import numpy as np
from numpy.typing import NDArray

import swars.env  # noqa: F401  # It registers the environment.

Weights = NDArray[np.float64]

INPUTS = 11
"""The opponent and my own ship. With no torpedo among them, it cannot learn to dodge."""
TRIALS = 24
NOISE = 0.25
STEP = 0.25
SECONDS = 20

BOT = '''\
"""A pilot that examples/train.py has trained."""

import numpy as np

from swars.bots.numbers import observation_of, orders_of

WEIGHTS = np.array({weights})
due_at = 0


def act(view):
    global due_at
    if view.tick >= due_at:  # As often as it chose in training.
        due_at = view.tick + 12
        return orders_of(WEIGHTS @ observation_of(view)[:{inputs}], view)
'''


def episode(weights: Weights, seed: int, seconds: int = SECONDS) -> float:
    """Its kills less its deaths."""
    with gymnasium.make("swars/Duel-v0", opponent="easy", time_limit=seconds) as env:
        observation, _ = env.reset(seed=seed)
        total, is_over = 0.0, False
        while not is_over:
            action = weights @ observation[:INPUTS]
            action /= max(np.abs(action).max(), 1)
            observation, reward, terminated, truncated, _ = env.step(action.astype(np.float32))
            total, is_over = total + float(reward), terminated or truncated
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a pilot, and write it as a bot file.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--generations", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    if asked.file.exists():
        parser.error(f"{asked.file} exists already.")
    chance, weights = np.random.default_rng(asked.seed), np.zeros((4, INPUTS))
    with ProcessPoolExecutor() as pool:
        for generation in range(1, asked.generations + 1):
            changes = chance.normal(size=(TRIALS, *weights.shape))
            # A change and its opposite meet the same match, so that luck cancels out.
            seeds = chance.integers(2**31, size=TRIALS).tolist() * 2
            tried = weights + NOISE * np.concatenate((changes, -changes))
            scores = np.array([*pool.map(episode, tried, seeds)])
            gains = (scores[:TRIALS] - scores[TRIALS:]) / (scores.std() + 1e-9)
            weights += STEP * np.tensordot(gains, changes, 1) / TRIALS
            print(f"generation {generation}: kills less deaths {scores.mean():+.1f}", flush=True)
        margins = pool.map(episode, repeat(weights), range(20), repeat(180))
        print(f"It wins {sum(margin > 0 for margin in margins)} of 20 matches against easy.")
    rows = "".join(f"\n    {row}," for row in weights.round(4).tolist())
    asked.file.write_text(BOT.format(weights=f"[{rows}\n]", inputs=INPUTS), encoding="utf-8")
    print(f"Wrote {asked.file}. To watch it: swars --autopilot {asked.file} --vs-bot easy")


if __name__ == "__main__":
    main()
