"""The environments, by their libraries' own checks and by their replays."""

import subprocess
import sys
from runpy import run_path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import swars.env
from swars.bots.faults import BotFault
from swars.bots.match import BotMatch
from swars.client.match.report import Report
from tests.support.bot_files import BROKEN, CHECKOUT, SAMPLES, duel, is_gone, pilot_here, write_bot

MODES = "classic", "ranked", "orbit", "swarm"


def aimed(observation):
    return np.array([0, 0, *observation[:2]], np.float32)


@pytest.mark.parametrize("mode", MODES)
def test_the_libraries_own_checks_pass_with_no_warning(mode, recwarn):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    recwarn.clear()  # PettingZoo's own examples warn as they are imported.
    parallel_api_test(swars.env.parallel_env(mode=mode, time_limit=8), num_cycles=50)
    parallel_seed_test(lambda: swars.env.parallel_env(mode=mode, time_limit=8), num_cycles=50)
    check_env(gymnasium.make("swars/Duel-v0", mode=mode).unwrapped)
    assert [str(warning.message) for warning in recwarn] == []


def test_the_first_observation():
    observations, infos = swars.env.parallel_env(mode="ranked").reset(seed=0)
    opponent, me = [-1, 0, 0, 0, 800 / 1280, 1], [0.625, 0, 0, 0, 1, 1, 6 / 8, 1]
    assert (
        observations["player_1"].tolist() == [*opponent, *me, 0.8125, 0.5, 0.1875, 0.5] + [0] * 70
    )
    assert infos["player_1"] == {"score": (0, 0), "tick": 0}


def test_rewards_add_up_to_the_score_of_the_saved_replay(tmp_path):
    env, totals = swars.env.parallel_env(score_to=np.int64(3)), np.zeros(2)
    seen, _ = env.reset(seed=1)
    while env.agents:
        actions = {"player_0": np.zeros(4), "player_1": aimed(seen["player_1"])}
        seen, rewards, terminated, truncated, infos = env.step(actions)
        totals += [*rewards.values()]
    assert (totals.tolist(), terminated["player_0"], truncated["player_0"]) == (
        [-3, 3],
        True,
        False,
    )
    env.save_replay(tmp_path / "episode.swars")
    report = Report.of_replay(tmp_path / "episode.swars", [])
    assert (report.score, report.ticks) == ((0, 3), infos["player_0"]["tick"])
    assert report.outcome == infos["player_0"]["result"] == "loss"


def test_the_time_limit_truncates_and_a_step_after_it_is_refused():
    env = swars.env.DuelEnv(None, "swarm", time_limit=1, ticks_per_step=60)
    env.reset()
    assert env.step(np.zeros(4))[2:4] == (False, True)
    with pytest.raises(RuntimeError, match="Call reset"):
        env.step(np.zeros(4))


@pytest.mark.parametrize("action", [[0, 0, 0], [0, 0, 0, np.nan], [np.inf, 0, 0, 0], None])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = swars.env.DuelEnv("idle")
    env.reset()
    with pytest.raises(ValueError, match="4 finite numbers"):
        env.step(action)
    assert env.step(np.zeros(4))[4]["tick"] == 12


def test_a_file_is_an_opponent_and_its_fault_is_raised(tmp_path):
    with gymnasium.make("swars/Duel-v0", opponent=str(SAMPLES[0])) as env:
        env.reset(seed=0)
        assert sum(env.step(np.zeros(4, np.float32))[1] for _ in range(10)) == -1
        pilots = env.unwrapped._episodes._pilots
    assert [is_gone(p._mind._popen.pid) for p in pilots if hasattr(p, "_mind")] == [True]
    with swars.env.DuelEnv(write_bot(tmp_path, BROKEN["exit"].source)) as env:
        env.reset()
        with pytest.raises(BotFault, match=r"bot\.py, line 4: It called exit"):
            env.step(np.zeros(4))


def test_a_picture_shows_each_ship_in_its_colour():
    env = swars.env.parallel_env(render_mode="rgb_array")
    env.reset()
    picture = env.render()
    red, yellow = (picture[170:190, x - 10 : x + 10].mean(axis=(0, 1)) for x in (120, 520))
    assert picture.shape == (360, 640, 3)
    assert red[0] > 1.5 * red[1] and yellow[1] > 1.5 * yellow[2] and red[0] > 60 < yellow[0]


def test_a_policy_plays_as_a_bot_file_just_as_in_training(tmp_path):
    example, weights = run_path(CHECKOUT / "examples" / "train.py"), np.zeros((4, 11))
    weights[[0, 1, 2, 3], [1, 0, 0, 1]] = 0.7, -0.7, 1, 1
    file = write_bot(tmp_path, example["BOT"].format(weights=weights.tolist(), inputs=11))
    env = swars.env.DuelEnv("easy", score_to=1)
    observation, info = env.reset(seed=3)
    while "result" not in info:
        observation, _, _, _, info = env.step(weights @ observation[:11])
    match = BotMatch(env._episodes.match.header)
    players = [file, "easy"] if env._slot == 0 else ["easy", file]
    match.finish([pilot_here(player, match, slot) for slot, player in enumerate(players)])
    assert match._commands.keys() == env._episodes.match._commands.keys()
    assert match.game.digest(match.state) == match.game.digest(env._episodes.match.state)


@pytest.mark.e2e
@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_example_learns_to_beat_easy(tmp_path):
    def wins(name, *options):
        command = [sys.executable, CHECKOUT / "examples" / "train.py", tmp_path / name, *options]
        subprocess.run(command, check=True)
        return sum(duel(tmp_path / name, "easy", seed)[0] == "win" for seed in range(20))

    assert wins("untrained.py", "--generations", "0") == 0
    assert wins("trained.py") >= 18
