"""Programs and plug-ins that were written against a release, under today's code."""

import inspect
import json
import pkgutil
import secrets
from pathlib import Path

from tests.support.duels import agreed, player
from tests.support.release import CHECKOUT, PROGRAMS, against_a_release, output_of, two_places

pytestmark = against_a_release

PATHS_THAT_STAY = (
    *("netcode.game", "netcode.header", "netcode.history", "netcode.playback", "netcode.peer"),
    *("netcode.replay", "netcode.session", "netcode.discovery", "netcode.links.*"),
    *("swars.modes", "swars.modes.registry", "swars.scene"),
    *("lobby.client", "lobby.invitation", "lobby.messages:Refusal"),
)


def test_the_old_programs_run_the_release_and_the_new_ones_this_checkout(
    release, old, new, monkeypatch
):
    assert [Path(file).resolve().parents[1] for file in new.ask("origins.py")] == [CHECKOUT] * 3
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT))
    for file in map(Path, old.ask("origins.py")):
        assert file.is_relative_to(release.environment)
        assert file.read_bytes() == (release.source / file.parent.name / file.name).read_bytes()


def test_a_game_wired_by_hand_plays_between_the_versions(versions):
    room = secrets.token_hex(4)
    sides = [
        version.python(PROGRAMS / "tug_of_war.py", slot, room, "tug.replay")
        for slot, version in enumerate(versions)
    ]
    first, second = (json.loads(output_of(side)) for side in sides)
    assert first == second
    assert first["played"] == first["replayed"]
    assert (first["played"]["state"][1], first["played"]["results"]) == ([5, 2], ["win", "loss"])


def test_every_call_that_the_release_took_is_still_taken(old):
    released = old.ask("public_names.py", *PATHS_THAT_STAY)
    assert {"netcode.links.udp:UdpLink.send", "swars.modes:draw"} <= released.keys()
    broken = [f"{name}: {why}" for name, call in released.items() if (why := fault(name, call))]
    assert not broken, "\n".join(broken)


def fault(name, parameters):
    """Why a caller of the release's `name` would fail today, if one would."""
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        return str(error)
    if parameters is None:
        return None
    try:
        signature = inspect.signature(found)
        for args, kwargs in calls(parameters):
            bound = signature.bind(*args, **kwargs).arguments
            # Each argument is its own name, so one that reaches another parameter shows.
            if moved := [v for k, v in bound.items() if isinstance(v, str) and v != k]:
                return f"{moved[0]} is no longer in its place"
    except TypeError as error:
        return str(error)
    return None


def calls(parameters):
    """By position and by keyword, each with the optional arguments and without."""
    for with_optional in (False, True):
        given = [(n, kind) for n, kind, optional in parameters if with_optional or not optional]
        for placed in (("POSITIONAL_ONLY",), ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")):
            args = [name for name, kind in given if kind in placed]
            named = [name for name, kind in given if kind not in placed and "VAR_" not in kind]
            yield args, {name: name for name in named}


def test_the_released_plug_in_passes_todays_check(release, new):
    env = {"PYTHONPATH": str(release.plug_in)}
    listing, check = new("modes", env=env), new("modes", "check", "tictactoe", env=env)
    assert "Three in a row" in output_of(listing)
    assert "FAILED" not in output_of(check)


def test_the_released_plug_in_plays_between_the_versions(release, versions):
    env, places = {"PYTHONPATH": str(release.plug_in)}, two_places()
    first = versions[0](*player(1, "--mode", "tictactoe", *places[0]), env=env)
    report = agreed(first, versions[1](*player(2, *places[1]), env=env))
    assert (report["mode"], report["reason"]) == ("tictactoe", "score")
