import os
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from netcode.header import rules_from_wire, rules_to_wire
from swars.modes import RulesError, Setup
from swars.modes.check.trial import presses
from swars.modes.registry import find_mode
from tests.support.levels import Staged, spot
from tests.support.mode_samples import SAMPLES

TABLE = "wave,drones,darts,brutes,speed\n1,10,0,0,90\n2,25,5,1,100\n"
WAVES = (
    {"drones": 10, "darts": 0, "brutes": 0, "speed": 90},
    {"drones": 25, "darts": 5, "brutes": 1, "speed": 100},
)
ARENA = 'format = 1\ntitle = "Café"\n[[planet]]\nx = 640\ny = 360\n'


@pytest.fixture
def load(tmp_path):
    def load(mode, content):
        path = tmp_path / "my level"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return find_mode(mode).rules(Setup(level=path)).options["level"]

    return load


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", " , ").replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r"),
        "sep=;\n" + TABLE.replace(",", ";"),
        ("Zoë's waves, second try;;;;\n;;;;\n" + TABLE.replace(",", ";")).encode("cp1252"),
        TABLE.replace("\n", ",,\n,,,,,,\n\n"),
        "Wave no.,Number of drones,Dart count,Brutes,Speed in %\n1,10,0,0,90%\n2,25,5,1,100%\n",
        "Speed (%),BRUTE,Darts,Drones,Wave\n100%,1,5,25,2\n90 %,,,10,1\n",
        'wave;drones;darts;brutes;speed;Remarks\n1;10,0;0;0;9E+01;"a; b"\n"2";25,00;5;1;;3 more\n',
        TABLE.replace("\n2", "\n# The hard one\nwave,drones,darts,brutes,speed\n2"),
    ],
)
def test_a_waves_table_reads_the_same_however_it_was_saved(load, saved):
    assert load("swarm", saved)["wave"] == WAVES


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (TABLE.replace("25", "lots"), r"Row 3, column B \(drones\): 'lots' is not a whole number"),
        ("Title\n\n" + TABLE.replace("25", "301"), r"Row 5, column B .* from 0 to 300"),
        (TABLE.replace("25", "2.5"), "Row 3, column B"),
        (TABLE.replace("25", "1.000"), "Row 3, column B"),
        (TABLE.replace("\n1,", "\n#REF!,"), r"Row 2, column A \(wave\): '#REF!'"),
        (TABLE.replace("\n2,", "\n1,"), "Row 3, column A .* already a wave 1"),
        (TABLE.replace("10,0,0", "0,0,0"), "Row 2, column B: this wave has no enemies"),
        (TABLE.replace("darts", "drats"), "Row 1, column C: 'drats' is not one of the columns"),
        ("wave,drones,Pace\n1,5,80%\n2,6,95 %\n", "Row 1, column C: 'Pace' is not one of the"),
        (TABLE.replace("darts", "Drone"), "Row 1, column C: there is already a column drones"),
        (TABLE.replace("90", "90,7"), "Row 2, column F: '7' is under no heading"),
        (TABLE.replace("5,1,100", "5"), "Row 3, column D: the row stops short"),
        (TABLE.replace("25", "\x1b[2J"), r"'\[2J' is not"),
        ("wave,drones\n", "no waves below the header in row 1"),
        ("", "No row names the columns"),
        ("SWARS waves format 2\n" + TABLE, "in format 2, .* Upgrade"),
        (b"PK\3\4\0\0", "workbook"),
        (TABLE + "\n" * 70_000, "larger than a level may be"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_bad_waves_table_gets_a_message_that_says_where(load, saved, message):
    with pytest.raises(RulesError, match=f"my level: .*{message}"):
        load("swarm", saved)


@pytest.mark.parametrize(
    ("saved", "unused"),
    [
        ("wave,drones,Pace\n1,5,80\n2,6,fast\n", "column C (Pace)"),
        ("wave,drones,Скорость,%\n1,5,80,\n2,6,,90\n", "column C (Скорость), column D (%)"),
        (",wave,drones,notes\n0,1,5,gentle\n1,2,6,\n", "column A, column D (notes)"),
        ("wave,drones" + "," * 120 + "\n1,5" + "," * 120 + "7\n", "column DR"),
        ("wave,drones,notes,\n1,5,,\nwave,drones,notes,\n2,6,,\n", None),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_every_column_that_holds_data_and_is_not_played_is_named(tmp_path, saved, unused):
    path, told = tmp_path / "mine.csv", []
    path.write_text(saved, encoding="utf-8")
    find_mode("swarm").rules(Setup(level=path, tell=told.append))
    assert told == ([f"mine.csv: not played: {unused}."] if unused else [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_arena_reads_the_same_however_it_was_saved(load, encoding):
    saved = ARENA.replace("\n", "\r\n").replace("x = 640", "x =\xa0640.0").encode(encoding)
    assert load("orbit", saved) == load("orbit", ARENA)
    assert load("orbit", ARENA)["title"] == "Café"


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (ARENA + "radius = 151", "planet 1, radius must be a whole number from 10 to 150"),
        (ARENA + "radius = true", "planet 1, radius must be"),
        (ARENA + "radius = nan", "planet 1, radius must be"),
        (ARENA + "radius = \"__import__('os').abort()\"", "planet 1, radius must be"),
        (ARENA + "size = 3", "planet 1 has no key 'size'. Its keys are: x, y"),
        (ARENA.replace("y = 360", ""), "planet 1 needs the key y"),
        (ARENA + "[[planet]]\nx = 1\ny = 1\n" * 12, "planet must be a list of 0 to 12"),
        (ARENA + "[[wormhole]]\na = {x=9,y=9}\nb = {x=50,y=9}", "wormhole 1 touches another"),
        (ARENA + "[[asteroid]]\nstart = {x=9,y=9}\nend = {x=9,y=9}", "ends where it starts"),
        (ARENA + "radius 40", "not valid TOML: .*line 6"),
        (ARENA + "radius = " + "9" * 9000, "not valid TOML|radius must be"),
        (ARENA + "radius = " + "[" * 30_000, "nested too deeply|not valid TOML"),
        (ARENA + "a" + ".a" * 30_000 + " = 1", "nested too deeply"),
        (ARENA.replace("format = 1", ""), "must begin with `format = 1`"),
        ("format = 2\ncomets = 3", "in format 2, .* Upgrade"),
        (b"\0\1\2", "not a text file"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_bad_arena_gets_a_message_that_says_where(load, saved, message):
    with pytest.raises(RulesError, match=message):
        load("orbit", saved)


def test_an_unknown_level_gets_the_list_of_levels():
    with pytest.raises(RulesError, match=r"no such file.*twin-planets, solar-system"):
        find_mode("orbit").rules(Setup(level="twin-plants"))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_or_a_folder_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in tmp_path, tmp_path / "pipe":
        with pytest.raises(RulesError, match="no such file"):
            find_mode("swarm").rules(Setup(level=path))


@pytest.mark.parametrize(
    ("mode", "change", "message"),
    [
        ("orbit", {"sun": (spot(0, 0),) * 3000}, "sun must be a list of 0 to 8"),
        ("rodeo", {"cow": ()}, "cow must be a list of 1 to 15"),
        ("rodeo", {"planet": (spot(160, 360),)}, "start of this level is inside something"),
        ("swarm", {"wave": ({"drones": 2**62},)}, "wave 1, drones must be .* 0 to 300"),
        ("swarm", {"format": 7}, "in format 7"),
    ],
)
def test_an_opponents_level_passes_the_same_limits(mode, change, message):
    mode = find_mode(mode)
    rules = mode.rules(Setup())
    options = {**rules.options, "level": {**rules.options["level"], **change}}
    with pytest.raises(RulesError, match=message):
        mode.open(rules_from_wire(rules_to_wire(replace(rules, options=options))))


FIERCE = spot(640, 360, radius=10, field=400, pull=9000, circle=600, period=1)
EXTREME_TERRAIN = {
    "planet": [{**FIERCE, "phase": 30 * n} for n in range(12)],
    "sun": [spot(640, 360, radius=150, field=151, pull=9000)] * 8,
    "asteroid": [
        {"start": spot(-400, 70 * n), "end": spot(1680, -400), "speed": 600, "rest_ms": 0}
        for n in range(16)
    ],
    "wormhole": [{"a": spot(200 * n, 0), "b": spot(200 * n, 720), "radius": 80} for n in range(4)],
}
FASTEST_SHIPS = {"ship_speed": 1200, "kill_radius": 100, "respawn_ticks": 1, "score_to": 9999}
EXTREMES = {
    "orbit": {**EXTREME_TERRAIN, "options": {**FASTEST_SHIPS, "torpedo_speed": 3000}},
    "rodeo": {
        **EXTREME_TERRAIN,
        **{"start": spot(300, 360), "ranch": spot(0, 0), "launch_speed": 480, "decay": 60},
        "cow": [spot(640, 360, circle=600, period=-1)] * 15,
    },
    "swarm": {
        "wave": [{"drones": 300, "darts": 150, "brutes": 50, "speed": 200}] * 100,
        "options": {**FASTEST_SHIPS, "magazine": 30, "reload_ticks": 4, "lives": 5},
    },
}


@pytest.mark.parametrize("mode", EXTREMES)
def test_a_level_at_every_limit_plays_under_a_storm_of_commands(mode):
    game, random = Staged(mode, **EXTREMES[mode]), Random(1)
    for _ in range(400):
        if not game.outcome:
            game.tick(*([*presses(game.mode, random, 1), *presses(game.mode, random, 1)],) * 2)
    scene = game.scene(held=["guideline"])
    places = [body.place for body in scene.bodies if body.look != "halo"]
    places += [place for crowd in scene.crowds for place in crowd.places.tolist()]
    assert places and all(-700 <= x <= 2000 and -700 <= y <= 1400 for x, y in places)


@pytest.mark.parametrize(
    ("mode", "sample", "key", "count"),
    [
        ("orbit", "arena-1.toml", "planet", 1),
        ("rodeo", "rodeo-level-1.toml", "cow", 2),
        ("swarm", "waves-1.csv", "wave", 3),
    ],
)
def test_the_first_format_opens_and_is_what_the_manual_shows(mode, sample, key, count):
    assert len(find_mode(mode).rules(Setup(level=SAMPLES / sample)).options["level"][key]) == count
    manual = (Path(__file__).parents[4] / "docs" / "levels.md").read_text(encoding="utf-8")
    examples = re.findall(r"```(?:toml|csv)\n(.*?)```", manual, re.DOTALL)
    assert (SAMPLES / sample).read_text(encoding="utf-8") in examples
