import random
import subprocess
import sys
import threading
from typing import NamedTuple

import numpy as np
import pytest

import netcode
from tests.support.tug import PULL, Rope, Tug


def tug_with(**members):
    return type("Tug", (Tug,), members)(goal=10**6)


def fault_of(game, **options):
    with pytest.raises(netcode.GameError) as raised:
        netcode.check(game, [PULL], **{"other_process": False, **options})
    return raised.value


def step_then(change):
    return lambda self, state, commands: change(self, Tug.step(self, state, commands))


def test_a_sound_game_passes():
    made = []
    netcode.check(Tug(), lambda chance: made.append(chance.random()) or PULL)
    assert len(made) > 60


@pytest.mark.parametrize("member", ["players", "start", "validate", "step", "digest", "outcome"])
def test_a_missing_member_is_named(member):
    members = {name: value for name, value in vars(Tug).items() if name != member}
    game = type("Tug", (), members)()
    assert str(fault_of(game)).startswith(f"Tug lacks {member}")
    with pytest.raises(netcode.GameError, match=f"Tug lacks {member}"):
        netcode.connect(game, name="tug", slot=0, bind="127.0.0.1")


def test_a_class_is_no_game_and_a_game_is_for_two():
    assert str(fault_of(Tug)) == "Give a game object, not its class: Tug()."
    assert str(fault_of(tug_with(players=3))) == "Tug.players must be 2, and is 3."


def test_an_exception_is_pinned_on_its_member_and_tick_and_kept_as_the_cause():
    fault = fault_of(tug_with(step=step_then(lambda _, s: s if s.tick != 37 else 1 // 0)))
    assert str(fault).startswith("Tug.step raised ZeroDivisionError(")
    assert str(fault).endswith(") at tick 37.")
    assert isinstance(fault.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("member", "answer", "complaint"),
    [
        ("start", None, "must return a state, and returned None at tick 0"),
        ("step", None, "must return a state, and returned None at tick 1"),
        ("digest", "text", "must return bytes, and returned 'text' at tick 0"),
        ("score", 3, "must return an int for each of the two slots, and returned 3 at tick 1"),
        ("score", (np.int64(1), 0), "must return an int for each of the two slots"),
        ("outcome", "win", "must return None, or an Outcome"),
        ("outcome", netcode.Outcome((netcode.Result.WIN,), "x"), "a Result for each of the two"),
        ("validate", None, "must return True or False, and returned None for Command(kind='pull'"),
    ],
)
def test_an_answer_of_the_wrong_kind_is_named(member, answer, complaint):
    fault = str(fault_of(tug_with(**{member: lambda *_: answer})))
    assert fault.startswith(f"Tug.{member} ")
    assert complaint in fault


def test_a_random_generator_is_caught_at_its_tick():
    chance = random.Random(0)

    def roll(_, state):
        return state._replace(pulls=(chance.randrange(10**5), 0)) if state.tick == 50 else state

    assert "Tick 50 came out differently after a rollback" in str(
        fault_of(tug_with(step=step_then(roll)))
    )


def test_a_state_kept_in_the_game_object_is_caught():
    def count(game, state):
        game.steps = getattr(game, "steps", 0) + 1
        return state._replace(tick=game.steps)

    assert "Tick 1 came out differently" in str(fault_of(tug_with(step=step_then(count))))


def test_a_step_that_changes_its_state_in_place_is_caught():
    def step(self, state, commands):
        state[0] += 1
        return state

    game = tug_with(
        start=lambda *_: [0], step=step, score=lambda *_: (0, 0), outcome=lambda *_: None
    )
    assert "The state of tick 0 changed after it was made" in str(fault_of(game))


def test_a_float_is_named_by_its_place():
    game = tug_with(step=step_then(lambda _, state: state._replace(tick=state.tick * 1.0)))
    assert "At tick 20, state.tick is a float" in str(fault_of(game))


def test_a_plain_class_is_told_of_its_repr_and_of_its_floats():
    class Plain:
        speed = pulls = (0, 0)

        def __init__(self):
            self.speed = 0.5

    game = tug_with(start=lambda *_: Plain(), step=lambda *_: Plain())
    game.digest = lambda state: repr(state).encode()
    assert "The digest of tick 0 holds an object's address" in str(fault_of(game))
    game.digest = lambda state: bytearray(b"same")
    assert "At tick 0, state.speed is a float" in str(fault_of(game))


def test_a_digest_that_misses_part_of_the_state_is_caught():
    game = tug_with(digest=lambda _, state: bytes([state.pulls[0] % 256]))
    assert "differ, but their digests do not" in str(fault_of(game))


def test_the_order_of_a_set_is_caught_by_the_other_process():
    class Words(NamedTuple):
        first: str

    game = tug_with(digest=lambda _, s: repr((s, Words(next(iter(set("abcdefghij")))))).encode())
    netcode.check(game, [PULL], other_process=False)
    assert "Tick 0 came out differently in another process" in str(
        fault_of(game, other_process=True)
    )


def test_a_game_that_cannot_be_copied_is_told_the_way_round():
    game = Tug()
    game.lock = threading.Lock()
    assert "give other_process=False" in str(fault_of(game, other_process=True))


def test_a_script_with_no_main_guard_is_not_run_twice(tmp_path):
    script = tmp_path / "mine.py"
    source = sys.modules[Rope.__module__].__loader__.get_source(Rope.__module__)
    script.write_text(f"{source}\nprint('ran')\nnetcode.check(Tug(), [PULL])", encoding="utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "ran\n", "")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (netcode.Command("push"), "Tug.validate refuses"),
        (netcode.Command("quit"), "netcode's own"),
        (netcode.Command("pull", (0.5,)), "a tuple of up to 8 ints"),
        (netcode.Command("pull", 3), "a tuple of up to 8 ints"),
        (netcode.Command("p" * 17), "up to 16 letters"),
        ("pull", "must be a Command"),
    ],
)
def test_a_command_that_could_not_be_sent_is_refused(command, complaint):
    with pytest.raises(ValueError, match=complaint):
        netcode.check(Tug(), [command])
