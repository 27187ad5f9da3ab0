"""What holds in every duel, whatever is clicked."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netcode.game import Command
from swars.modes.fixed import HEIGHT, WIDTH
from tests.support.table import Table, fire, units

clicks = st.lists(
    st.builds(
        Command,
        st.sampled_from(["position", "torpedo", "at the opponent"]),
        st.tuples(st.integers(-200, 1480), st.integers(-200, 920)),
    ),
    max_size=3,
)
scripts = st.lists(st.tuples(clicks, clicks, st.integers(0, 40)), min_size=4, max_size=12)


def aimed(commands, target):
    return [fire(*map(round, target)) if c.kind == "at the opponent" else c for c in commands]


def mirrored(commands):
    return [Command(kind, (1280 - x, y)) for kind, (x, y) in commands]


def picture(table, flip=False):
    """Ships and torpedoes, or as they would be with the sides and the field turned round."""

    def across(x):
        return WIDTH - x if flip else x

    ships = [
        (across(ship.place[0]), ship.place[1], ship.deaths, ship.respawn_at, ship.gun.rounds)
        for ship in table.state.ships
    ]
    (xs, ys), owners = table.state.torpedoes.places.tolist(), table.state.torpedoes.owners.tolist()
    torpedoes = sorted((across(x), y, o ^ flip) for x, y, o in zip(xs, ys, owners, strict=True))
    return ships[::-1] if flip else ships, torpedoes


@pytest.mark.parametrize(
    "rules", [{"mode": "classic"}, {"mode": "ranked", "closing_after_seconds": 1}]
)
@settings(max_examples=20)
@given(script=scripts)
def test_mirrored_commands_give_the_mirrored_match(rules, script):
    table, mirror = Table(**rules), Table(**rules)
    for red, yellow, pause in script:
        red, yellow = aimed(red, table.place(1)), aimed(yellow, table.place(0))
        for commands in [(red, yellow)] + [((), ())] * pause:
            was_alive = table.alive
            table.tick(*commands)
            mirror.tick(mirrored(commands[1]), mirrored(commands[0]))
            for slot in (0, 1):
                if table.alive[slot] and not was_alive[slot]:  # Respawn places are random.
                    x, y = table.place(slot)
                    place = units((1280 - x, y))
                    mirror.alter(1 - slot, place=place, destination=place)
            assert picture(mirror, flip=True) == picture(table)


@settings(max_examples=20)
@given(script=scripts)
def test_a_step_is_pure_and_keeps_everything_on_the_field(script):
    table = Table()
    for red, yellow, pause in script:
        commands = aimed(red, table.place(1)), aimed(yellow, table.place(0))
        before, digest = table.state, table.game.digest(table.state)
        after = table.game.digest(table.tick(*commands).state)
        assert table.game.digest(before) == digest
        assert table.game.digest(table.game.step(before, commands)) == after != digest
        ships, torpedoes = picture(table.wait(pause))
        assert all(0 <= x <= WIDTH and 0 <= y <= HEIGHT for x, y, *_ in ships + torpedoes)
