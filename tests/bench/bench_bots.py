"""A league, and the environments.

The league is the whole `swars league` command, from its start to its exit, with its defaults: the
five samples and seven of the simple scripts, none of them broken. Then half are swapped for broken
ones. An environment is stepped with seeded random actions. The bare rules are then given the very
commands that those made, and the two are compared by CPU time, as the median of five rounds.
"""

import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import swars.env
from netcode.playback import game_commands
from netcode.replay import load_replay
from swars.modes.registry import open_game
from tests.bench.figure import Figure
from tests.support.bot_files import BROKEN, HELD_OUT, SAMPLES
from tests.support.programs import SWARS

SLOWEST = "endless loop", "endless wait", "endless printing", "memory hog", "sleep", "syntax"


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        working = [*SAMPLES, *HELD_OUT][:12]
        for file in working:
            shutil.copy(file, folder)
        yield Figure("A league of twelve: 132 matches", league_seconds(folder), "s", at_most=60)
        for file, kind in zip(working[6:], SLOWEST, strict=True):
            (folder / file.name).write_text(BROKEN[kind].source, encoding="utf-8")
        yield Figure("The same, with six of them broken", league_seconds(folder), "s")
        replay = folder / "episode.swars"
        for mode in ("classic", "ranked", "orbit", "swarm"):
            yield against_the_rules(f"PettingZoo, {mode}", replay, parallel(mode=mode), 0.5)
        yield against_the_rules("Gymnasium, against idle", replay, single("idle"), 0.5)
        yield against_the_rules("Gymnasium, with easy's thinking", replay, single("easy"))
        yield against_the_rules("PettingZoo, 3 ticks a step", replay, parallel(ticks_per_step=3))


def league_seconds(folder):
    began = time.perf_counter()
    command = [*SWARS, "league", folder, "--out", folder / "results"]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def parallel(**terms):
    env = swars.env.parallel_env(**terms)

    def step(actions):
        env.step(dict(zip(env.agents, actions, strict=True)))
        return not env.agents

    return env, step


def single(opponent):
    env = swars.env.DuelEnv(opponent)
    return env, lambda actions: any(env.step(actions[0])[2:4])


def against_the_rules(what, replay, stepped, at_least=None):
    (env, step), rounds = stepped, []
    for seed in range(5):
        actions = iter(np.random.default_rng(seed).uniform(-1, 1, (4000, 2, 4)).astype(np.float32))
        began = time.process_time()
        env.reset(seed=seed)
        while not step(next(actions)):
            pass
        seconds = time.process_time() - began
        env.save_replay(replay)
        ticks, bare = bare_rules(replay)
        rounds.append((bare / seconds, ticks / seconds, ticks / bare))
    share, ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    rates = f"{ours:,.0f} ticks a second against {theirs:,.0f}"
    return Figure(what, share, "of the bare rules' speed", at_least=at_least, baseline=rates)


def bare_rules(path):
    replay = load_replay(path)
    played = replay.playback(open_game)
    commands = [game_commands(played.histories, tick) for tick in range(1, played.horizon + 1)]
    game, state, began = played.game, played.state, time.process_time()
    for each in commands:
        state = game.step(state, each)
        game.outcome(state)
    return len(commands), time.process_time() - began
