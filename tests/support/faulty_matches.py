"""Whole matches under random faults. The tests run a few seeds, and the benchmark a thousand."""

from random import Random

from netcode.game import Result
from netcode.wire.endpoints import LinkKind
from swars.modes import Setup
from swars.modes.classic import CLASSIC
from swars.modes.classic.controls import click
from tests.support.simulation import Simulation, straight_run

STEPS = 0.012, 0.03, 0.05, 0.1
"""Seconds between a program's turns: from a quick computer to one that is badly overloaded."""


def duel_simulation(links, seed, setup, **more):
    simulation = Simulation(links, CLASSIC.rules(setup), seed, (CLASSIC.open,) * 2, **more)
    simulation.new_command = lambda chance: click(
        chance.choice(["position", "torpedo", "torpedo"]),
        chance.randrange(1280),
        chance.randrange(300, 420),
    )
    return simulation


def play_faulty_match(seed):
    """Raises AssertionError on a desync, a hang or a disagreement. Returns player 1's reason."""
    chance = Random(seed)
    links = {
        kind: {
            "delay": (delay := chance.uniform(0, 0.25)),
            "jitter": chance.uniform(0, delay),
            "loss": chance.uniform(0, 0.35),
            "duplication": chance.uniform(0, 0.3),
        }
        for kind in chance.sample(list(LinkKind), chance.randint(1, 3))
    }
    setup, step = Setup(score_to=3, time_limit=8), STEPS[seed % len(STEPS)]
    simulation = duel_simulation(links, seed, setup, step=step)
    simulation.sides[1].clock_rate = chance.uniform(0.98, 1.02)
    simulation.until_playing()
    for _ in range(chance.randint(0, 3)):
        simulation.clicking(chance.choice([2, 8, 40]))
        simulation.run(chance.uniform(0, 2))
        _inflict_a_fault(simulation, chance)
    simulation.until(lambda: all(_is_done(side) for side in simulation.sides), limit=120)

    played = [side for side in simulation.sides if side.peer]
    for side in played:
        assert side.peer.outcome.reason not in ("desync", "foul")
        confirmed = side.confirmed
        state = straight_run(
            confirmed.game, side.peer.header.seed, side.peer.histories, confirmed.tick
        )
        assert confirmed.game.digest(state) == confirmed.game.digest(confirmed.state)
    finished = [side for side in played if Result.ABORTED not in side.peer.outcome.results]
    assert len({side.ending for side in finished if side.confirmed.outcome}) <= 1
    # Two who each quit unheard have both conceded. Any other finished results must agree.
    if any(side.peer.outcome.reason != "quit" for side in finished):
        assert len({side.peer.outcome.results for side in finished}) == 1
    return played[0].peer.outcome.reason


def _is_done(side):
    """A program that restarted after the match was over finds none, and goes on waiting."""
    return side.peer is None or side.peer.settled


def _inflict_a_fault(simulation, chance):
    slot = chance.randrange(2)
    side = simulation.sides[slot]
    fault = chance.choice(["cut"] * 5 + ["suspension"] * 3 + ["crash"] * 2 + ["quit"])
    if fault == "cut":
        kinds = chance.sample(list(simulation.wires), chance.randint(1, len(simulation.wires)))
        for kind in kinds:
            simulation.cut(kind, senders=chance.choice([(0,), (1,), (0, 1)]))
        simulation.run(chance.choice([0.3, 1, 1, 3, 3, 10, 33]))
        for kind in kinds:
            simulation.cut(kind, False)
    elif fault == "suspension":
        seconds = chance.choice([chance.uniform(0, 6), chance.uniform(6, 25), 33])
        simulation.suspend(slot, seconds, asleep=chance.random() < 0.5)
    elif fault == "quit" and side.peer:
        side.session.leave()
    elif all(each.peer and not each.peer.outcome for each in simulation.sides):
        rejoin = side.crash()
        simulation.run(chance.uniform(0, 3))
        restarted = simulation.start(slot, rejoin)
        other = simulation.sides[1 - slot]
        simulation.until(lambda: restarted.peer or other.peer.outcome)
