"""A league's standings. A win is worth one point and a draw a half, as in a round robin."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lobby.messages.standings_csv import as_text
from netcode.game import Result
from swars.bots.league.playing import PlayedMatch

POINTS = {Result.WIN: 1.0, Result.DRAW: 0.5, Result.LOSS: 0.0}


class LeagueLine(NamedTuple):
    rank: int
    name: str
    points: float
    wins: int
    draws: int
    losses: int
    faults: int
    """The matches that it gave up through a fault."""


def league_table(played: Sequence[PlayedMatch]) -> list[LeagueLine]:
    """Those level on points and on wins share a rank."""
    counts: dict[str, Counter[str]] = {}
    for each in played:
        for side, result, fault in zip(
            each.match.sides, each.outcome.results, each.faults, strict=True
        ):
            counts.setdefault(side.name, Counter()).update({result: 1, "faults": bool(fault)})
    merits = {
        name: (sum(points * count[result] for result, points in POINTS.items()), count[Result.WIN])
        for name, count in counts.items()
    }
    return sorted(
        LeagueLine(
            1 + sum(other > merits[name] for other in merits.values()),
            name,
            *merits[name],
            count[Result.DRAW],
            count[Result.LOSS],
            int(count["faults"]),
        )
        for name, count in counts.items()
    )


def table_csv(table: Sequence[LeagueLine]) -> str:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(LeagueLine._fields)
    for rank, name, points, *counts in table:
        rows.writerow((rank, as_text(name), f"{points:g}", *counts))
    return text.getvalue()
